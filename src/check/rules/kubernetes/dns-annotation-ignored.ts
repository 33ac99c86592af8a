import { atField } from './field-violation';
import { EXTERNAL_DNS_PREFIXES, KOPS_DNS_ANNOTATIONS } from '../../../core/controllers';
import { annotationKeysOf, annotationOf, isSet, labelOf, statement } from '../../model/kubernetes/field';
import { identityOf } from '../../model/values';
import { Manifest } from '../../read/inputs';
import { Rule, Violation } from '../rule';

export const dnsAnnotationIgnored: Rule = {
  id: 'dns-annotation-ignored',
  group: 'Silently ignored',
  severity: 'warning',
  summary: 'A DNS annotation is read by only some versions of its controller, or by none.',
  explanation:
    `external-dns reads \`${EXTERNAL_DNS_PREFIXES[0]}\` before v0.22 and \`${EXTERNAL_DNS_PREFIXES[1]}\` from then on, with no ` +
    'fallback, and under its sync policy deletes the records that it no longer sees. One prefix alone is a note; two that differ are a ' +
    'warning. On a NodePort Service, the dns-controller of kops makes no record if both of its annotations are set.',
  remedy: 'Write both prefixes of external-dns with equal values, as `ServiceManifest` does.',
  *check({ kubernetes }) {
    for (const { manifest } of kubernetes.balancers) yield* prefixes(manifest);
    for (const { manifest } of kubernetes.services.filter(({ settings }) => settings.type === 'NodePort')) {
      const [external, internal] = Object.values(KOPS_DNS_ANNOTATIONS).map((key) => annotationOf(manifest, key));
      if (!isSet(external) || !isSet(internal)) continue;
      yield atField(internal, {
        message: `With both ${labelOf(external)} and ${labelOf(internal)}, a NodePort Service gets no record.`,
        fix: 'Keep one.',
      });
    }
  },
};

function* prefixes(manifest: Manifest): Iterable<Violation> {
  const keys = annotationKeysOf(manifest);
  const namesUnder = (prefix: string) =>
    keys.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  const names = new Set(EXTERNAL_DNS_PREFIXES.flatMap(namesUnder));
  const pairs = [...names].map((name) => EXTERNAL_DNS_PREFIXES.map((prefix) => annotationOf(manifest, prefix + name)));
  for (const [older, newer] of pairs.filter(
    (pair) => pair.every(isSet) && identityOf(pair[0].value) !== identityOf(pair[1].value),
  )) {
    yield atField(newer, {
      message: `${statement(older)}, but ${statement(newer)}, so the record changes with external-dns v0.22.`,
      fix: 'Make the two equal.',
    });
  }
  const single = pairs.find((pair) => pair.some(({ value }) => value === undefined));
  if (!single) return;
  const isOlder = single[0].value !== undefined;
  const [written, lacking] = isOlder ? single : [...single].reverse();
  yield atField(written, {
    message: `By default, external-dns reads ${labelOf(written)} only ${isOlder ? 'before' : 'from'} v0.22.`,
    fix: `Repeat each such annotation under the other prefix, as ${labelOf(lacking)}.`,
    severity: 'note',
  });
}
