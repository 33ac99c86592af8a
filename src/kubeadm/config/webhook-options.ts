import { Token } from 'aws-cdk-lib';
import type { WebhookAuthorizerOptions } from './authorizer';
import { refuseAny, requireKnown, requireList, requirePath } from './refuse';
import { PerimeterError } from '../../core/errors';
import { MAX_WEBHOOK_TIMEOUT_SECONDS } from '../../core/kubeadm/authorization-config';
import { Fault } from '../../core/kubeadm/fault';
import { isLoopback } from '../../core/kubeadm/names';
import { quote } from '../../core/text';
import { requireWithin } from '../../core/validate';
import { withTokensAs } from '../../private/tokens';

export const CREDENTIAL_FILES = [
  'certificateAuthorityFile',
  'clientCertificateFile',
  'clientKeyFile',
  'tokenFile',
] as const;

const TTL_MILLISECONDS = { min: 0, max: 365 * 24 * 3600 * 1000 };
const MILLISECONDS = {
  timeout: { min: 1, max: MAX_WEBHOOK_TIMEOUT_SECONDS * 1000 },
  authorizedTtl: TTL_MILLISECONDS,
  unauthorizedTtl: TTL_MILLISECONDS,
};

/** Checks the options and returns a copy. What depends on the rest of the chain is checked with the chain. */
export function checkedWebhookOptions(options: WebhookAuthorizerOptions): WebhookAuthorizerOptions {
  const where = `Authorizer.webhook(${quote(options.name)})`;
  requireKnown(where, 'name', options.name);
  for (const name of ['matchConditions', 'exemptUsers', 'exemptGroups'] as const) {
    requireList(where, name, options[name], 'webhook-invalid');
    // A token's value could not be escaped for CEL.
    for (const text of options[name] ?? []) requireKnown(where, `An entry of ${name}`, text);
  }
  for (const name of ['timeout', 'authorizedTtl', 'unauthorizedTtl'] as const) {
    const duration = options[name];
    if (!duration) continue;
    if (duration.isUnresolved()) requireKnown(where, name, duration.formatTokenToNumber());
    requireWithin(where, name, duration.toMilliseconds({ integral: false }), MILLISECONDS[name], 'milliseconds');
  }
  for (const name of CREDENTIAL_FILES) {
    if (options[name] !== undefined) requirePath(where, name, options[name]);
  }
  // The message leaves the URL out, since it holds the password.
  if (/^[^/]*\/\/[^/]*@/.test(options.url)) {
    throw new PerimeterError('kubeadm-secret-in-config', {
      where,
      problem: 'The URL holds a user name or password.',
      fix: 'Use tokenFile or a client certificate.',
    });
  }
  refuseAny('webhook-invalid', where, faultsOf(options));
  return {
    ...options,
    matchConditions: [...(options.matchConditions ?? [])],
    exemptUsers: [...new Set(options.exemptUsers)],
    exemptGroups: [...new Set(options.exemptGroups)],
  };
}

/** The URL, with a stand-in for each token; unset if it is malformed or begins with a token. */
export function readUrl(text: string): URL | undefined {
  const filled = withTokensAs(String(text), '1');
  const isWellFormed = /^https?:\/\/[^\s\\/][^\s\\]*$/.test(filled) && !/\p{Cc}/u.test(filled);
  return isWellFormed && URL.canParse(filled) ? new URL(filled) : undefined;
}

function* faultsOf(options: WebhookAuthorizerOptions): Iterable<Fault> {
  const url = readUrl(options.url);
  if (!url && !Token.isUnresolved(options.url)) {
    yield {
      problem: `url is ${quote(options.url)}.`,
      fix: 'Give a whole URL, such as https://pam.example.com/authorize.',
    };
  }
  if (url?.protocol === 'http:') {
    if (!isLoopback(url.hostname.replace(/[[\]]/g, ''))) {
      yield {
        problem: `${quote(options.url)} is plain HTTP, so anyone on the path could grant any request.`,
        fix: 'Use https.',
      };
    }
    for (const name of CREDENTIAL_FILES.filter((file) => options[file] !== undefined)) {
      yield { problem: `${name} is set, but is ignored over plain HTTP.`, fix: 'Use https, or remove it.' };
    }
  }
  if ((options.clientCertificateFile === undefined) !== (options.clientKeyFile === undefined)) {
    yield { problem: 'Only one of clientCertificateFile and clientKeyFile is set.', fix: 'Set both, or neither.' };
  }
  for (const name of [...(options.exemptUsers ?? []), ...(options.exemptGroups ?? [])]) {
    if (typeof name !== 'string' || name.trim() === '' || /\p{Cs}/u.test(name)) {
      yield {
        problem: `The exempt name ${quote(name)} matches nobody.`,
        fix: 'Give the exact name of a user or group.',
      };
    }
  }
  if (options.exemptGroups?.includes('system:authenticated')) {
    yield {
      problem: 'Every user is in system:authenticated, so the webhook would never be asked about one.',
      fix: 'Exempt narrower groups, or remove the webhook.',
    };
  }
}
