import {
  discover,
  type Discovery,
  explainFailure,
  hasStatus,
  type KubeClient,
} from '@rollcall/kube';
import { kindOf, KINDS, text, typeOf } from '@rollcall/providers';
import { shellWord } from '@rollcall/model/shell-word';
import { identifyUser } from '../../sources/identity.ts';
import { type Check, ok, type Section } from './check.ts';
import { needsOf, type Usage } from './needs.ts';
import { checkNeed } from './rights.ts';

/** Whether one API server answers, what it serves, and what the credential may do there. */
export async function checkKubernetes(
  client: KubeClient,
  usage: Omit<Usage, 'resources'> & { mayBeEmpty: boolean },
  signal: AbortSignal,
): Promise<Section> {
  const checks: Check[] = [];
  try {
    const discovery = await discover(client, KINDS, signal);
    const user = await identifyUser(client, signal);
    const { body } = await client.request({ path: '/version', signal });
    const { host } = new URL(client.context.server);
    checks.push(
      ok(`Reached Kubernetes ${text(body, 'gitVersion')} at ${host}, as ${user}.`),
      ...checkKinds(discovery, usage.mayBeEmpty),
    );
    for (const need of needsOf({ ...usage, resources: discovery.resources }))
      checks.push(await checkNeed({ client, user, signal }, need));
  } catch (error) {
    checks.push(unanswered(client, error, signal));
  }
  return { title: `Kubernetes context ${client.context.name}`, checks };
}

/** A fleet that is found in Azure needs an API server only for its records, and any will do. */
export function checkKinds(
  { resources, unreadableGroups }: Discovery,
  mayBeEmpty: boolean,
): Check[] {
  const unreadable = Array.from(unreadableGroups, ([group, error]): Check => ({
    level: 'fail',
    message: `The API group ${group} cannot be read. ${explainFailure(error)}`,
    fix: 'Look for an unavailable service in "kubectl get apiservices".',
  }));
  if (resources.length === 0 && unreadable.length === 0) {
    const message = 'It has no CRDs of Cluster API, Gardener or Spot Ocean.';
    if (mayBeEmpty) return [ok(`${message} AKS clusters that are found in Azure need none.`)];
    const fix =
      'Name a management cluster with --context, or find AKS clusters with --azure-subscription.';
    return [{ level: 'fail', message, fix }];
  }
  const served = Map.groupBy(resources, ({ group, version }) => `${group}/${version}`)
    .entries()
    .map(([apiVersion, same]): Check => {
      const kinds = same.map(({ kind }) => kind).join(', ');
      if (same.every((one) => kindOf(typeOf(one))?.versions.includes(one.version)))
        return ok(`Found ${apiVersion}: ${kinds}.`);
      return {
        level: 'warn',
        message: `Found ${apiVersion}, a version that Rollcall does not know: ${kinds}.`,
        fix: 'Upgrade Rollcall. Until then, fields that have moved are not shown.',
      };
    });
  return [...served, ...unreadable];
}

function unanswered({ context }: KubeClient, error: unknown, signal: AbortSignal): Check {
  if (signal.aborted) {
    const fix = 'Check your VPN or tunnel, or allow longer with --timeout.';
    return { level: 'fail', message: 'The API server did not answer in time.', fix };
  }
  return {
    level: 'fail',
    message: explainFailure(error),
    fix: hasStatus(error, 401, 403)
      ? "Renew this context's credential, until this works:"
      : "Check the network, and this context's address and credential, until this works:",
    commands: [`kubectl --context ${shellWord(context.name)} get --raw /apis`],
  };
}
