import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratchFolder } from '../../support/scratch';

/** A new folder with `tls.crt` and `tls.key`: a self-signed certificate for the two loopback addresses. */
export function loopbackCertificate() {
  const folder = scratchFolder();
  execFileSync(
    'openssl',
    [
      'req',
      '-x509',
      '-newkey',
      'ec',
      '-pkeyopt',
      'ec_paramgen_curve:P-256',
      '-nodes',
      '-subj',
      '/CN=loopback',
      '-addext',
      'subjectAltName=IP:127.0.0.1,IP:::1',
      '-keyout',
      join(folder, 'tls.key'),
      '-out',
      join(folder, 'tls.crt'),
    ],
    { stdio: 'pipe' },
  );
  return folder;
}
