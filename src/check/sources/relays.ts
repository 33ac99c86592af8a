// Text that passes connections on to the API server, in something that is not judged: arguments, a proxy's configuration, a chart's values.
import { withoutComments } from './signs';
import { lineFinder } from '../../core/lines';
import { quote } from '../../core/text';

export interface Relay {
  readonly line: number;
  /** A clause, which starts with a verb. */
  readonly evidence: string;
}

export const REVIEW_RELAY =
  "The endpoint's own allowlist does not limit who connects this way. Remove the relay, or review who can reach it and acknowledge this finding.";

const API_SERVER =
  /(?<![\w.-])(kubernetes\.default\b[\w.]*|kubernetes:443\b|default\/kubernetes:\w+|KUBERNETES_SERVICE_HOST|(10\.96|10\.100|172\.20)\.0\.1:443\b)/g;

/** What stands before the address where a program only calls the API server, or checks its tokens and certificate. */
const CALLS =
  /(issuer|audiences?|\baud|sans?|dnsNames|no_?proxy|replacement|kubernetes_?(host|url)|api_?server\w*|(\b|server_?)name:)\W*(https?\W+)?$|\b(curl|wget|nslookup|dig|no_?proxy)\b.*$|(server["']?[:=]|--server)\W*https\W+$|Host["']? +$/i;

/** The same, where a proxy names its backend. */
const FORWARDS =
  /(\b(service|backend|upstream|target|forward|proxy|origin|connect|remote|local_?(ip|addr))\w*|_(pass|proxy)|\btcp\d?|\bserver +[\w-]*|\s-[RL] \S*)\W*(https?\W+|tcp\W+)?$/i;

/** These publish a backend with no load balancer of the cluster's. */
export const TUNNEL = /cloudflare(d|-tunnel)|ngrok|\bfrpc\b|inlets|tailscale|chisel|rathole|zrok|autossh|\btunnel/i;
const PROXY = /socat|haproxy|envoy|nginx|caddy|traefik|stunnel|ghostunnel/i;

/** Without an address, kubectl listens on loopback alone. */
const KUBECTL_LISTENS =
  /(?<![\w-])(proxy|port-forward)["',\s][^;&|]{0,200}?--address[\s="',-]+(?!localhost|127\.|::1\b)([\w.:$()]+)/;

/** The first line of a file that a ConfigMap holds follows its key. */
const COMMENT_AFTER_KEY = /^[ \w.:-]{1,200}: #.*/gm;

/** A quick test, which most texts fail. */
export function mayRelay(text: string): boolean {
  return /kubernetes(\.default|:)|KUBERNETES_SERVICE_HOST|\.0\.1:443|--address/.test(text);
}

export function relayIn(text: string): Relay | undefined {
  if (!mayRelay(text)) return undefined;
  const code = codeIn(text);
  const listener = /kubectl/i.test(code) && KUBECTL_LISTENS.exec(code);
  if (listener) {
    const evidence = `runs "kubectl ${listener[1]}" on ${quote(listener[2])}, which lends its credentials to whoever connects`;
    return { evidence, line: lineFinder(code)(listener.index) };
  }

  const isRelayProgram = TUNNEL.test(code) || PROXY.test(code);
  const mention = mentionsIn(code).find(
    ({ address, before }) => isRelayProgram || address.startsWith('default/') || FORWARDS.test(before),
  );
  if (!mention) return undefined;
  const evidence = `seems to pass connections on to the API server at ${quote(mention.address)}`;
  return { evidence, line: lineFinder(code)(mention.index) };
}

/** Whether it names the API server in a way that is not known to be a mere call. */
export function namesApiServer(text: string): boolean {
  return mayRelay(text) && mentionsIn(codeIn(text)).length > 0;
}

function codeIn(text: string): string {
  return withoutComments(text).replace(COMMENT_AFTER_KEY, '');
}

function mentionsIn(code: string): { address: string; index: number; before: string }[] {
  const mentions = Array.from(code.matchAll(API_SERVER), ({ 0: address, index }) => ({
    address,
    index,
    before: code.slice(Math.max(0, index - 120), index),
  }));
  return mentions.filter(({ before }) => !CALLS.test(before));
}
