import { listenerViolations, Problem } from './violations';
import { LOAD_BALANCER_NAMES, LoadBalancerType } from '../../../core/load-balancing';
import { Catalog } from '../../model/aws/catalog';
import { Listener, listenerLabel, LoadBalancer } from '../../model/aws/load-balancers';
import { TYPE } from '../../model/aws/types';
import { at, listOf, resourceOf, textOf } from '../../model/values';
import { Reference } from '../../read/inputs';
import { Rule } from '../rule';

/** The `KeyAlgorithm` values of ACM certificates that each type refuses. */
const REFUSED_KEYS: Record<LoadBalancerType, RegExp | undefined> = {
  network: /^RSA_4096$/,
  classic: /^(RSA_4096|EC_.*)$/,
  application: undefined,
};

export const unsupportedCertificate: Rule = {
  id: 'unsupported-certificate',
  group: 'Will not deploy',
  severity: 'error',
  summary: "A listener's certificate has a key that its load balancer cannot use.",
  explanation:
    'A Network Load Balancer takes no RSA 4096 key. A Classic one takes RSA 4096 and elliptic curve keys only through IAM, not ACM. ' +
    'Only certificates that the input creates can be checked.',
  remedy: 'Request the certificate with `RSA_2048`.',
  check: ({ aws }) =>
    listenerViolations(aws.loadBalancers, (listener, balancer) => problems(aws.catalog, listener, balancer)),
};

function* problems(catalog: Catalog, listener: Listener, { type }: LoadBalancer): Iterable<Problem> {
  const further = catalog
    .linksTo(new Reference(listener.resource), TYPE.listenerCertificate, 'ListenerArn')
    .map(({ resource }) => resource.properties);
  const arns = [listener.fields, ...further]
    .flatMap((fields) => listOf(at(fields, 'Certificates')))
    .map((each) => at(each, 'CertificateArn'));
  for (const arn of [...arns, at(listener.fields, 'SSLCertificateId')]) {
    const certificate = resourceOf(arn, 'AWS::CertificateManager::Certificate');
    const key = textOf(certificate?.properties.KeyAlgorithm);
    if (!key || !REFUSED_KEYS[type]?.test(key)) continue;
    yield [
      `${listenerLabel(listener)} has the ${key} certificate ${certificate!.id}, which a ${LOAD_BALANCER_NAMES[type]} cannot take from ACM.`,
      'Use an RSA_2048 certificate.',
    ];
  }
}
