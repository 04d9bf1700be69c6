import { readFileSync } from 'node:fs';
import { isLoopback } from '@rollcall/network';
import type { OidcOptions, SignInOptions, TeamOptions } from '../access/options.ts';
import { isMultiTenant } from '../access/sign-in/claims.ts';
import type { ServerOptions } from '../http/server.ts';
import { type SettingName, SETTINGS, type Settings } from './settings.ts';
import { isSet } from './source-options.ts';
import { UsageError } from './usage-error.ts';

type Mode = Settings['auth'];

const PREFIXES: SettingName[] = ['user-prefix', 'group-prefix'];
const OWN_SETTINGS: Record<Mode, SettingName[]> = {
  local: ['allow-unauthenticated', 'allow-remote', 'key-file'],
  proxy: ['trusted-proxy', 'allowed-group', 'token-audience', 'service-account', ...PREFIXES],
  oidc: [
    'oidc-issuer',
    'oidc-client-id',
    'oidc-client-secret-file',
    'oidc-scope',
    'oidc-user-claim',
    'oidc-groups-claim',
    'oidc-tenant',
    'oidc-trust-email',
    'oidc-omit-object-id',
    'session-minutes',
    'allowed-group',
    'token-audience',
    'service-account',
    ...PREFIXES,
  ],
};

/** What `serve`, `demo` and `doctor` share. It throws before anything has started. */
export function serverOptions(settings: Settings): ServerOptions & { host: string } {
  if (isSet(settings, 'require-approval') && settings.auth === 'local')
    throw new UsageError(
      '--require-approval needs --auth oidc or --auth proxy, to tell one person from another.',
    );
  return {
    ...signInOptions(settings),
    requireApproval: settings['require-approval'],
    host: settings.host,
    port: settings.port,
    metricsPort: settings['metrics-port'],
    alertmanagers: settings.alertmanager,
    readOnly: settings['read-only'],
    allowLegacyRolls: settings['allow-legacy-rolls'],
    streamsPerUser: settings['streams-per-user'],
  };
}

function signInOptions(settings: Settings): SignInOptions {
  const { auth: mode, host } = settings;
  const stray = Object.values(OWN_SETTINGS)
    .flat()
    .find((name) => isSet(settings, name) && !OWN_SETTINGS[mode].includes(name));
  if (stray) throw new UsageError(`--${stray} does nothing with --auth ${mode}.`);
  const allowUnauthenticated = settings['allow-unauthenticated'];
  if (mode === 'local' && !isLoopback(host) && !allowUnauthenticated && !settings['allow-remote']) {
    throw new UsageError(
      `--host must be a loopback address, not "${host}": without sign-in, Rollcall is for you alone. For a team, use serve --auth. To let in whoever holds its key, use serve --allow-remote. To let anyone who reaches it act with your kubeconfig, use --allow-unauthenticated.`,
    );
  }
  return {
    auth: mode === 'local' ? undefined : authOptions(settings),
    publicUrl: settings['public-url'],
    basePath: basePathOf(settings),
    allowUnauthenticated,
    allowRemote: settings['allow-remote'],
    key: keyOf(settings),
  };
}

function keyOf(settings: Settings): string | undefined {
  if (!isSet(settings, 'key-file')) return undefined;
  if (settings['allow-unauthenticated'])
    throw new UsageError('--key-file does nothing with --allow-unauthenticated.');
  const key = readSecret(settings, 'key-file');
  if (/^[\w-]{32,200}$/.test(key)) return key;
  throw new UsageError(
    '--key-file must hold 32 to 200 letters, digits, "-" or "_", as from `openssl rand -hex 32`.',
  );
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
  const team = {
    userPrefix: settings['user-prefix'],
    groupPrefix: settings['group-prefix'],
    tokenAudience: settings['token-audience'],
    serviceAccounts: settings['service-account'],
    allowedGroups: isSet(settings, 'allowed-group') ? settings['allowed-group'] : undefined,
  };
  const reserved = PREFIXES.find((name) => /^system:/i.test(String(settings[name])));
  if (reserved) throw new UsageError(`--${reserved} may not begin with "system:".`);
  const unprefixed = team.allowedGroups?.find(
    (name) => name !== 'system:authenticated' && !name.startsWith(team.groupPrefix ?? ''),
  );
  if (unprefixed) {
    throw new UsageError(
      `Nobody is in --allowed-group ${unprefixed}: every group's name begins with --group-prefix ${team.groupPrefix}.`,
    );
  }
  return settings.auth === 'proxy'
    ? { mode: 'proxy', trustedProxies: required(settings, 'trusted-proxy'), ...team }
    : oidcOptions(settings, team);
}

function oidcOptions(settings: Settings, team: TeamOptions): OidcOptions {
  for (const name of ['oidc-issuer', 'public-url'] as const) {
    const { protocol, hostname } = new URL(required(settings, name));
    if (protocol !== 'https:' && !isLoopback(hostname))
      throw new UsageError(`With --auth oidc, --${name} must be https unless it is on loopback.`);
  }
  const clientSecretFile = settings['oidc-client-secret-file'];
  if (clientSecretFile) readSecret(settings, 'oidc-client-secret-file');
  const issuer = required(settings, 'oidc-issuer');
  const tenants = isSet(settings, 'oidc-tenant') ? settings['oidc-tenant'] : undefined;
  if (isMultiTenant(issuer) && !tenants) {
    throw new UsageError(
      `Anyone in any tenant could sign in at ${issuer}. Put your tenant's id in its place, or name the tenants with --oidc-tenant.`,
    );
  }
  return {
    mode: 'oidc',
    issuer,
    clientId: required(settings, 'oidc-client-id'),
    clientSecretFile,
    scopes: isSet(settings, 'oidc-scope') ? settings['oidc-scope'] : undefined,
    userClaim: settings['oidc-user-claim'],
    groupsClaim: settings['oidc-groups-claim'],
    tenants,
    trustsEmail: settings['oidc-trust-email'],
    omitsObjectIds: settings['oidc-omit-object-id'],
    sessionMinutes: settings['session-minutes'],
    ...team,
  };
}

function required<Name extends SettingName>(
  settings: Settings,
  name: Name,
): NonNullable<Settings[Name]> {
  if (!isSet(settings, name)) throw new UsageError(`--auth ${settings.auth} needs --${name}.`);
  return settings[name] as NonNullable<Settings[Name]>;
}

function readSecret(settings: Settings, name: 'key-file' | 'oidc-client-secret-file'): string {
  const path = required(settings, name);
  try {
    const secret = readFileSync(path, 'utf8').trim();
    if (secret === '') throw new Error(`${path} is empty.`);
    return secret;
  } catch (error) {
    throw new UsageError(`--${name} cannot be used: ${(error as Error).message}`);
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
