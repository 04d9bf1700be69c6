import type { Instance, Remedy, RollAction, RollPlanRequest, RollScope } from '@rollcall/model';
import { ACTION_WORDS } from '@rollcall/model/action-words';
import { flag, present, text } from '@rollcall/model/json';
import { shellWord } from '@rollcall/model/shell-word';
import { someOf } from '@rollcall/model/words';
import { AKS_CLUSTER_TYPE } from '../aks/kind.ts';
import { ANNOTATIONS } from '../capi/names.ts';
import { SURGE_MARK } from '../capz/rolling/count.ts';
import { kubectlOn, sh } from '../core/commands.ts';
import { failureOf } from '../core/conditions.ts';
import type { FleetObject } from '../core/object.ts';
import type { Check, Needs } from '../core/roll.ts';
import { OPERATION_ANNOTATION, SHOOT } from '../gardener/names.ts';
import { azAks } from '../rollcall/az-commands.ts';
import { parseComputeId } from '../rollcall/azure-ids.ts';
import { byHand, type Console, inTurn, inTurnAt, onNodes } from './by-hand.ts';
import { deadInstances } from './dead.ts';
import { isServing, nodeRefusal } from './node-checks.ts';
import { recommend } from './recommend.ts';

/** What was asked for, and refused. */
export interface Refused extends Console {
  action: RollAction;
  scope: RollScope;
  chosen: Instance[];
  /** What its procedure reads, which names the pool in its cloud. */
  needs: Needs;
}

type Finder = (refused: Refused) => Remedy[];

export const CONNECTIONS: Remedy = { label: 'Open Connections', link: { page: 'connections' } };

const MOST_COMMANDS = 10;
const MOST_BUTTONS = 2;

/** The buttons and commands that resolve a refusal. There is always one. */
export function remediesFor({ code }: Check, refused: Refused): Remedy[] {
  const own = FINDERS[code]?.(refused) ?? [];
  return own.length > 0 ? own : editSpec(refused);
}

const FINDERS: Record<string, Finder> = {
  'pool-health': mendOthers,
  'etcd-quorum': (refused) => [...mendOthers(refused), ...despiteQuorum(refused)],
  'vm-stopped': (refused) => [planOf('start', refused.chosen, refused)],
  'owned-by-aks': replaceInstead,
  'ephemeral-disk': replaceInstead,
  'no-vm': replaceInstead,
  'no-node': replaceInstead,
  'not-a-vm': (refused) => [planOf('drain', refused.chosen, refused), ...replaceInstead(refused)],
  'nothing-to-do': (refused) =>
    refused.action === 'start'
      ? [planOf('restart', refused.chosen, refused)]
      : [planOf(refused.action === 'cordon' ? 'uncordon' : 'cordon', refused.chosen, refused)],
  unsupported: throughOwner,
  'workload-read-only': yourself,
  'read-only': yourself,
  // Of the workload cluster's kubeconfig. The other refusals of a right say how to grant it.
  forbidden: yourself,
  'workload-unread': reconnect,
  'azure-unread': reconnect,
  'source-stale': reconnect,
  'machines-unreadable': reconnect,
  'records-unavailable': reconnect,
  'cluster-missing': reconnect,
  'instance-unknown': reconnect,
  'already-changing': watch,
  'gardener-busy': watch,
  deleting: watch,
  paused: resume,
  failed: retry,
  'aks-stopped': startAks,
  'force-upgrade': (refused) =>
    inTurn(
      'To stop forcing upgrades',
      aksCommand('cluster', 'update', refused, ' --disable-force-upgrade'),
    ),
  autoscaled: deleteInAks,
  deallocates: deleteInAks,
  'image-current': replaceInAks,
  'image-unchecked': replaceInAks,
  'whole-pool-only': replaceInAks,
  'no-drain': (refused) =>
    (refused.needs.azure?.type === 'agent-pool' ? replaceInAks : allowDrain)(refused),
  'nothing-to-roll': ({ place }) => [
    { label: 'Roll the whole pool', plan: { poolIds: [place.row.id] } },
  ],
  'option-invalid': (refused) => [
    { ...planOf('replace', refused.chosen, refused), label: 'Plan it with the default options' },
  ],
  'instance-protected': liftProtection,
  'surge-held': (refused) =>
    inTurn(
      'Once the replica count is what you want',
      ...objectsOf(refused)
        .filter(({ annotations }) => SURGE_MARK in annotations)
        .map((object) => on(refused, 'annotate', object, `${SURGE_MARK}-`)),
    ),
  frozen: (refused) =>
    inTurn(
      'Once the cause of the freeze is gone',
      ...objectsOf(refused)
        .filter(({ kind, labels }) => kind === 'MachineDeployment' && 'freeze' in labels)
        .map((object) =>
          on(refused, 'annotate', object, 'safety.machine.sapcloud.io/unfreeze=True'),
        ),
    ),
  'not-synced': (refused) => askGardener('reconcile', refused),
  'budget-blocks': listBudgets,
  'budgets-overlap': listBudgets,
  quota: (refused) => [...listQuota(refused), ...editSpec(refused)],
  'control-plane-down': describe,
  'token-dead': describe,
  'scale-set-failed': describe,
  'scale-set-missing': describe,
  'controller-unrecognised': describe,
};

function planOf(
  action: RollAction,
  instances: Instance[],
  { place }: Console,
  more: Partial<RollPlanRequest> = {},
): Remedy {
  const instanceIds = instances.map(({ id }) => id);
  const what =
    instances.length > 2 ? `${instances.length} nodes` : someOf(instances.map(({ name }) => name));
  return {
    label: `${ACTION_WORDS[action].verb} ${what}`,
    plan: { poolIds: [place.row.id], action, instanceIds, ...more },
  };
}

function on({ contextOf }: Console, verb: string, object: FleetObject, rest?: string): string {
  return kubectlOn(contextOf(object), verb, object, rest);
}

function patch(at: Console, object: FleetObject, body: object, flags = ''): string {
  return on(at, 'patch', object, `${flags}${sh`--type merge -p ${JSON.stringify(body)}`}`);
}

function objectsOf({ place, needs }: Refused): FleetObject[] {
  const all = [place.cluster.draft.object, ...place.draft.objects, ...(needs.related ?? [])];
  return [...new Map(all.map((object) => [object.id, object])).values()];
}

/** The other refusals name a setting. */
function editSpec({ place }: Refused): Remedy[] {
  const { object: cluster, aks } = place.cluster.draft;
  if (cluster.type === AKS_CLUSTER_TYPE && aks?.subscriptionId) {
    const command = azAks('show', { ...aks, subscriptionId: aks.subscriptionId });
    return inTurn(
      'Its settings are changed in Azure. To see them',
      `${command} --query agentPoolProfiles`,
    );
  }
  const { object, replicaOwner } = place.draft;
  const objects = present([
    object,
    replicaOwner?.objectId === cluster.id && cluster.id !== object.id && cluster,
  ]);
  return objects.map(({ id, kind, name }) => ({
    label: `Edit ${kind} ${name}`,
    link: { page: 'editor', id },
  }));
}

/** The nodes that are in the way, each with its own cure. */
function mendOthers(refused: Refused): Remedy[] {
  const { place, action, scope, chosen } = refused;
  const machines = new Map(place.draft.members.map(({ name, machine }) => [name, machine]));
  const ailing = place.instances.filter(
    (one) => machines.has(one.name) && !(isServing(one) && one.ready),
  );
  const dead = deadInstances(place);
  const cures = Map.groupBy(ailing, (one) => {
    const isOffered = (cure: RollAction): boolean =>
      cure === 'replace' ? !dead.has(one.name) : nodeRefusal(cure, one, place) === null;
    return recommend(one, place, isOffered)?.action;
  });
  const together = (cure: RollAction): [RollAction, Instance[]] => [cure, cures.get(cure) ?? []];
  const singly = (cure: RollAction): [RollAction, Instance[]][] =>
    (cures.get(cure) ?? []).slice(0, MOST_BUTTONS).map((one) => [cure, [one]]);
  const plans: [RollAction, Instance[]][] = [
    together('start'),
    together('uncordon'),
    ...singly('restart'),
    ...singly('replace'),
    ['replace', ailing.filter(({ name }) => dead.has(name))],
  ];
  const wasAsked = (cure: RollAction, nodes: Instance[]): boolean =>
    scope === 'chosen' &&
    cure === action &&
    nodes.length === chosen.length &&
    nodes.every((one) => chosen.includes(one));
  const buttons = plans
    .filter(([cure, nodes]) => nodes.length > 0 && !wasAsked(cure, nodes))
    .map(([cure, nodes]) => planOf(cure, nodes, refused));
  const unwell = present(ailing.map(({ name }) => machines.get(name))).slice(0, MOST_COMMANDS);
  return buttons.length > 0
    ? buttons
    : inTurn('To see what is wrong', ...unwell.map((machine) => on(refused, 'describe', machine)));
}

/** Where Rollcall will not risk quorum, or cannot judge it, its owner still can. */
function despiteQuorum(refused: Refused): Remedy[] {
  const { action, place, chosen } = refused;
  if (action === 'restart') {
    if (chosen.length > 1) return [planOf('restart', chosen.slice(0, 1), refused)];
    const label = 'If you accept that the API server may go down';
    return byHand(action, chosen, refused).map((remedy) => ({ ...remedy, label }));
  }
  const isSmall = place.instances.length < 3 && chosen.length < place.instances.length;
  return isSmall ? [{ label: 'Roll the whole pool', plan: { poolIds: [place.row.id] } }] : [];
}

function throughOwner(refused: Refused): Remedy[] {
  const { place, scope, chosen } = refused;
  if (place.cluster.draft.writeRefusal) return reconnect(refused);
  if (place.draft.replicaOwner?.text !== 'Karpenter') return [];
  const nodes = chosen.map(({ name }) => shellWord(name)).join(' ');
  return scope === 'chosen'
    ? inTurnAt(refused, 'To have Karpenter drain and replace a node', {
        inCluster: `delete node ${nodes}`,
      })
    : inTurnAt(refused, 'To change its NodePool', { inCluster: 'edit nodepools.karpenter.sh' });
}

function replaceInstead(refused: Refused): Remedy[] {
  return [planOf('replace', refused.chosen, refused)];
}

function yourself(refused: Refused): Remedy[] {
  const { action, chosen } = refused;
  const commands = action === 'replace' ? [] : byHand(action, chosen, refused);
  return commands.length > 0 ? commands : [CONNECTIONS];
}

function reconnect(refused: Refused): Remedy[] {
  return [CONNECTIONS, ...yourself(refused).filter((remedy) => remedy !== CONNECTIONS)];
}

function watch(refused: Refused): Remedy[] {
  const label = 'It clears by itself. To follow it';
  const query = " --query '{state: provisioningState, nodes: count}'";
  const { object } = refused.place.draft;
  return inTurn(
    label,
    aksCommand('pool', 'show', refused, query) ??
      aksCommand('cluster', 'show', refused, ' --query provisioningState') ??
      on(refused, 'get', object, '--watch'),
  );
}

function describe(refused: Refused): Remedy[] {
  const { objects } = refused.place.draft;
  return inTurn(
    'To see its conditions and events',
    ...objects.map((object) => on(refused, 'describe', object)),
  );
}

function resume(refused: Refused): Remedy[] {
  const commands = objectsOf(refused).flatMap((object) => [
    flag(object, 'spec.paused') === true && patch(refused, object, { spec: { paused: false } }),
    flag(object, 'spec.hibernation.enabled') === true &&
      patch(refused, object, { spec: { hibernation: { enabled: false } } }),
    ...Object.keys(object.annotations)
      .filter((key) => key.endsWith('/paused'))
      .map((key) => on(refused, 'annotate', object, shellWord(`${key}-`))),
  ]);
  return inTurn('To resume it', ...commands);
}

function retry(refused: Refused): Remedy[] {
  const label = 'Once the cause is fixed, to try again';
  const inAks = inTurn(
    label,
    aksCommand('cluster', 'update', refused, ' --yes'),
    aksCommand('pool', 'update', refused),
  );
  const cleared = { failureReason: null, failureMessage: null };
  const clear = (object: FleetObject): string => {
    const isCurrent = text(object, 'status.failureReason', 'status.failureMessage') !== null;
    const status = isCurrent ? cleared : { deprecated: { v1beta1: cleared } };
    return patch(refused, object, { status }, '--subresource status ');
  };
  const failed = objectsOf(refused).filter(failureOf);
  return [...inAks, ...askGardener('retry', refused), ...inTurn(label, ...failed.map(clear))];
}

function askGardener(operation: 'retry' | 'reconcile', refused: Refused): Remedy[] {
  const { object } = refused.place.cluster.draft;
  const command = on(
    refused,
    'annotate',
    object,
    `${OPERATION_ANNOTATION}=${operation} --overwrite`,
  );
  return object.type === SHOOT ? inTurn(`To have Gardener ${operation} the Shoot`, command) : [];
}

/** Null for a pool that is not AKS's. */
function aksCommand(
  of: 'cluster' | 'pool',
  verb: string,
  { needs: { azure } }: Refused,
  flags = '',
): string | null {
  if (!azure || !('cluster' in azure)) return null;
  const pool = of === 'pool' && 'pool' in azure ? azure.pool : undefined;
  if (of === 'pool' && !pool) return null;
  return `${azAks(verb, { ...azure, name: azure.cluster }, pool)}${flags}`;
}

function startAks(refused: Refused): Remedy[] {
  return [
    ...inTurn('If the cluster is stopped', aksCommand('cluster', 'start', refused)),
    ...inTurn('If only the pool is', aksCommand('pool', 'start', refused)),
  ];
}

function deleteInAks(refused: Refused): Remedy[] {
  const { chosen, place } = refused;
  const names = chosen.map(({ name }) => shellWord(name)).join(' ');
  const command = aksCommand('pool', 'delete-machines', refused, ` --machine-names ${names}`);
  if (!command || chosen.length === place.instances.length) return [];
  const drain = onNodes(
    'drain',
    chosen.filter(({ node }) => node.ready),
  );
  return inTurnAt(
    refused,
    `To remove ${chosen.length > 1 ? 'them' : 'it'} without a replacement`,
    drain,
    command,
  );
}

function replaceInAks(refused: Refused): Remedy[] {
  const remedy = planOf('replace', refused.chosen, refused, { options: { aksMethod: 'replace' } });
  return [{ ...remedy, label: 'Drain and replace each node instead' }];
}

function allowDrain(refused: Refused): Remedy[] {
  const commands = present(refused.place.draft.members.map(({ machine }) => machine)).flatMap(
    (machine) => [
      ANNOTATIONS.excludeDraining in machine.annotations &&
        on(refused, 'annotate', machine, `${ANNOTATIONS.excludeDraining}-`),
      'force-deletion' in machine.labels && on(refused, 'label', machine, 'force-deletion-'),
    ],
  );
  return inTurn('To have it drained', ...present(commands).slice(0, MOST_COMMANDS));
}

function liftProtection({ place }: Refused): Remedy[] {
  const guarded = place.draft.vmSide.vms?.filter(({ protection }) => protection) ?? [];
  const commands = present(guarded.map(({ resourceId }) => parseComputeId(resourceId))).map(
    ({ subscriptionId, resourceGroup, scaleSet, vm }) =>
      sh`az vmss update --subscription ${subscriptionId} --resource-group ${resourceGroup} --name ${scaleSet} --instance-id ${vm} --protect-from-scale-in false --protect-from-scale-set-actions false`,
  );
  return inTurn('To remove the protection', ...commands.slice(0, MOST_COMMANDS));
}

function listBudgets(refused: Refused): Remedy[] {
  return inTurnAt(refused, 'To see what each PodDisruptionBudget needs', {
    inCluster: 'get pdb --all-namespaces',
  });
}

function listQuota({ place: { draft, row } }: Refused): Remedy[] {
  const [list] = draft.vmSide.lists;
  return inTurn(
    'To see what is in use, before asking for more',
    list && row.region
      ? sh`az vm list-usage --subscription ${list.subscriptionId} --location ${row.region} --output table`
      : null,
  );
}
