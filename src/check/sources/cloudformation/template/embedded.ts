import { Scope } from './evaluate';
import { Value } from '../../../read/inputs';
import { concatenate, isOpaque, Opaque, partsOf } from '../../../read/values';
import { parseJson } from '../../documents/json';

/** The custom resource with which `aws-eks` and `aws-eks-v2` apply manifests. */
export const MANIFEST_TYPE = 'Custom::AWSCDK-EKS-KubernetesResource';

/** Two noncharacters around the number of an unknown part. */
const MARK = /\uFDD0(\d+)\uFDD1/;

/** The value of JSON text that CDK joined from strings and references; undefined if it cannot be read. */
export function parseEmbedded(text: Value | undefined, scope: Pick<Scope, 'text'>): Value | undefined {
  if (typeof text !== 'string' && !isOpaque(text)) return undefined;
  const opaque: Opaque[] = [];
  let isInString = false;
  const json = partsOf(text)
    .map((part) => {
      if (isOpaque(part)) {
        const mark = `\uFDD0${opaque.push(part) - 1}\uFDD1`;
        return isInString ? mark : `"${mark}"`;
      }
      if (part.replace(/\\./g, '').split('"').length % 2 === 0) isInString = !isInString;
      return part;
    })
    .join('');

  const restore = (raw: unknown): Value => {
    if (typeof raw === 'string') {
      const value = concatenate(
        raw.split(MARK).map((piece, index) => (index % 2 === 0 ? piece : (opaque[Number(piece)] ?? piece))),
      );
      return typeof value === 'string' ? scope.text(value) : value;
    }
    if (typeof raw !== 'object' || raw === null) return raw as Value;
    return Array.isArray(raw)
      ? raw.map(restore)
      : Object.fromEntries(Object.entries(raw).map(([key, value]) => [key, restore(value)]));
  };

  let parsed: unknown;
  try {
    parsed = parseJson(json).value;
  } catch {
    return undefined;
  }
  return restore(parsed);
}
