import { readFileSync } from 'node:fs';
import type { OidcOptions, Prefixes, SignInOptions } from '../auth/options.ts';
import { isLoopback } from '../plugins/request-guard.ts';
import type { ServerOptions } from '../server.ts';
import { type SettingName, SETTINGS, type Settings } from './settings.ts';
import { isSet } from './source-options.ts';
import { UsageError } from './usage-error.ts';

type Mode = Settings['auth'];

const PREFIXES: SettingName[] = ['user-prefix', 'group-prefix'];
const OWN_SETTINGS: Record<Mode, SettingName[]> = {
  local: ['allow-unauthenticated'],
  proxy: ['trusted-proxy', ...PREFIXES],
  oidc: [
    'oidc-issuer',
    'oidc-client-id',
    'oidc-client-secret-file',
    'oidc-scope',
    'oidc-user-claim',
    'oidc-groups-claim',
    'session-minutes',
    ...PREFIXES,
  ],
};

/** What `serve` and `demo` share. It throws before either has started anything. */
export function serverOptions(settings: Settings): ServerOptions & { host: string } {
  return {
    ...signInOptions(settings),
    host: settings.host,
    port: settings.port,
    readOnly: settings['read-only'],
    allowLegacyRolls: settings['allow-legacy-rolls'],
    streamsPerUser: settings['streams-per-user'],
  };
}

export function signInOptions(settings: Settings): SignInOptions {
  const { auth: mode, host } = settings;
  const stray = Object.values(OWN_SETTINGS)
    .flat()
    .find((name) => isSet(settings, name) && !OWN_SETTINGS[mode].includes(name));
  if (stray) throw new UsageError(`--${stray} does nothing with --auth ${mode}.`);
  const allowUnauthenticated = settings['allow-unauthenticated'];
  if (mode === 'local' && !isLoopback(host) && !allowUnauthenticated) {
    throw new UsageError(
      `--host must be a loopback address, not "${host}": without sign-in, whoever reaches Rollcall acts with its kubeconfig. Accept that with --allow-unauthenticated, or use serve --auth.`,
    );
  }
  return {
    auth: mode === 'local' ? undefined : authOptions(settings),
    publicUrl: settings['public-url'],
    basePath: basePathOf(settings),
    allowUnauthenticated,
  };
}

function authOptions(settings: Settings): NonNullable<SignInOptions['auth']> {
  if (isSet(settings, 'from-files'))
    throw new UsageError('--from-files cannot be used with sign-in: a dump has no RBAC to ask.');
  const cloud = (['azure-credential', 'spot-token-file'] as const).find((name) =>
    isSet(settings, name),
  );
  if (cloud && !isSet(settings, 'cloud-scope')) {
    throw new UsageError(
      `With sign-in, --${cloud} needs --cloud-scope NAMESPACE=PREFIX, since users write cloud ids in their own objects. --cloud-scope '*' trusts every namespace.`,
    );
  }
  const prefixes = { userPrefix: settings['user-prefix'], groupPrefix: settings['group-prefix'] };
  const reserved = PREFIXES.find((name) => /^system:/i.test(String(settings[name])));
  if (reserved) throw new UsageError(`--${reserved} may not begin with "system:".`);
  return settings.auth === 'proxy'
    ? { mode: 'proxy', trustedProxies: required(settings, 'trusted-proxy'), ...prefixes }
    : oidcOptions(settings, prefixes);
}

function oidcOptions(settings: Settings, prefixes: Prefixes): OidcOptions {
  for (const name of ['oidc-issuer', 'public-url'] as const) {
    const { protocol, hostname } = new URL(required(settings, name));
    if (protocol !== 'https:' && !isLoopback(hostname))
      throw new UsageError(`With --auth oidc, --${name} must be https unless it is on loopback.`);
  }
  const clientSecretFile = settings['oidc-client-secret-file'];
  if (clientSecretFile) assertFilled(clientSecretFile);
  return {
    mode: 'oidc',
    issuer: required(settings, 'oidc-issuer'),
    clientId: required(settings, 'oidc-client-id'),
    clientSecretFile,
    scopes: isSet(settings, 'oidc-scope') ? settings['oidc-scope'] : undefined,
    userClaim: settings['oidc-user-claim'],
    groupsClaim: settings['oidc-groups-claim'],
    sessionMinutes: settings['session-minutes'],
    ...prefixes,
  };
}

function required<Name extends SettingName>(
  settings: Settings,
  name: Name,
): NonNullable<Settings[Name]> {
  if (!isSet(settings, name)) throw new UsageError(`--auth ${settings.auth} needs --${name}.`);
  return settings[name] as NonNullable<Settings[Name]>;
}

function assertFilled(path: string): void {
  try {
    if (readFileSync(path, 'utf8').trim() === '') throw new Error(`${path} is empty.`);
  } catch (error) {
    throw new UsageError(`--oidc-client-secret-file cannot be used: ${(error as Error).message}`);
  }
}

function basePathOf({ 'base-path': given, 'public-url': publicUrl }: Settings): string {
  const published = URL.parse(publicUrl ?? '')?.pathname.replace(/\/$/, '');
  if (!published) return given;
  if (given && given !== published)
    throw new UsageError(`--public-url ends in ${published}, but --base-path is ${given}.`);
  try {
    return SETTINGS['base-path'].parse(published);
  } catch (error) {
    throw new UsageError(`--public-url must end in ${(error as Error).message}.`);
  }
}
