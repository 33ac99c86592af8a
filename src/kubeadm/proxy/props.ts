import { Duration } from 'aws-cdk-lib';

/** The program that does the proxying. */
export enum ProxyEngine {
  /** HAProxy 2.2 or later. It probes each API server, and so also leaves one that takes connections but does not answer. */
  HAPROXY = 'haproxy',
  /** nginx with its stream module; 1.27.3 or later if an upstream is a name. It leaves an API server when connecting fails. */
  NGINX = 'nginx',
}

/** How the proxy is started. */
export enum ProxyRunMode {
  /** A systemd service. It needs no kubelet, so a node can join through it. */
  HOST_SERVICE = 'host-service',
  /** A static pod. It needs no package on the machine, but starts only once the kubelet runs. */
  STATIC_POD = 'static-pod',
}

/** The settings of a node-local proxy. None of them is an address to listen on. */
export interface NodeLocalApiProxyProps {
  /** The API servers: each an IP address or a name, with an optional port (`host:port`, `[address]:port`). */
  readonly upstreams: string[];

  /**
   * The program that does the proxying.
   * @default ProxyEngine.HAPROXY
   */
  readonly engine?: ProxyEngine;

  /**
   * How the proxy is started.
   * @default ProxyRunMode.HOST_SERVICE
   */
  readonly runMode?: ProxyRunMode;

  /**
   * Whether to listen on `::1` as well as `127.0.0.1`. The machine must have IPv6 turned on.
   * @default false
   */
  readonly ipv6?: boolean;

  /**
   * The loopback port of the API.
   * @default 6443
   */
  readonly port?: number;

  /**
   * The loopback port on which `/healthz` tells that the proxy itself runs.
   * @default 8081
   */
  readonly healthPort?: number;

  /**
   * The port of each upstream that names none.
   * @default 6443
   */
  readonly upstreamPort?: number;

  /**
   * How long a quiet connection, such as a watch, stays open: from 10 minutes to 24 hours.
   * @default Duration.hours(1)
   */
  readonly idleTimeout?: Duration;

  /**
   * The addresses of DNS servers for upstream names, each with an optional port. Never cluster DNS, which needs the API.
   * @default - HAProxy reads the machine's /etc/resolv.conf; nginx cannot, and takes only addresses as upstreams
   */
  readonly resolvers?: string[];

  /**
   * The image of a static pod.
   * @default - a pinned release of the engine's official Alpine image
   */
  readonly image?: string;

  /**
   * The absolute path of the program, for a host service.
   * @default - /usr/sbin/haproxy or /usr/sbin/nginx
   */
  readonly executable?: string;

  /**
   * The absolute path of nginx's `ngx_stream_module.so`.
   * @default - a host service loads the modules that its distribution enables, and a pod's nginx has the module built in
   */
  readonly nginxStreamModule?: string;
}
