import { systemClock } from '@rollcall/clock';
import { isEntraId } from '../access/sign-in/claims.ts';
import { countOf, formatSections } from './doctor/check.ts';
import { examine, type SetUp } from './doctor/examine.ts';
import { createLogger, writeOutput } from './process.ts';
import { serverOptions } from './server-options.ts';
import type { Settings } from './settings.ts';
import { sourceOptions } from './source-options.ts';

export async function doctor(settings: Settings): Promise<number> {
  const { auth } = serverOptions(settings);
  const setUp: SetUp = {
    sources: { ...(await sourceOptions(settings)), signInRequired: auth !== undefined },
    auth: settings.auth,
    issuer: auth?.mode === 'oidc' ? auth.issuer : undefined,
    allowedGroups: auth?.allowedGroups,
    serviceAccounts: auth?.serviceAccounts,
    sendsObjectIds: auth?.mode === 'oidc' && isEntraId(auth.issuer) && !auth.omitsObjectIds,
    stateNamespace: settings['state-namespace'],
    readOnly: settings['read-only'],
    entersAks: settings['workload-access'] && settings['azure-subscription'].length > 0,
    legacyRolls: settings['allow-legacy-rolls'],
    countsReplicas: settings.replicas !== undefined,
    limitMs: settings.timeout * 1000,
  };
  const sections = await examine(
    setUp,
    systemClock,
    createLogger(settings['log-level'] ?? 'error'),
  );
  await writeOutput(formatSections(sections));
  return countOf('fail', sections) > 0 ? 1 : 0;
}
