import { stringify } from 'yaml';
import type { Certificate } from '../certificates.ts';

const NAME = 'sandbox';

function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}

export function kubeconfigText(
  server: string,
  ca: string,
  credential: { token: string } | Certificate,
): string {
  const user =
    'token' in credential
      ? credential
      : {
          'client-certificate-data': base64(credential.cert),
          'client-key-data': base64(credential.key),
        };
  return stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: NAME, cluster: { server, 'certificate-authority-data': base64(ca) } }],
    users: [{ name: NAME, user }],
    contexts: [{ name: NAME, context: { cluster: NAME, user: NAME } }],
    'current-context': NAME,
  });
}
