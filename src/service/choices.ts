/** The program that builds a Service's load balancer. Each reads other annotations. */
export enum ServiceController {
  /** EKS Auto Mode, which builds a Network Load Balancer. */
  AUTO_MODE = 'auto-mode',
  /** The AWS Load Balancer Controller, which builds a Network Load Balancer. */
  LOAD_BALANCER_CONTROLLER = 'load-balancer-controller',
  /** The AWS cloud provider, asked for a Network Load Balancer. */
  CLOUD_PROVIDER_NLB = 'cloud-provider-nlb',
  /** The AWS cloud provider, asked for a Classic Load Balancer. */
  CLOUD_PROVIDER_CLASSIC = 'cloud-provider-classic',
}

/** The transport of a Service's port. */
export enum ServiceProtocol {
  /** TCP. */
  TCP = 'TCP',
  /** UDP, on a Network Load Balancer. */
  UDP = 'UDP',
}

/** What the load balancer speaks to the pods. */
export enum ServiceBackendProtocol {
  /** The bytes as they are: plaintext, where the load balancer terminates TLS. */
  TCP = 'tcp',
  /** A new TLS connection, where the load balancer terminates TLS. */
  TLS = 'ssl',
  /** HTTP with `X-Forwarded-For`, on a Classic Load Balancer. */
  HTTP = 'http',
  /** HTTPS with `X-Forwarded-For`, on a port of a Classic Load Balancer that has `tls`. */
  HTTPS = 'https',
}

/** Where the load balancer sends connections. */
export enum ServiceTargetType {
  /** Straight to the pods, which need addresses of the VPC. */
  IP = 'ip',
  /** To a node port on the nodes. */
  INSTANCE = 'instance',
}

/** A program that turns a Service's host names into DNS records. */
export enum DnsController {
  /** external-dns, under the annotation prefixes of both its older and its newer releases. */
  EXTERNAL_DNS = 'external-dns',
  /** The DNS controller of kops. */
  KOPS = 'kops',
}
