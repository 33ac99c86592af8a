import { Duration } from 'aws-cdk-lib';
import * as acm from 'aws-cdk-lib/aws-certificatemanager';
import { DnsController, ServiceBackendProtocol, ServiceProtocol, ServiceTargetType } from './choices';
import { Access } from '../access/access';
import { AccessLogOptions } from '../load-balancer/access-logs';
import { HealthCheckProtocol } from '../load-balancer/health-check';
import { TlsPolicy } from '../load-balancer/tls-policy';

/** TLS that the load balancer terminates. All TLS ports of one Service must have the same. */
export interface ServiceTls {
  /** The default certificate. */
  readonly certificate: acm.ICertificate;

  /**
   * Certificates chosen by the name that the client asks for. The cloud provider takes none.
   *
   * @default - none
   */
  readonly additionalCertificates?: acm.ICertificate[];

  /**
   * The protocols and ciphers to accept.
   *
   * @default TlsPolicy.recommended()
   */
  readonly policy?: TlsPolicy;
}

/** One listening port of a Service. */
export interface ServicePort {
  /** The port of the load balancer. */
  readonly port: number;

  /**
   * The port of the pods.
   *
   * @default - the same as `port`, unless `targetPortName` is given
   */
  readonly targetPort?: number;

  /**
   * The port of the pods, by the name that their containers give it.
   *
   * @default - `targetPort` decides
   */
  readonly targetPortName?: string;

  /**
   * The name of the port in the Service.
   *
   * @default - the protocol and the port, as in `tcp-443`
   */
  readonly name?: string;

  /**
   * The transport.
   *
   * @default ServiceProtocol.TCP
   */
  readonly protocol?: ServiceProtocol;

  /**
   * Makes the load balancer terminate TLS on this port.
   *
   * @default - connections pass through as they are
   */
  readonly tls?: ServiceTls;

  /**
   * What the load balancer speaks to the pods.
   *
   * @default ServiceBackendProtocol.TCP
   */
  readonly backendProtocol?: ServiceBackendProtocol;
}

/** How the load balancer probes a Service's targets. */
export interface ServiceHealthCheck {
  /**
   * The protocol of the probe.
   *
   * @default - HTTP if `path` or `successCodes` is given, TCP if only `port` is, else the controller's choice
   */
  readonly protocol?: HealthCheckProtocol;

  /**
   * The path of an HTTP or HTTPS probe.
   *
   * @default "/"
   */
  readonly path?: string;

  /**
   * The port to probe: a port of the pods for IP targets, of the nodes for instance targets.
   *
   * @default - the port that takes the traffic
   */
  readonly port?: number;

  /**
   * The time between probes.
   *
   * @default - the controller's choice; twice the timeout, and at least 10 seconds, if only that is given
   */
  readonly interval?: Duration;

  /**
   * How long a probe waits, which must be less than the interval.
   *
   * @default - the controller's choice; half the interval, and at most 10 seconds, if only that is given
   */
  readonly timeout?: Duration;

  /**
   * How many probes in a row make a target healthy.
   *
   * @default - the controller's choice
   */
  readonly healthyThresholdCount?: number;

  /**
   * How many probes in a row make a target unhealthy.
   *
   * @default - the controller's choice
   */
  readonly unhealthyThresholdCount?: number;

  /**
   * The HTTP statuses that count as healthy, such as `200,204` or `200-299`. The cloud provider takes none.
   *
   * @default - 200 to 399; only 200 on a Classic Load Balancer
   */
  readonly successCodes?: string;
}

/** A Service with a load balancer, apart from its cluster and controller. */
export interface ServiceOptions {
  /** The name of the Service. */
  readonly name: string;

  /** Who can connect. A Service enforces address ranges only, and cannot move between private and internet once it exists. */
  readonly access: Access;

  /** The labels of the pods. */
  readonly selector: { [key: string]: string };

  /** The listening ports. */
  readonly ports: ServicePort[];

  /**
   * The namespace, which must exist.
   *
   * @default - none is written, so whoever applies the manifest decides; for CDK that is `default`
   */
  readonly namespace?: string;

  /**
   * The labels of the Service.
   *
   * @default - none
   */
  readonly labels?: { [key: string]: string };

  /**
   * More annotations. None may set what a prop owns, or change who can connect.
   *
   * @default - none
   */
  readonly annotations?: { [key: string]: string };

  /**
   * The DNS names to point at the load balancer.
   *
   * @default - none
   */
  readonly hostnames?: string[];

  /**
   * The programs to write `hostnames` for.
   *
   * @default - both external-dns and kops
   */
  readonly dnsControllers?: DnsController[];

  /**
   * How long a silent connection stays open.
   *
   * @default - 350 seconds; 60 on a Classic Load Balancer
   */
  readonly idleTimeout?: Duration;

  /**
   * Where the load balancer sends connections.
   *
   * @default - IP under Auto Mode and in an IPv6 cluster, else INSTANCE
   */
  readonly targetType?: ServiceTargetType;

  /**
   * How the load balancer probes its targets.
   *
   * @default - the controller's own probe
   */
  readonly healthCheck?: ServiceHealthCheck;

  /**
   * Whether each node of the load balancer sends to targets in every zone.
   *
   * @default false
   */
  readonly crossZoneEnabled?: boolean;

  /**
   * Whether each connection starts with a proxy protocol header: version 2, or version 1 on a Classic Load Balancer.
   *
   * @default false
   */
  readonly proxyProtocol?: boolean;

  /**
   * Whether the pods see the client's address. With instance targets this sets `externalTrafficPolicy: Local`.
   *
   * @default - they do not, except over UDP to IP targets
   */
  readonly preserveClientIp?: boolean;

  /**
   * Whether the load balancer has IPv6 addresses too.
   *
   * @default false
   */
  readonly dualStack?: boolean;

  /**
   * Where to write access logs. A Network Load Balancer logs its TLS ports only.
   *
   * @default - no logs
   */
  readonly accessLogs?: AccessLogOptions;

  /**
   * The account's quota of inbound rules in a security group. Each range takes one rule for each port.
   *
   * @default 60
   */
  readonly rulesPerSecurityGroup?: number;
}
