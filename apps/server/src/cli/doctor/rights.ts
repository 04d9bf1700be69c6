import type { KubeClient } from '@rollcall/kube';
import { flag, list, present, someOf, stableId } from '@rollcall/providers';
import pMap from 'p-map';
import { type Check, ok } from './check.ts';
import { grantCommands, resourceName, type Right } from '../../lib/grant-commands.ts';
import type { Need } from './needs.ts';

const REVIEWS = '/apis/authorization.k8s.io/v1';
const REVIEWS_AT_ONCE = 10;

export interface Asker {
  client: KubeClient;
  user: string;
  signal: AbortSignal;
}

/** Asks the API server, and tries nothing. */
export async function checkNeed(asker: Asker, need: Need): Promise<Check> {
  const answers = await pMap(need.rights, (right) => isAllowed(asker, right), {
    concurrency: REVIEWS_AT_ONCE,
  });
  const missing = need.rights.filter((_, index) => !answers[index]);
  if (missing.length === 0) return ok(`May ${need.purpose}.`);
  const lacks = Map.groupBy(missing, resourceName)
    .entries()
    .map(
      ([resource, rights]) =>
        `${[...new Set(rights.map(({ verb }) => verb))].join('/')} ${resource}`,
    );
  // A later run, which misses other rights, must not name a role that exists.
  const role = `rollcall-${need.id}-${stableId(asker.user, JSON.stringify(missing)).slice(0, 6)}`;
  return {
    level: need.without,
    message: `May not ${need.purpose}. It lacks ${someOf([...lacks])}.`,
    fix: `${adviceOn(missing)}As an administrator of this cluster, ${need.first ? `${need.first}, and ` : ''}run:`,
    commands: grantCommands(role, asker.user, missing),
  };
}

/** The plainest grant of impersonation is also the widest. */
function adviceOn(missing: readonly Right[]): string {
  const unnamed = (resource: string): boolean =>
    missing.some((one) => one.verb === 'impersonate' && one.resource === resource && !one.name);
  return present([
    unnamed('groups') &&
      'Any group includes system:masters, so first name yours with --allowed-group. ',
    unnamed('users') &&
      'Any user includes administrators, so add --resource-name for each of yours. ',
    unnamed('userextras/oid') &&
      "Only AKS's Azure RBAC needs object ids, and constrained impersonation refuses them: without it, set --oidc-omit-object-id. ",
  ]).join('');
}

async function isAllowed(asker: Asker, right: Right): Promise<boolean> {
  const review = await ask(asker, 'selfsubjectaccessreviews', { resourceAttributes: right });
  if (flag(review, 'status.allowed')) return true;
  if (right.verb !== 'impersonate') return false;
  // Impersonation that is limited to some names or requests is refused above, and is the better set-up.
  const rules = await ask(asker, 'selfsubjectrulesreviews', {
    namespace: right.namespace ?? 'default',
  });
  // Constrained impersonation refuses an extra whose key has no domain, as "oid" has none.
  const verbs: unknown[] = right.resource.startsWith('userextras/')
    ? ['impersonate']
    : [
        'impersonate',
        `impersonate:${right.resource === 'serviceaccounts' ? 'serviceaccount' : 'user-info'}`,
      ];
  return list(rules, 'status.resourceRules').some(
    (rule) =>
      list(rule, 'verbs').some((verb) => verbs.includes(verb)) &&
      list(rule, 'resources').includes(right.resource) &&
      (!right.name ||
        list(rule, 'resourceNames').length === 0 ||
        list(rule, 'resourceNames').includes(right.name)),
  );
}

async function ask({ client, signal }: Asker, plural: string, spec: object): Promise<unknown> {
  const path = `${REVIEWS}/${plural}`;
  return (await client.request({ method: 'POST', path, body: { spec }, signal })).body;
}
