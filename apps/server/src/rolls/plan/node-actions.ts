import { type Clock, sleep } from '@rollcall/clock';
import { type Instance, type NodeActions, type RollAction, unread } from '@rollcall/model';
import { type Check, type LiveOwner, needsOf, refuse } from '@rollcall/providers';
import { deadInstances, recommend, removalOf } from '@rollcall/providers/mending';
import { NO_WORKLOAD_ACCESS } from '../../drains/workload.ts';
import type { PoolInCluster } from '../../fleet/fleet.ts';
import { CLOUD_NAMES, type CloudName } from '../../sources/clouds.ts';
import { NO_KUBECONFIG } from '../../sources/workloads.ts';
import type { Acting } from '../gateways/acting.ts';
import { observeClouds } from '../gateways/observe.ts';
import { memberKey, orderOf, procedureOf, rosterOf } from '../records/order.ts';
import { besideRival, commonChecks, type Rival } from './checks.ts';
import { consoleOf, withRemedies } from './remedies.ts';
import { patchDenied } from './rights.ts';

const ACTIONS: RollAction[] = ['cordon', 'uncordon', 'drain', 'start', 'restart', 'replace'];
const CLOUD_PATIENCE_MS = 5000;

type Queries = Parameters<typeof observeClouds>[2];

interface Circumstances {
  rival: Rival | undefined;
  /** The refusals that hold for every roll. */
  overall: Check[];
  clock: Clock;
}

/**
 * Asks each action's procedure for its plan, on what the fleet has cached, so that looking at a node
 * costs its API servers nothing. A real plan also reads the rights, the pods and the quota.
 */
export async function nodeActions(
  acting: Acting,
  pool: PoolInCluster,
  instance: Instance,
  { rival, overall, clock }: Circumstances,
): Promise<NodeActions> {
  const { access, actor, allowLegacyRolls: allowLegacy } = acting;
  const { row, draft, findings } = pool;
  const at = consoleOf(acting, pool);
  const member = draft.members.find(({ name }) => name === instance.name);
  const isOwnerless = findings.some(
    ({ instanceId, code }) => instanceId === instance.id && code === 'vm-without-machine',
  );
  const removal = isOwnerless ? removalOf(instance, at) : null;
  const forbidden = !row.staleSince && (await access.patchRefusal(actor, draft.object, 'recent'));
  const roster = rosterOf(pool, 'chosen', member ? [memberKey(member)] : []);

  const refusalOf = async (action: RollAction): Promise<Check | undefined> => {
    const terms = { rollId: '', action, options: {}, acknowledged: [], allowLegacy };
    const order = besideRival(orderOf(pool, roster, { ...terms, scope: 'chosen' }), rival);
    const procedure = procedureOf(pool, order, false);
    const needs = typeof procedure === 'string' ? {} : needsOf(procedure);
    const own = async (): Promise<Check[]> => {
      if (removal)
        return [{ ...refuse('no-owner', `Nothing manages ${instance.name}.`), remedies: removal }];
      if (forbidden) return [patchDenied(acting, draft.object, forbidden)];
      if (typeof procedure === 'string') return [refuse('unsupported', procedure)];
      const common = commonChecks(pool, order, rival);
      if (row.staleSince || draft.machineWitness.state === 'unread') return common;
      if (!member)
        return [
          refuse(
            'already-changing',
            `The ${draft.object.kind} does not list ${instance.name} yet.`,
          ),
        ];
      // Only a VM that is stopped has anything more to tell.
      const isStart = action === 'start' && instance.vm.power === 'deallocated';
      const read = action === 'replace' || isStart ? needs : { ...needs, azure: undefined };
      const { checks } = procedure.plan(await recall(acting, pool, read, clock));
      // What the node itself rules out is said first, since no right or patience would change it.
      return action === 'replace'
        ? [...overall, ...common, ...checks]
        : [...checks, ...overall, ...common];
    };
    const refusal = (await own()).find(({ level }) => level === 'refuse');
    return (
      refusal &&
      withRemedies(refusal, { ...at, action, scope: 'chosen', chosen: [instance], needs })
    );
  };
  const actions = await Promise.all(
    ACTIONS.map(async (action) => {
      const refusal = await refusalOf(action);
      return { action, refusal: refusal ? { ...refusal, poolId: row.id } : null };
    }),
  );
  const isOffered = (wanted: RollAction): boolean =>
    actions.some(({ action, refusal }) => action === wanted && !refusal);
  const dead = deadInstances(pool);
  const owned = new Set(draft.members.map(({ name }) => name));
  const corpses = pool.instances.filter(({ name }) => dead.has(name) && owned.has(name));
  return {
    actions,
    recommended: recommend(instance, pool, isOffered),
    deadInstanceIds: corpses.map(({ id }) => id),
    removal,
  };
}

async function recall(
  acting: Acting,
  pool: PoolInCluster,
  needs: Queries,
  clock: Clock,
): Promise<LiveOwner> {
  const { workloads } = acting.sources;
  const watched =
    workloads?.nodes(pool.cluster.row.id) ?? unread(workloads ? NO_KUBECONFIG : NO_WORKLOAD_ACCESS);
  return {
    object: pool.draft.object,
    serverTime: clock.now(),
    ...(await askClouds(acting, pool, needs, clock)),
    // A join token is not watched. The plan reads it, so here it is taken to be good.
    workload: {
      ...watched,
      value: watched.value && { nodes: watched.value, token: { expiresAt: null } },
    },
  };
}

/** A silent cloud must not hold back the buttons that do not need it, such as Drain. */
async function askClouds(
  acting: Acting,
  pool: PoolInCluster,
  queries: Queries,
  clock: Clock,
): Promise<Pick<LiveOwner, CloudName>> {
  const answered = new AbortController();
  const asked = CLOUD_NAMES.filter((cloud) => queries[cloud]);
  const late = sleep(clock, CLOUD_PATIENCE_MS, answered.signal).then(() =>
    Object.fromEntries(asked.map((cloud) => [cloud, unread('Its cloud is slow to answer.')])),
  );
  try {
    return await Promise.race([observeClouds(acting, pool, queries, false), late]);
  } finally {
    answered.abort();
  }
}
