import { Access, Allowlist, ServiceController, ServiceManifest, ServiceManifestProps } from '../../src';

export const {
  AUTO_MODE: AUTO,
  LOAD_BALANCER_CONTROLLER: LBC,
  CLOUD_PROVIDER_NLB: NLB,
  CLOUD_PROVIDER_CLASSIC: CLASSIC,
} = ServiceController;
export const CONTROLLERS = [AUTO, LBC, NLB, CLASSIC];

export const CERTIFICATE = 'arn:aws:acm:eu-west-1:123456789012:certificate/a';
export const certificate = (certificateArn = CERTIFICATE): any => ({ certificateArn });
export const tls = { certificate: certificate() };
export const bucket: any = { bucketName: 'logs' };
export const office = () => Access.internetFrom(Allowlist.of('44.10.20.0/24'));

export const OPTIONS = { name: 'proxy', selector: { app: 'proxy' }, ports: [{ port: 80 }], access: Access.vpcOnly() };

export function manifest(controller: ServiceController, props: Partial<ServiceManifestProps> = {}) {
  return new ServiceManifest({ ...OPTIONS, controller, vpcCidrs: ['10.0.0.0/16'], ...props });
}
