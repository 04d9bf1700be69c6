import {
  describeWindow,
  type RollCheck,
  type RollPlan,
  type RollOptionValues,
  type RollPlanRequest,
  type RollScope,
  type RollWindow,
} from '@rollcall/model';
import { present, unique } from '@rollcall/model/json';
import { fullPoolName, someOf } from '@rollcall/model/words';
import type { PoolInCluster } from '../../fleet/fleet.ts';
import { type Acting, needsApproval } from '../gateways/acting.ts';
import type { RollRecord, Terms } from '../records/record-shapes.ts';
import { byWave, stageOf } from '../records/waves.ts';
import { estimate } from './estimate.ts';
import type { OwnWindows } from './own-windows.ts';
import { stage } from './stages.ts';

type UnscheduledRoll = Omit<PlannedRoll, 'waves' | 'estimate' | 'stages'>;

export interface PlannedRoll extends RollPlan {
  stages: RollRecord['stages'];
  scope: RollScope;
  targets: {
    pool: PoolInCluster;
    chosen: string[];
    /** Under a goal. */
    terms?: Terms;
    options?: RollOptionValues;
  }[];
}

const NEEDS_SIGN_IN: RollCheck = {
  poolId: null,
  code: 'approval-needs-sign-in',
  level: 'refuse',
  message: 'An approval needs sign-in, to tell one person from another.',
};

/** Puts a plan's pools in the order of their stages, and says when each should run. */
export function scheduled(
  acting: Acting,
  request: RollPlanRequest,
  plan: UnscheduledRoll,
  { ownWindows: known, now }: { ownWindows: ReadonlyMap<string, OwnWindows>; now: number },
): PlannedRoll {
  const { pacing } = plan;
  const candidates = plan.targets.map((target, place) => {
    const { row, cluster } = target.pool;
    const pool = plan.pools[place] as PlannedRoll['pools'][number];
    const isNeeded = needsApproval(acting, { clusterId: row.clusterId, isRepair: pool.isRepair });
    return {
      target,
      pool,
      row,
      cluster: cluster.row,
      needsApproval: isNeeded,
      isInGit: Boolean(pool.git),
      keepsNodes: pool.instances === 0,
    };
  });
  const { pools: placed, stages } = stage(candidates, request, pacing, now);
  const gatesOf = (wave: number): ReturnType<typeof stageOf> => stageOf({ stages, pacing }, wave);
  const pools = placed.map(({ candidate: { pool }, wave, usesOwnWindows }) => {
    const ownWindows = known.get(pool.clusterId)?.windows ?? [];
    return {
      ...pool,
      wave,
      ownWindows,
      ...(usesOwnWindows && ownWindows.length > 0 && { windows: ownWindows }),
    };
  });
  const overrunning = pools.filter(
    ({ wave, windows = gatesOf(wave).windows, stopsAtWindow }) =>
      windows.length > 0 && !stopsAtWindow,
  );
  const windowless = placed.filter(
    ({ usesOwnWindows }, place) => usesOwnWindows && !pools[place]?.windows,
  );
  const problems = present(
    windowless.map(({ candidate }) => known.get(candidate.cluster.id)?.problem),
  );
  const withoutApprovals = {
    ...request,
    stages: request.stages?.map((one) => ({ ...one, approval: false })),
  };
  const firstReplaced = pools.find(({ instances }) => instances);
  const checks = present<RollCheck>([
    gatesOf(0).isCanary &&
      firstReplaced &&
      firstReplaced.wave > 0 && {
        poolId: null,
        code: 'canary-keeps-nodes',
        level: 'warn',
        message: `The canary replaces no node, so it cannot show that new nodes work. The first are in ${firstReplaced.clusterName}.`,
      },
    !acting.actor &&
      stages?.some((one) => one.needsApproval) && {
        ...NEEDS_SIGN_IN,
        remedies: [{ label: 'Plan it without approvals', plan: withoutApprovals }],
      },
    overrunning.length > 0 && {
      poolId: null,
      code: 'outlasts-window',
      level: 'ok',
      message: `These begin inside their window, and cannot be stopped when it closes: ${someOf(overrunning.map(fullPoolName))}.`,
    },
    windowless.length > 0 && {
      poolId: null,
      code: 'no-own-window',
      level: 'warn',
      message: `No maintenance window is known for ${someOf([...new Set(windowless.map(({ candidate }) => candidate.cluster.name))])}. ${unique(
        problems,
      )
        .map((one) => `${one} `)
        .join('')}${fallbackOf(gatesOf(windowless[0]?.wave ?? 0).windows)}`,
    },
  ]);
  return {
    ...plan,
    stages,
    pools,
    targets: placed.map(({ candidate }) => candidate.target),
    waves: byWave(pools).map((members, wave) => {
      const { name, approval: _approval, ...gates } = gatesOf(wave);
      return { name, poolIds: members.map(({ poolId }) => poolId), ...(stages && { gates }) };
    }),
    checks: [...plan.checks, ...checks],
    estimate: estimate(pools, gatesOf, now),
  };
}

function fallbackOf(windows: RollWindow[]): string {
  return windows.length > 0
    ? `The stage's own applies: ${windows.map(describeWindow).join('; ')}.`
    : 'They can begin at any time.';
}
