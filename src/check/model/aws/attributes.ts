import { at, isOpaque, listOf, Maybe } from '../values';

/** The keys of load balancer, listener and target group attributes. */
export const ATTRIBUTE = {
  accessLogs: 'access_logs.s3.enabled',
  accessLogsBucket: 'access_logs.s3.bucket',
  accessLogsPrefix: 'access_logs.s3.prefix',
  clientKeepAlive: 'client_keep_alive.seconds',
  denyIpv6: 'ipv6.deny_all_igw_traffic',
  draining: 'deregistration_delay.timeout_seconds',
  idleTimeout: 'idle_timeout.timeout_seconds',
  preserveClients: 'preserve_client_ip.enabled',
  proxyProtocol: 'proxy_protocol_v2.enabled',
  tcpIdleTimeout: 'tcp.idle_timeout.seconds',
} as const;

/** The value of one key in a list of attributes. Where an item is unknown, so is a key that no other item has. */
export function attributeOf(list: Maybe, key: string): Maybe {
  const items = listOf(list);
  const found = items.find((item) => at(item, 'Key') === key);
  return found ? at(found, 'Value') : items.map((item) => at(item, 'Key')).find(isOpaque);
}

/** Whether a list of attributes surely has a key. */
export function hasAttribute(list: Maybe, key: string): boolean {
  return listOf(list).some((item) => at(item, 'Key') === key);
}
