export const ERRORS = {
  'tls-policy-unknown': 'A name is not that of a known security policy.',
  'tls-policy-wrong-type': 'A security policy belongs to another type of load balancer.',
  'tls-policy-no-match': 'No security policy of the load balancer type meets the requirements.',
  'tls-requirement-unknown': 'A required TLS version or cipher does not exist.',
  'not-a-tls-policy': 'Something other than a `TlsPolicy` was given as a policy.',
};

export const WARNINGS = {};
