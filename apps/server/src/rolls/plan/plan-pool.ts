import type { GitOwner, PoolPlan, RollAction, RollOptionValues, RollScope } from '@rollcall/model';
import {
  type Check,
  controllerOf,
  needsOf,
  plural,
  type PoolChange,
  present,
  type ProcedurePlan,
  refuse,
  type RollProcedure,
} from '@rollcall/providers';
import { describeGitOwner } from '@rollcall/model/stage-words';
import { upgradeChecks, upgradeStepOf } from '@rollcall/providers/goals';
import { checkBudgets } from '../../drains/disruption-budgets.ts';
import { checkQuota } from '../../edits/review/quota.ts';
import { isOnlyDead, type Refused } from '@rollcall/providers/mending';
import type { PoolInCluster } from '../../fleet/fleet.ts';
import type { Acting } from '../gateways/acting.ts';
import { observe } from '../gateways/observe.ts';
import { orderOf, procedureOf, type Roster, rosterOf } from '../records/order.ts';
import {
  CHANGE_FIELDS,
  describeChange,
  PASSES,
  planChange,
  type PlannedChange,
} from './carried-change.ts';
import { besideRival, commonChecks, type Rival } from './checks.ts';
import { foreseen } from './foresee.ts';
import { runsValue } from './already-current.ts';
import { checkAzureRights, checkDrainRights, checkRights, patchDenied, readsOf } from './rights.ts';
import { consoleOf, withRemedies } from './remedies.ts';

export interface PoolRequest {
  action: RollAction;
  scope: RollScope;
  chosen: readonly string[];
  change: PoolChange | null;
  options: RollOptionValues;
  rival?: Rival | undefined;
  throughGit?: boolean | undefined;
  /** Who has brought the change already. */
  arrivedFrom?: GitOwner | undefined;
}

export interface PlannedTurn {
  plan: Omit<PoolPlan, 'wave'>;
  checks: Check[];
  roster: Roster;
  isSelfRolling: boolean;
  unwinds: boolean;
  isBorrowed: boolean;
  /** For the remedies of a refusal that is not the pool's own. */
  refused: Refused;
}

const HARMLESS = new Set<RollAction>(['cordon', 'uncordon', 'start']);

export async function planPool(
  acting: Acting,
  current: PoolInCluster,
  { action, scope, chosen, change, options, rival, throughGit, arrivedFrom }: PoolRequest,
): Promise<PlannedTurn> {
  const { sources, access, actor, allowLegacyRolls: allowLegacy } = acting;
  const pool = foreseen(acting, current, change);
  const { row, draft } = pool;
  const roster = rosterOf(pool, scope, chosen);
  const asked = orderOf(pool, roster, {
    rollId: '',
    action,
    scope,
    change,
    options,
    acknowledged: [],
    allowLegacy,
  });
  const order = besideRival(asked, rival);
  const { isBorrowed = false } = order;
  const actions = draft.actions?.() ?? [];
  const blank: PlannedTurn['plan'] = {
    poolId: row.id,
    name: row.name,
    role: row.role,
    clusterId: row.clusterId,
    clusterName: row.clusterName,
    instances: row.staleSince ? null : roster.originals.length,
    chosen: scope === 'chosen' ? roster.originals.map(({ name }) => name) : [],
    batch: null,
    lowestCapacity: null,
    highestCapacity: null,
    steps: [],
    pause: null,
    cancel: null,
    stopsAtWindow: false,
    isRepair: HARMLESS.has(action) || isOnlyDead(order),
    options: [],
    change: null,
    changeable: CHANGE_FIELDS.filter((field) => actions.some(({ name }) => name === field)),
  };
  const procedure = procedureOf(pool, order, false);
  const names = new Set(roster.originals.map(({ name }) => name));
  const refused: Refused = {
    ...consoleOf(acting, pool),
    action,
    scope,
    chosen: pool.instances.filter(({ name }) => names.has(name)),
    needs: typeof procedure === 'string' ? {} : needsOf(procedure),
  };
  const remedied = (checks: Check[]): Check[] => checks.map((one) => withRemedies(one, refused));
  const stop = (...checks: Check[]): PlannedTurn => ({
    plan: blank,
    checks: remedied(checks),
    roster,
    isSelfRolling: false,
    unwinds: false,
    isBorrowed,
    refused,
  });
  // A source that is down cannot say, and is refused below.
  const forbidden = !row.staleSince && (await access.patchRefusal(actor, draft.object));
  const deny = (check: Check): PlannedTurn => ({
    ...stop(check),
    plan: { ...blank, instances: null, chosen: [] },
  });
  if (forbidden) return deny(patchDenied(acting, draft.object, forbidden));
  if (typeof procedure === 'string') return stop(refuse('unsupported', procedure));
  const common = commonChecks(pool, order, rival);
  const step = upgradeStepOf(pool, change);
  if (row.staleSince || (roster.originals.length === 0 && !step)) return stop(...common);
  const upgrading = change && step ? upgradeChecks(pool, change) : [];
  if (!upgrading || upgrading.some(({ level }) => level === 'refuse'))
    return stop(...(upgrading ?? []), ...common);

  const unreadable = await checkRights(acting, readsOf(draft.object, needsOf(procedure)));
  if (unreadable) return deny(unreadable);

  const isEdit = change && !(typeof step === 'object' && step?.action === null);
  const carried = isEdit ? await planChange(acting, pool, change, throughGit) : null;
  const git = carried?.git ?? arrivedFrom;
  const unpaced = procedure.beforeChange && !git ? null : carried;
  // What the controller would do by itself does not happen where the procedure holds it.
  const changeCheck = !unpaced && carried?.check.code === PASSES.code ? PASSES : carried?.check;
  const isSelfRolling = Boolean(unpaced?.selfRoll);
  const followed = isSelfRolling ? procedureOf(pool, order, true) : procedure;
  const paced = git ? procedureOf(pool, { ...order, throughGit: true }, false) : procedure;
  if (typeof paced === 'string') return stop(refuse('unsupported', paced));
  const usual = paced.plan(await observe(acting, pool, needsOf(paced)));
  const {
    checks,
    drainer = 'controller',
    needsWholeSurge,
    writes = [],
    azureCall,
    deletesNodes,
    cordons,
    drains,
    runsToEnd,
    ...plan
  } = unpaced?.selfRoll
    ? await planSelfRoll(acting, pool, followed, usual, unpaced.selfRoll)
    : usual;

  // A forced drain overrides nothing that a dead node's pods still provide.
  const ignored = new Set(drainer === 'forces' ? order.dead?.map(({ name }) => name) : []);
  const nodes =
    drains ??
    present(
      pool.instances.map(
        ({ name, node }) =>
          names.has(name) && !ignored.has(name) && node.presence !== 'absent' && node.name,
      ),
    );
  // A controller that replaces only some instances for a change surges on top of the roll.
  if (unpaced && !isSelfRolling && plan.highestCapacity !== null)
    plan.highestCapacity += unpaced.surge;
  // A procedure counts from a pool that lacks one node at most.
  if ((order.dead?.length ?? 0) > 1 && plan.lowestCapacity !== null)
    plan.lowestCapacity = Math.min(plan.lowestCapacity, row.ready ?? Infinity);
  const kept =
    change && isSelfRolling ? pool.instances.filter((one) => runsValue(one, change)).length : 0;
  const surge = (plan.highestCapacity ?? 0) - (row.desired ?? 0);
  const [quota, budgets, ...rights] = await Promise.all([
    // A new size may draw on another family's quota, which then has to hold the whole pool.
    change?.field === 'size'
      ? checkQuota(sources.azure, { ...pool, row: { ...row, size: change.value } }, names.size)
      : checkQuota(sources.azure, pool, surge, needsWholeSurge),
    nodes.length === 0 && (drains || isOnlyDead(order))
      ? []
      : checkBudgets(sources, pool, nodes, drainer),
    checkRights(acting, writes),
    checkAzureRights(acting, pool, needsOf(procedure).azure, azureCall),
    checkDrainRights(acting, pool, { drainer, deletesNodes, cordons }),
  ]);
  return {
    plan: {
      ...blank,
      ...plan,
      stopsAtWindow: !runsToEnd,
      steps: present([
        isEdit &&
          (git
            ? `Wait for ${git.tool} to set ${describeChange(change)}, once you merge its patch.`
            : `Set ${describeChange(change)}.`),
        kept > 0 &&
          `It is already on ${plural(kept, 'node')}, which ${controllerOf(row)} may keep.`,
        ...plan.steps,
      ]),
      change: carried?.preview ?? null,
      ...(git && { git }),
    },
    checks: remedied(
      present([
        ...rights,
        !arrivedFrom && changeCheck,
        git &&
          gitCheck(git, controllerOf(row), isSelfRolling && procedure.beforeChange !== undefined),
        ...upgrading,
        // The step's own edit is what lets a topology pass changes on again.
        ...checks.filter(({ code }) => !step || code !== 'upgrade-pending'),
        ...common,
        quota,
        ...budgets,
      ]),
    ),
    roster,
    isSelfRolling,
    unwinds: typeof followed === 'object' && followed.unwinds === true,
    isBorrowed,
    refused,
  };
}

function gitCheck(owner: GitOwner, controller: string, losesPace: boolean): Check {
  const message = `${describeGitOwner(owner)} owns this pool. Merge its patch when its turn comes, and no sooner.`;
  const pace = `${controller} then replaces the nodes at its own pace, which Rollcall cannot slow or pause.`;
  return losesPace
    ? { code: 'git-unpaced', level: 'warn', message: `${message} ${pace}` }
    : { code: 'through-git', level: 'ok', message };
}

async function planSelfRoll(
  acting: Acting,
  pool: PoolInCluster,
  procedure: RollProcedure | string,
  usual: ProcedurePlan,
  { batch, lowestCapacity, highestCapacity }: NonNullable<PlannedChange['selfRoll']>,
): Promise<ProcedurePlan> {
  if (typeof procedure === 'string')
    return { ...usual, checks: [refuse('unsupported', procedure)] };
  const own = procedure.plan(await observe(acting, pool, needsOf(procedure)));
  if (pool.draft.follow) return own;
  // Watching has no checks of its own, and whatever would stop a roll may stop the controller too.
  const checks = usual.checks.filter(({ level }) => level === 'refuse');
  const drainer = usual.drainer === 'forces' ? 'forces' : 'controller';
  return { ...own, batch, lowestCapacity, highestCapacity, checks, drainer };
}
