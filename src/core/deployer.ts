import { Cidr, parseCidr } from './addresses';
import { NAMESPACE } from './errors';

/** The CDK context key that holds the address of whoever deploys. */
export const DEPLOYER_CONTEXT_KEY = `${NAMESPACE}:deployer`;

/** The addresses in that key's value: a list, or one string with commas, as `--context` gives it. */
export function deployerCidrs(contextValue: unknown, where: string): Cidr[] {
  return [contextValue ?? []]
    .flat()
    .flatMap((item) => String(item).split(','))
    .map((text) => text.trim())
    .filter((text) => text !== '')
    .map((text) => parseCidr(text, where));
}
