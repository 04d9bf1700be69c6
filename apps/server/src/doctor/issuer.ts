import { text } from '@rollcall/providers';
import { type Check, ok } from './check.ts';

export async function checkIssuer(issuer: string, signal: AbortSignal): Promise<Check> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  try {
    const response = await fetch(url, { signal, redirect: 'error' });
    if (!response.ok) throw new Error(`It answered ${response.status}.`);
    const named = text(await response.json(), 'issuer');
    if (!named) throw new Error('It names no issuer.');
    if (URL.parse(named)?.href === URL.parse(issuer)?.href)
      return ok('The issuer answered. The client id and secret are first tried at a sign-in.');
    return {
      level: 'fail',
      message: `The issuer calls itself ${named}.`,
      fix: 'Give exactly that as --oidc-issuer.',
    };
  } catch (error) {
    const cause = (error as Error).cause instanceof Error ? (error as Error).cause : error;
    return {
      level: 'fail',
      message: `${url} cannot be read: ${(cause as Error).message}`,
      fix: 'Check --oidc-issuer and the network. A private authority goes in NODE_EXTRA_CA_CERTS.',
    };
  }
}
