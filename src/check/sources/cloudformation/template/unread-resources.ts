// Resources whose effect is decided elsewhere: by another template, by a function, or by a type that is not known here.
import { customResourceVerdict } from './custom-resources';
import { resourcesIn } from './references';
import { Resource } from './resource';
import { quote } from '../../../../core/text';
import { isUnresolved, listOf, nameOf, Written } from '../../../model/data';
import { Verdict } from '../../../model/inventory';
import { at } from '../../cursor';
import { Input } from '../../input';
import { signIn } from '../../signs';
import { ACCESS_TYPES, bearingOfTemplate, isFamiliar } from '../bearing';
import { TYPE } from '../types';
import { assetNamedBy } from './nesting';

/** In the name of a module, or of a type from the registry. */
const ENDPOINT_WORD = /EKS|Eks|Kubernetes|K8s|LoadBalanc|[ANE](LB|lb)|Ingress|SecurityGroup/;

export const DEPLOYS_TEMPLATES: readonly string[] = [
  TYPE.stackSet,
  TYPE.serverlessApplication,
  'AWS::ServiceCatalog::CloudFormationProduct',
];

/**
 * Undefined for a resource that is judged or irrelevant.
 *
 * @param isTemplateFound whether the input may hold the template that it names, which is then judged by itself
 */
export function verdictOn(resource: Resource, input: Input, isTemplateFound: boolean): Verdict | undefined {
  const { type } = resource;
  const listed = { kind: type };
  if (DEPLOYS_TEMPLATES.includes(type)) return isTemplateFound ? listed : (templatesWarning(resource, input) ?? listed);
  if (type === TYPE.addon) return addOnWarning(resource);
  if (isFamiliar(type)) return undefined;
  if (type.startsWith('Custom::') || type === 'AWS::CloudFormation::CustomResource') {
    return customResourceVerdict(resource);
  }
  const isExtension = !type.startsWith('AWS::') || type.endsWith('::MODULE');
  return isExtension ? (extensionWarning(resource) ?? listed) : listed;
}

function templatesWarning(resource: Resource, input: Input): Verdict | undefined {
  const { TemplateBody, TemplateURL, Location, ProvisioningArtifactParameters } = resource.properties;
  if (TemplateBody !== undefined) {
    const isOpaque = isUnresolved(TemplateBody) && !nameOf(TemplateBody).includes('Resources');
    if (!isOpaque && !pointsToEndpoint(textIn(TemplateBody))) return undefined;
    return {
      cause: 'Its TemplateBody is not read, and may define an endpoint or its rules.',
      fix: 'Check that template as a file of its own.',
    };
  }

  const versions = listOf(ProvisioningArtifactParameters).map((version) => at(version, 'Info', 'LoadTemplateFromURL'));
  for (const url of versions.length > 0 ? versions : [TemplateURL ?? Location]) {
    const file = assetNamedBy(resource.owner.source, nameOf(url));
    if (file === undefined) {
      return {
        cause: 'The template that it deploys is not at hand.',
        fix: 'Check that template as a file of its own.',
      };
    }
    if (pointsToEndpoint(input.readText(file) ?? '')) {
      return {
        cause: 'The template that it deploys is not read, and defines an endpoint or its rules.',
        fix: `Check it by itself: kube-perimeter check ${quote(file)}`,
      };
    }
  }
  return undefined;
}

function pointsToEndpoint(template: string): boolean {
  return bearingOfTemplate(template) === 'judged' || signIn(template) !== undefined;
}

/** Most add-ons serve only the cluster itself. The values of one that does not say so. */
function addOnWarning({ properties }: Resource): Verdict | undefined {
  const sign = signIn(textIn(properties.ConfigurationValues ?? ''));
  if (!sign) return undefined;
  return {
    cause: `This add-on's manifests are not in the input, and its values have ${quote(sign.text)}.`,
    fix: 'Check what it makes: kubectl get service,ingress -o yaml | kube-perimeter check -',
  };
}

function extensionWarning({ type, properties }: Resource): Verdict | undefined {
  const [given] = resourcesIn(properties, ...ACCESS_TYPES);
  const text = textIn(properties);
  const sign = signIn(text)?.text ?? /0\.0\.0\.0\/0/.exec(text)?.[0];

  const isModule = type.endsWith('::MODULE');
  const what = `The ${isModule ? 'module' : 'registry type'} ${quote(type)} is not read`;
  const fix = isModule
    ? 'Check the output of "aws cloudformation get-template --template-stage Processed".'
    : 'Review what it makes, and then acknowledge this finding.';
  if (sign) return { cause: `${what}, and it has ${quote(sign)}.`, fix };
  if (given) return { cause: `${what}, and it is given ${given.id}.`, fix };
  return ENDPOINT_WORD.test(type) ? { cause: `${what}, and its name points to an endpoint.`, fix } : undefined;
}

/** Text as it is, and anything else as JSON. */
function textIn(value: Written): string {
  if (typeof value === 'string' || isUnresolved(value)) return nameOf(value);
  return JSON.stringify(value, (_, field) => (isUnresolved(field) ? nameOf(field) : field));
}
