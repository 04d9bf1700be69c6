import {
  budgetObstacle,
  canNeverAllow,
  couldHold,
  DrainApi,
  explainFailure,
  isDrainedByOthers,
  type KubeClient,
  mustLeave,
  type Obstacle,
  terminationObstacle,
} from '@rollcall/kube';
import type { Blocker } from '@rollcall/model';
import { type Check, controllerOf, warn } from '@rollcall/providers';
import pMap from 'p-map';
import type { PoolInCluster } from '../fleet/fleet.ts';
import { type Drainer, judgeDrains, type Survey } from './budget-checks.ts';
import { explainObstacle } from './drain-blockers.ts';
import { inWorkloadCluster, type WorkloadSources } from './workload.ts';

const NODES_AT_ONCE = 8;

/** What the budgets and pods of the workload cluster say to draining these nodes. Never throws. */
export async function checkBudgets(
  sources: WorkloadSources,
  pool: PoolInCluster,
  nodeNames: readonly string[],
  drainer: Drainer = 'controller',
): Promise<Check[]> {
  try {
    const survey = await inWorkloadCluster(sources, pool, (client) =>
      surveyNodes(client, nodeNames, drainer),
    );
    return judgeDrains(survey, drainer, controllerOf(pool.row));
  } catch (error) {
    const risk =
      drainer === 'forces'
        ? 'One that allows no eviction would be overridden in the end.'
        : 'One that allows no eviction would stall the drain.';
    const message = `PodDisruptionBudgets were not checked. ${explainFailure(error).replace(/\.?$/, '.')} ${risk}`;
    return [warn('budgets-unchecked', message)];
  }
}

/** Adds the pod, its budget and the next step to a controller's blocked drain, where they can be read. */
export async function explainDrain(
  sources: WorkloadSources,
  pool: PoolInCluster,
  blocker: Blocker,
): Promise<Blocker> {
  const { node, evidence } = blocker;
  if (blocker.code !== 'drain-blocked' || !node) return blocker;
  const explained = inWorkloadCluster(sources, pool, async (client) => {
    const api = new DrainApi(client);
    const obstacle = await findObstacle(api, node);
    if (!obstacle) return blocker;
    return { ...blocker, ...(await explainObstacle(api, node, obstacle)), evidence };
  });
  return explained.catch(() => blocker);
}

async function findObstacle(api: DrainApi, name: string): Promise<Obstacle | undefined> {
  const found = await api.node(name);
  // Rollcall's own drain knows its obstacle, which may be a consent or a volume, and not a budget.
  if (!found || !isDrainedByOthers(found.node)) return undefined;
  const [pods, budgets, daemonSets] = await Promise.all([
    api.podsOn(name, { mayLag: true }),
    api.budgets(),
    api.daemonSets(),
  ]);
  const leaving = pods.filter((pod) => mustLeave(pod, daemonSets));
  const held = leaving.flatMap((pod) => budgetObstacle(pod, budgets) ?? []);
  const lasting = held.find((one) => one.type !== 'budget' || canNeverAllow(one.budget));
  return lasting ?? held[0] ?? terminationObstacle(leaving, found.now);
}

type ClusterWide = Pick<Survey, 'budgets' | 'daemonSets'>;
const reading = new WeakMap<KubeClient, Promise<ClusterWide>>();

/** Pools that are planned together share one read. It is not kept, so it is never out of date. */
export function readClusterWide(client: KubeClient): Promise<ClusterWide> {
  const api = new DrainApi(client);
  const read =
    reading.get(client) ??
    Promise.all([api.budgets(), api.daemonSets()])
      .then(([budgets, daemonSets]) => ({ budgets, daemonSets }))
      .finally(() => reading.delete(client));
  reading.set(client, read);
  return read;
}

async function surveyNodes(
  client: KubeClient,
  names: readonly string[],
  drainer: Drainer,
): Promise<Survey> {
  const api = new DrainApi(client);
  const survey: Survey = { ...(await readClusterWide(client)), nodes: [] };
  if (drainer !== 'rollcall' && !couldHold(survey.budgets)) return survey;
  const read = async (name: string): Promise<Survey['nodes'][number]> => ({
    node: (drainer === 'rollcall' && (await api.node(name))?.node) || { metadata: { name } },
    pods: await api.podsOn(name, { mayLag: true }),
  });
  survey.nodes = await pMap(names, read, { concurrency: NODES_AT_ONCE });
  // Even an idle Node runs a DaemonSet's pod, so the names are unknown or wrong.
  if (survey.nodes.every(({ pods }) => pods.length === 0)) {
    throw new Error('No pod was found on these nodes.');
  }
  return survey;
}
