import { ALL_SUBSCRIPTIONS, type AzureOptions, connectGrants } from '@rollcall/azure';
import type { Clock } from '@rollcall/clock';
import { KubeClient } from '@rollcall/kube';
import { mergeGroups, type ResourceGroupRef } from '@rollcall/model';
import { AKS_CLUSTER_TYPE, aksOf, plural } from '@rollcall/providers';
import type { Logger } from 'pino';
import { contextsOf, openSources, type SourceOptions, type Sources } from '../../fleet/sources.ts';
import { targetsIn } from '../../sources/clouds.ts';
import { namespacesOf } from '../../sources/namespaces.ts';
import { keys } from '../../store/keys.ts';
import { gather } from '../report/gather.ts';
import { type AzureUsage, checkAzureRights } from './azure-rights.ts';
import { type Check, ok, type Section } from './check.ts';
import { checkIssuer } from './issuer.ts';
import { checkKubernetes } from './kubernetes.ts';
import type { Usage } from './needs.ts';
import { checkCloudSource, checkWorkloads } from './readings.ts';
import { checkShootRights } from './shoot-rights.ts';

export interface SetUp extends AzureUsage, Omit<Usage, 'resources' | 'namespaces'> {
  sources: SourceOptions;
  issuer: string | undefined;
  limitMs: number;
}

/** Reads, and asks what is allowed. It writes nothing. */
export async function examine(setUp: SetUp, clock: Clock, log: Logger): Promise<Section[]> {
  const { sources: options, issuer, limitMs } = setUp;
  const signal = AbortSignal.timeout(limitMs);
  const sources = await openSources(options, clock, log);
  const servers = contextsOf(options).map((context, index) => {
    const client = new KubeClient(context, clock);
    const usage = {
      ...setUp,
      namespaces: namespacesOf(context.name, options.namespaces),
      stateNamespace: index === 0 ? setUp.stateNamespace : null,
    };
    const mayBeEmpty = sources.searchesAzure && index === 0;
    return checkKubernetes(client, { ...usage, mayBeEmpty }, signal).finally(() => client.close());
  });
  const signIn = issuer
    ? [checkIssuer(issuer, signal).then((check) => ({ title: 'Sign-in', checks: [check] }))]
    : [];
  const fleet = examineFleet(sources, setUp, clock).finally(() => sources.close());
  return (await Promise.all([...servers, ...signIn, fleet])).flat();
}

async function examineFleet(sources: Sources, setUp: SetUp, clock: Clock): Promise<Section[]> {
  const { azure, spot, workloadAccess } = setUp.sources;
  const { report } = await gather(sources, clock, setUp.limitMs);
  const checks = [checkSize(sources, report.clusters.length, report.pools.length)];
  if (workloadAccess)
    checks.push(
      ...checkWorkloads(sources.fleet),
      ...(await checkShootRights(sources, setUp.limitMs)),
    );
  const spotChecks = sources
    .rows()
    .flatMap((row) => (row.kind === 'spot' ? [checkCloudSource('spot', row)] : []));
  return [
    { title: 'Fleet', checks },
    ...(azure ? await examineAzure(sources, azure, setUp, clock) : []),
    ...(spot ? [{ title: 'Spot', checks: spotChecks.length > 0 ? spotChecks : [UNTRIED] }] : []),
  ];
}

function checkSize(sources: Sources, clusters: number, pools: number): Check {
  const message = `Found ${plural(clusters, 'cluster')} and ${plural(pools, 'pool')}.`;
  const unread = sources.origins().find(({ state }) => state !== 'live');
  if (unread) {
    const cause = unread.message ?? 'The fleet was not read in full before the timeout.';
    const fix = 'Fix any failure above, or allow longer with --timeout.';
    return {
      level: 'fail',
      message: `${message} ${unread.name} was not read in full. ${cause}`,
      fix,
    };
  }
  return clusters > 0
    ? ok(message)
    : { level: 'warn', message, fix: 'Check --context, --namespace and --azure-subscription.' };
}

const UNTRIED: Check = {
  level: 'warn',
  message: 'The credential was not tried, because no cluster that was found needs it.',
  fix: 'Check that the clusters were found, and that --cloud-scope covers them.',
};

/** Those that are read, and those that hold the clusters that were found. */
function groupsOf({ fleet, store }: Sources): ResourceGroupRef[] {
  const homes = store
    .servers()
    .flatMap((server) => store.bucket(keys.list(server, AKS_CLUSTER_TYPE)))
    .map(aksOf)
    .map(({ subscriptionId, resourceGroup }) => ({
      subscriptionId,
      resourceGroup,
      aks: true as const,
    }));
  return mergeGroups([...targetsIn('azure', fleet.wanted()), ...homes]);
}

async function examineAzure(
  sources: Sources,
  options: AzureOptions,
  usage: AzureUsage,
  clock: Clock,
): Promise<Section[]> {
  const listGrants = await connectGrants(options, clock);
  const groups = Map.groupBy(groupsOf(sources), ({ subscriptionId }) =>
    subscriptionId.toLowerCase(),
  );
  const sections: Section[] = [];
  for (const row of sources.rows().filter(({ kind }) => kind === 'azure')) {
    const rights = await checkAzureRights(listGrants, groups.get(row.name) ?? [], usage);
    sections.push({
      title: row.name === ALL_SUBSCRIPTIONS ? 'Azure' : `Azure subscription ${row.name}`,
      checks: [checkCloudSource('azure', row), ...rights],
    });
  }
  return sections.length > 0 ? sections : [{ title: 'Azure', checks: [UNTRIED] }];
}
