import { Authorizer } from './authorizer';

/** A command-line argument of a control-plane component. */
export interface ExtraArgument {
  /** The name, without leading dashes. */
  readonly name: string;

  /** The value, exactly as the component gets it. */
  readonly value: string;
}

/** What must be at a volume's path on the machine. */
export enum HostPathType {
  /** A file that exists. */
  FILE = 'File',
  /** A file, made empty if it is missing. */
  FILE_OR_CREATE = 'FileOrCreate',
  /** A folder that exists. */
  DIRECTORY = 'Directory',
  /** A folder, made if it is missing. */
  DIRECTORY_OR_CREATE = 'DirectoryOrCreate',
  /** A Unix socket that exists. */
  SOCKET = 'Socket',
}

/** A path of the machine, mounted into a control-plane component's pod. */
export interface ExtraVolume {
  /** The volume's name, unique within the component. */
  readonly name: string;

  /** The absolute path on the machine. */
  readonly hostPath: string;

  /**
   * The absolute path in the pod.
   * @default - the same as on the machine
   */
  readonly mountPath?: string;

  /**
   * Whether the component can only read it.
   * @default true
   */
  readonly readOnly?: boolean;

  /**
   * What must be at the path before the pod starts.
   * @default - nothing is checked
   */
  readonly pathType?: HostPathType;
}

/** Additions to the API server, the controller manager or the scheduler. */
export interface ControlPlaneComponentOptions {
  /**
   * Arguments, passed on in this order. One replaces kubeadm's default of the same name. Files that they name are mounted.
   * @default - kubeadm's defaults
   */
  readonly extraArgs?: ExtraArgument[];

  /**
   * Volumes for what no argument names, such as a socket or a file that another file refers to.
   * @default - only the files that arguments name
   */
  readonly extraVolumes?: ExtraVolume[];
}

/** Settings of the etcd that kubeadm runs on each control-plane machine. */
export interface LocalEtcdOptions {
  /**
   * The registry and path that hold the etcd image.
   * @default - that of the other images
   */
  readonly imageRepository?: string;

  /**
   * The tag of the etcd image, such as `3.5.16-0`.
   * @default - the one that kubeadm picks for the Kubernetes version
   */
  readonly imageTag?: string;

  /**
   * Arguments, passed on in this order. kubeadm can mount nothing more into etcd's pod.
   * @default - kubeadm's defaults
   */
  readonly extraArgs?: ExtraArgument[];
}

/** The settings of a kubeadm cluster that are the same on every machine. */
export interface KubeadmConfigProps {
  /** The full release number, such as `1.34.3`: 1.30.0 or later. It decides the formats of the files. */
  readonly kubernetesVersion: string;

  /**
   * The authorizers, in the order that they are asked. Nothing is added or moved.
   * @default - Node, then RBAC
   */
  readonly authorization?: Authorizer[];

  /**
   * The cluster's name in kubeconfig files.
   * @default "kubernetes"
   */
  readonly clusterName?: string;

  /**
   * The stable `host` or `host:port` of the API, in lower case. `KubeadmCluster` supplies its own.
   * @default - the first machine's address, which allows no second control-plane machine
   */
  readonly controlPlaneEndpoint?: string;

  /**
   * More names and addresses for the API server's certificate. Nodes that use a `NodeLocalApiProxy` need `127.0.0.1`.
   * @default - kubeadm's: the machine, the endpoint and the `kubernetes` Service
   */
  readonly subjectAlternativeNames?: string[];

  /**
   * The range of pod addresses; for dual stack, one of each family joined by a comma.
   * @default - nodes are given no pod ranges, unless `KubeadmCluster` supplies one
   */
  readonly podSubnet?: string;

  /**
   * The range of Service addresses; for dual stack, one of each family joined by a comma.
   * @default - kubeadm's 10.96.0.0/12, unless `KubeadmCluster` supplies another
   */
  readonly serviceSubnet?: string;

  /**
   * The DNS domain of Services.
   * @default "cluster.local"
   */
  readonly dnsDomain?: string;

  /**
   * The registry and path that hold the control plane's images.
   * @default - the Kubernetes project's registry
   */
  readonly imageRepository?: string;

  /**
   * kubeadm's own feature gates. Those of a component go in its `feature-gates` argument.
   * @default - the release's defaults
   */
  readonly featureGates?: Record<string, boolean>;

  /**
   * Additions to the API server.
   * @default - none
   */
  readonly apiServer?: ControlPlaneComponentOptions;

  /**
   * Additions to the controller manager.
   * @default - none
   */
  readonly controllerManager?: ControlPlaneComponentOptions;

  /**
   * Additions to the scheduler.
   * @default - none
   */
  readonly scheduler?: ControlPlaneComponentOptions;

  /**
   * Settings of etcd.
   * @default - kubeadm's defaults
   */
  readonly etcd?: LocalEtcdOptions;

  /**
   * Fields of the `KubeletConfiguration` that all nodes share, without `apiVersion` and `kind`.
   * @default - kubeadm's defaults
   */
  readonly kubelet?: Record<string, unknown>;

  /**
   * Fields of the `KubeProxyConfiguration`, without `apiVersion` and `kind`.
   * @default - kubeadm's defaults
   */
  readonly kubeProxy?: Record<string, unknown>;

  /**
   * Exact paths that requests without credentials may ask for, beyond those that probes and joining need. Needs 1.32.
   * @default - none
   */
  readonly additionalAnonymousPaths?: string[];

  /**
   * Entries of the `jwt` list in the API server's `AuthenticationConfiguration`, for signing in with OpenID Connect.
   * @default - no identity provider
   */
  readonly jwtAuthenticators?: Record<string, unknown>[];

  /**
   * More files for control-plane machines, such as an audit policy, by absolute path. They must hold no secret.
   * @default - none
   */
  readonly extraFiles?: Record<string, string>;
}
