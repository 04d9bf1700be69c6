import type { OceanRollSettings, OceanState } from '@rollcall/model';
import { count, flag, present, texts } from '@rollcall/model/json';
import type { FleetObject } from '../../core/object.ts';
import {
  type Check,
  type LiveOwner,
  type ProcedurePlan,
  refuse,
  type RollMethod,
  type RollOrder,
  type RollProcedure,
  warn,
} from '../../core/roll.ts';
import { block, UNDER_WAY } from '../../core/roll-steps.ts';
import { watchOnly } from '../../core/watch-only.ts';
import { plural } from '@rollcall/model/words';
import { capacityDuring } from '../../core/pace.ts';
import { readinessOf } from '../members.ts';
import { isRunning } from '../rolls.ts';
import { updatePolicyOf } from '../update-policy.ts';
import { dangersOf, type Target } from './checks.ts';
import { chooseSettings } from './options.ts';
import { progressIn } from './progress.ts';
import { leftBehind, nextStep } from './steps.ts';
import { UNFINISHED } from './task.ts';

const BUDGETS_IGNORED = 'Spot will remove nodes whatever their PodDisruptionBudgets allow.';
const GOES_ON = "Spot's roll goes on, since Crossplane began it. Stop it in the Spot console.";

/** Or why there is no current one. */
function stateOf({ spot }: LiveOwner): OceanState | string {
  if (spot?.value && !spot.stale) return spot.value;
  return present(['Spot cannot be read.', spot?.message]).join(' ');
}

function liveChecks(target: Target, live: LiveOwner): Check[] {
  const state = stateOf(live);
  if (typeof state === 'string') return [refuse('source-stale', state)];
  return dangersOf(target, live.object, state, live.serverTime);
}

function watching(target: Target, order: RollOrder): Pick<RollProcedure, 'needs' | 'progress'> {
  return {
    needs: { spot: { oceanId: target.oceanId } },
    progress(live, memo) {
      const state = live.spot?.value;
      if (!state) return null;
      const least = target.hasObject ? count(live.object, 'status.atProvider.minCount') : null;
      const progress = progressIn(state, { ...target, minimum: least ?? 0 }, order, memo);
      return { ...progress, isComplete: progress.isComplete && !live.spot?.stale };
    },
  };
}

export function oceanRoll(target: Target): RollMethod {
  return (order) => {
    const { settings, options, checks } = chooseSettings(order.options);
    const task = { ...target, order, settings };
    return {
      ...watching(target, order),
      unwinds: true,
      plan(live) {
        const found = liveChecks(target, live);
        const ignored = settings.respectPdb ? [] : [warn('budgets-ignored', BUDGETS_IGNORED)];
        return {
          ...planOf(target, order, settings, live),
          options,
          checks: [...checks, ...found, ...ignored],
        };
      },
      next(live, memo, desiredState) {
        const state = stateOf(live);
        const [danger] = liveChecks(target, live);
        const times = { asOf: live.spot?.asOf ?? 0, now: live.serverTime };
        return nextStep(
          task,
          { state, ...times, obstacle: danger?.message ?? null },
          memo,
          desiredState,
        );
      },
      leftByCancel: leftBehind,
    };
  };
}

function planOf(
  { groupId }: Target,
  { originals, isWhole }: RollOrder,
  { batchSizePercentage, batchMinHealthyPercentage, respectPdb }: OceanRollSettings,
  { spot }: LiveOwner,
): Omit<ProcedurePlan, 'checks'> {
  const own = spot?.value?.nodes.filter((node) => node.groupId === groupId) ?? [];
  const surge = Math.ceil((originals.length * batchSizePercentage) / 100);
  const nodes = plural(originals.length, 'node');
  return {
    ...capacityDuring(own.length, { surge, unavailable: 0 }, originals.length),
    lowestCapacity: own.filter(readinessOf).length,
    drainer: respectPdb ? 'controller' : 'forces',
    steps: [
      `Ask Spot to roll ${isWhole ? `group ${groupId}, with its ${nodes}` : `${nodes}, by name`}, ${batchSizePercentage}% at a time.`,
      `Spot starts a batch's replacements, then drains the old nodes. It sizes them to the pods, so the count may change. It gives up if under ${batchMinHealthyPercentage}% of a batch is healthy.`,
      'Finish when every old node is gone and every replacement is Ready. A node that Spot skips is named, and holds the roll.',
    ],
    pause:
      'Spot has no pause, so this stops its roll. The batch under way may finish. Resuming asks for a new roll of the old nodes that are left.',
    cancel:
      "Cancelling stops Spot's roll. The batch under way may finish, and nothing is restored.",
  };
}

/** For a carried change, on which the group's update policy makes Crossplane ask for the roll. */
export function crossplaneRoll(target: Target): RollMethod {
  return (order) => {
    const watcher = watchOnly('Spot Ocean')(order) as RollProcedure;
    return {
      ...watcher,
      ...watching(target, order),
      plan(live) {
        const found = liveChecks(target, live);
        return { ...watcher.plan(live), checks: [...found, ...policyChecks(target, live.object)] };
      },
      next(live, _memo, desiredState) {
        const state = stateOf(live);
        if (typeof state === 'string') return block(state);
        if (!state.rolls.some(isRunning)) return UNDER_WAY;
        return desiredState === 'pause' ? block(GOES_ON) : UNFINISHED;
      },
    };
  };
}

function policyChecks({ groupId }: Target, group: FleetObject): Check[] {
  const { config, targets = [] } = updatePolicyOf(group) ?? {};
  const isOwn = targets.length === 1 && texts(config, 'vngIds')[0] === groupId;
  return present([
    !isOwn &&
      refuse(
        'roll-scope',
        `Its update policy would make Crossplane roll more than this group. Set rollConfig's vngIds to ${groupId} alone, or turn shouldRoll off.`,
      ),
    !flag(config, 'respectPdb') &&
      warn('budgets-ignored', `Its rollConfig does not set respectPdb to true. ${BUDGETS_IGNORED}`),
  ]);
}
