import type { AgentPoolState, RollOption } from '@rollcall/model';
import { present } from '@rollcall/model/json';
import {
  type Check,
  isOnlyDead,
  type LiveOwner,
  type ProcedurePlan,
  refuse,
  type RollOrder,
  warn,
} from '../../core/roll.ts';
import { compareVersions } from '../../core/versions.ts';
import { plural } from '@rollcall/model/words';
import { capacityDuring } from '../../core/pace.ts';
import {
  busyRefusal,
  imageRefusal,
  replacementChecks,
  replacementDangers,
  stateDangers,
  upgradeDangers,
} from './checks.ts';
import type { AksPool, PoolOwner } from './owner.ts';
import { type AksState, isFit, isUnread, nodesOf, stateOf, type Unread } from './state.ts';

const OPTION = 'aksMethod';
const METHODS = [
  { value: 'image', label: 'Upgrade the node image' },
  { value: 'replace', label: 'Drain and replace each node' },
];
const DEFAULT_SURGE = '10%';
/** From this version, AKS makes do with as much of its surge as it can get. */
const PARTIAL_SURGE_FROM = '1.35.0';

export function methodOf(order: RollOrder, state: AksState | Unread): 'image' | 'replace' {
  const asked = order.options[OPTION];
  if (asked === 'image' || asked === 'replace') return asked;
  return isUnread(state) || isOnlyDead(order) || imageRefusal(state, order) ? 'replace' : 'image';
}

export function newestImage({ latestImage }: AksState): string | null {
  return latestImage && 'version' in latestImage ? latestImage.version : null;
}

function nodesIn(amount: string, size: number): number {
  const number = Number.parseFloat(amount) || 0;
  return amount.endsWith('%') ? Math.ceil((size * number) / 100) : number;
}

function upgradeCapacity(
  size: number,
  pool: AgentPoolState | null,
): ReturnType<typeof capacityDuring> {
  return capacityDuring(size, {
    surge: Math.min(nodesIn(pool?.maxSurge || DEFAULT_SURGE, size), size),
    unavailable: nodesIn(pool?.maxUnavailable ?? '0', size),
  });
}

type Upgraded = Pick<AksPool, 'ref' | 'members'> & { owner: Pick<PoolOwner, 'dangers'> };

function commonChecks(live: LiveOwner, target: Upgraded, state: AksState | Unread): Check[] {
  if (isUnread(state))
    return [...target.owner.dangers(live), refuse('azure-unread', state.problem)];
  return present([...target.owner.dangers(live), ...stateDangers(state), busyRefusal(state)]);
}

/** For an upgrade that AKS paces. `request` says what begins it. */
export function upgradePlan(live: LiveOwner, target: Upgraded, request: string): ProcedurePlan {
  const state = stateOf(live, 'recent');
  const pool = isUnread(state) ? null : state.pool;
  const nodes = nodesOf(live, target.ref);
  return {
    ...upgradeCapacity(pool?.count ?? target.members.length, pool),
    needsWholeSurge: !pool?.version || compareVersions(pool.version, PARTIAL_SURGE_FROM) < 0,
    steps: [
      request,
      "AKS surges, then drains and reimages the nodes, at the pace of the pool's upgrade settings.",
      'Finish when AKS has succeeded, and every Node is Ready and upgraded.',
    ],
    runsToEnd: true,
    pause: 'AKS cannot be paused. Once it has begun, it carries on, and only later pools wait.',
    cancel:
      'Once AKS has begun, cancelling only ends the roll in Rollcall. It neither stops nor undoes the upgrade.',
    checks: present([
      ...commonChecks(live, target, state),
      ...(isUnread(state) ? [] : upgradeDangers(state, live.serverTime)),
      isUnread(nodes) &&
        warn(
          'nodes-unchecked',
          `Rollcall cannot check the Nodes, so it relies on AKS to say when the upgrade is done. ${nodes.problem}`,
        ),
    ]),
  };
}

function imagePlan(live: LiveOwner, target: AksPool, order: RollOrder): ProcedurePlan {
  const state = stateOf(live, 'recent');
  const change = isUnread(state)
    ? ''
    : `, from ${state.pool.nodeImageVersion ?? 'its own'} to ${newestImage(state) ?? 'the newest'}`;
  const plan = upgradePlan(live, target, `Ask AKS to upgrade the node image${change}.`);
  return {
    ...plan,
    azureCall: 'upgrade-node-image',
    checks: present([...plan.checks, !isUnread(state) && imageRefusal(state, order)]),
  };
}

function replacementPlan(live: LiveOwner, target: AksPool, order: RollOrder): ProcedurePlan {
  const state = stateOf(live, 'recent');
  const surge = target.owner.surgePlan(live, state, order);
  const { size, surges, writes, azureCall } = surge;
  const nodes = nodesOf(live, target.ref);
  const own = isUnread(state)
    ? []
    : [
        ...replacementDangers(live, target, state),
        ...replacementChecks(target, surge, order, state, nodes),
      ];
  const doubt = !isUnread(state) && !(OPTION in order.options) && imageRefusal(state, order);
  return {
    ...capacityDuring(size, surges ? { surge: 1, unavailable: 0 } : { surge: 0, unavailable: 1 }),
    ...(isOnlyDead(order) && !isUnread(nodes) && { lowestCapacity: nodes.filter(isFit).length }),
    drainer: 'rollcall',
    writes,
    steps: present([
      `Take ${plural(order.originals.length, 'node')}, one at a time, ${isOnlyDead(order) ? 'without waiting for the others, since a dead node costs no capacity' : 'each once all the others are Ready'}.`,
      surge.before,
      'Cordon and drain the node, then have AKS delete its machine.',
      surge.after,
      'Finish when every old node is gone and every replacement is Ready.',
    ]),
    pause: `Pausing evicts and deletes nothing further. A node that is being drained stays cordoned${surges ? ', and the extra node is kept' : ''}. A deletion that has begun is finished.`,
    cancel: `Cancelling uncordons a node that is not yet being deleted${surges ? `, and undoes the surge: ${surge.surplus}` : ''}. Replaced nodes stay replaced.`,
    azureCall,
    checks: present([
      ...commonChecks(live, target, state),
      ...own,
      doubt && doubt.code === 'image-unchecked' && warn(doubt.code, doubt.message),
    ]),
  };
}

export function planOf(live: LiveOwner, target: AksPool, order: RollOrder): ProcedurePlan {
  const method = methodOf(order, stateOf(live, 'recent'));
  const plan = (method === 'image' ? imagePlan : replacementPlan)(live, target, order);
  const option: RollOption = {
    name: OPTION,
    label: 'AKS method',
    type: 'choice',
    value: method,
    choices: METHODS,
    help: "An upgrade moves the whole pool to AKS's newest image, and cannot be paused. Replacing nodes keeps the pool's present image.",
  };
  const isInvalid = (order.options[OPTION] ?? method) !== method;
  return {
    ...plan,
    options: [option],
    checks: present([
      isInvalid && refuse('option-invalid', `${OPTION} must be "image" or "replace".`),
      ...plan.checks,
    ]),
  };
}
