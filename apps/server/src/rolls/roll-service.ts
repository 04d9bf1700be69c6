import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Clock } from '@rollcall/clock';
import type {
  ApproveRequest,
  FollowUps,
  NodeActions,
  PatchBundle,
  Roll,
  RollInventory,
  RollPlan,
  RollPlanRequest,
  RollRequest,
  SkipRequest,
} from '@rollcall/model';
import { type Check, present, stableId, refuse } from '@rollcall/providers';
import type { Logger } from 'pino';
import type { Actor } from '../access/caller.ts';
import { createView, type View } from '../access/rights/view.ts';
import { rolledPool } from '../fleet/rolled-pool.ts';
import { found, ProblemError } from '../lib/problem.ts';
import { mapInTurns } from '../lib/turns.ts';
import { waitForChange } from '../lib/waiting.ts';
import type { RecordStore } from '../records/record-store.ts';
import { rollSeenIn } from './explain/elsewhere.ts';
import { inventoryOf } from './explain/inventory.ts';
import { rowsOf, seesProof } from './explain/proof.ts';
import type { RollDependencies } from './gateways/acting.ts';
import type { Rival } from './plan/checks.ts';
import { createRoll, newRoll, sameRoll } from './plan/create-roll.ts';
import { followUpsOf } from './plan/follow-ups.ts';
import { nodeActions } from './plan/node-actions.ts';
import { patchBundle } from './plan/patch-bundle.ts';
import { planRoll } from './plan/planner.ts';
import type { PlannedRoll } from './plan/schedule.ts';
import { withGates } from './records/gates.ts';
import type { RollRecord } from './records/record-shapes.ts';
import { poolRecordId, ROLL, ROLL_POOL, ROLL_PROOF, withEvents } from './records/records.ts';
import { termsOf } from './records/terms.ts';
import { holdsPool, lentUntil, stageOf } from './records/waves.ts';
import { RollIndex } from './roll-index.ts';
import { approverRefusal, stageToApprove, withApproval, withSkip } from './run/commands.ts';
import { Runner } from './run/runner.ts';
import { ViewedRolls } from './viewed-rolls.ts';

export interface RollServiceOptions extends RollDependencies {
  /** Null where there is no API server to keep them in. */
  records: RecordStore | null;
  readOnlyReason: string | null;
  clock: Clock;
  restClock?: Clock | undefined;
  log: Logger;
}

export const ROLL_COMMANDS = {
  pause: { desiredState: 'pause', asked: 'Pause' },
  resume: { desiredState: 'run', asked: 'Resume' },
  cancel: { desiredState: 'cancel', asked: 'Cancel' },
} as const;

/** The others are as Azure's regular sweep last saw them. */
const MOST_REFRESHED = 50;
const COMMAND_WAIT_MS = 5000;

/** Plans and records rolls, and runs those that this server may. */
export class RollService {
  readonly index: RollIndex;
  readonly viewed: ViewedRolls;
  readonly #options: RollServiceOptions;
  readonly #closing = new AbortController();
  readonly #holder = `${hostname()}-${randomUUID()}`;
  readonly #running = new Map<string, Promise<void>>();
  readonly #starting = new Map<string | undefined, Promise<unknown>>();

  constructor(options: RollServiceOptions) {
    this.#options = options;
    this.index = new RollIndex(options.records, options.sources, options.clock);
    this.viewed = new ViewedRolls(this.index, options.clock);
    options.records?.mirror.updated.listen(() => this.#resumeRolls());
    options.sources.changed.listen(() => this.#resumeRolls());
  }

  /** What the instances of its pools ran when it ended, or else run now, as far as `view` shows them. */
  async inventory(roll: Roll, view: View): Promise<RollInventory> {
    const { id, pools, createdAt, finishedAt, begunElsewhere } = roll;
    const { sources } = this.#options;
    const position = { id, at: Date.parse(createdAt) };
    const lookup = begunElsewhere ? undefined : await this.index.archive?.load([position]);
    const proofs = pools.map(({ poolId }) => {
      const proof = finishedAt && lookup?.(ROLL_PROOF, poolRecordId(id, poolId));
      return proof && seesProof(view, sources, proof) ? proof : undefined;
    });
    const unproven = pools.filter((_pool, index) => !proofs[index]);
    const current = present(await mapInTurns(unproven, ({ poolId }) => sources.fleet.pool(poolId)));
    await Promise.all(current.slice(0, MOST_REFRESHED).map((pool) => sources.focus.refresh(pool)));
    const now = this.#now();
    const items = await mapInTurns(pools, (pool, index) => {
      const proof = proofs[index];
      const part = lookup?.(ROLL_POOL, poolRecordId(id, pool.poolId));
      const { name: stage, approval } = roll.waves[pool.wave] ?? {};
      const people = {
        stage,
        startedBy: roll.user,
        approvedBy: approval?.user ?? null,
        approvedAt: approval?.at ?? null,
      };
      const rows = proof
        ? rowsOf(proof)
        : inventoryOf(roll, pool, rolledPool(view.fleet, pool.poolId), part, now);
      return rows.map((row) => ({ ...row, ...people }));
    });
    return { items: items.flat(), frozenAt: unproven.length === 0 ? finishedAt : null };
  }

  async plan(request: RollPlanRequest, actor: Actor | null): Promise<RollPlan> {
    const {
      targets: _targets,
      scope: _scope,
      stages: _stages,
      ...plan
    } = await this.#plan(request, actor);
    return plan;
  }

  async plannedPatches(request: RollPlanRequest, actor: Actor | null): Promise<PatchBundle> {
    const { pools, targets, waves } = await this.#plan(request, actor);
    const turns = targets.flatMap(({ pool, terms }, place) => {
      const { git: owner, wave = 0 } = pools[place] ?? {};
      const change = terms?.change ?? request.change;
      return owner && change ? { pool, change, owner, stage: waves[wave]?.name ?? '' } : [];
    });
    return patchBundle({ ...this.#options, actor }, turns);
  }

  /** For the pools that have not ended, read as the caller. */
  async patches(roll: Roll, actor: Actor | null): Promise<PatchBundle> {
    const record = await this.#record(roll);
    const turns = record.pools.flatMap((planned) => {
      const { git: owner, poolId, wave, turn } = planned;
      const { change } = termsOf(record, planned);
      const pool =
        owner &&
        !record.finishedAt &&
        !turn.finishedAt &&
        rolledPool(this.#options.sources.fleet, poolId);
      return pool && change ? { pool, change, owner, stage: stageOf(record, wave).name } : [];
    });
    return patchBundle({ ...this.#options, actor }, turns);
  }

  /** What can be done to a node, as far as `view` shows its pool. */
  nodeActions(instanceId: string, view: View, actor: Actor | null): Promise<NodeActions> {
    const { sources, clock } = this.#options;
    const pool = view.fleet.pool(sources.fleet.instance(instanceId)?.poolId ?? '');
    const instance = pool?.instances.find(({ id }) => id === instanceId);
    if (!pool || !instance) throw new ProblemError(404, 'There is no such node.');
    return nodeActions({ ...this.#options, actor }, pool, instance, {
      rival: this.#rivalOf(pool.row.id, view),
      overall: this.#overallChecks(),
      clock,
    });
  }

  /** One at a time for each user, so that the second of a double click finds the first. */
  start(
    request: RollRequest,
    actor: Actor | null,
    idempotencyKey: string | undefined,
  ): Promise<Roll> {
    const user = actor?.user;
    const started = Promise.resolve(this.#starting.get(user)).then(() =>
      this.#start(request, actor, idempotencyKey),
    );
    const last: Promise<unknown> = started
      .catch(() => {})
      .then(() => this.#starting.get(user) === last && this.#starting.delete(user));
    this.#starting.set(user, last);
    return started;
  }

  async command(
    id: string,
    command: keyof typeof ROLL_COMMANDS,
    actor: Actor | null,
  ): Promise<Roll> {
    const { records, user } = this.#writable(actor);
    const { clock } = this.#options;
    const { desiredState, asked } = ROLL_COMMANDS[command];
    const current = async (): Promise<Roll> => found(await this.index.load(id), 'roll');
    if ((await current()).begunElsewhere)
      throw new ProblemError(409, 'This roll was begun elsewhere. To stop it, pause its pool.');
    await records.update(ROLL, id, (roll) => {
      if (roll.wish === desiredState && (!roll.finishedAt || roll.state === 'cancelled'))
        return roll;
      if (roll.finishedAt)
        throw new ProblemError(409, `This roll has ended: its state is ${roll.state}.`);
      if (roll.wish === 'cancel') throw new ProblemError(409, 'This roll is being cancelled.');
      const event = {
        at: this.#now(),
        level: 'info' as const,
        message: `${asked} asked for by ${user}`,
      };
      const canceller = desiredState === 'cancel' ? actor : null;
      return { ...roll, wish: desiredState, canceller, events: withEvents(roll.events, [event]) };
    });
    // The state changes only once the runner has acted, which is usually at once.
    const isObeyed = ({ state, finishedAt }: Roll): boolean =>
      finishedAt !== null ||
      (desiredState !== 'cancel' && (state === 'paused') === (desiredState === 'pause'));
    const until = (): boolean => present([this.index.find(id)]).every(isObeyed);
    await waitForChange({
      clock,
      limitMs: COMMAND_WAIT_MS,
      changes: [records.changed],
      until,
      signal: this.#closing.signal,
    });
    return current();
  }

  /** The caller must be another person, who may patch every pool of the stage. */
  async approve(roll: Roll, request: ApproveRequest, actor: Actor | null): Promise<Roll> {
    const { records } = this.#writable(actor);
    const record = await this.#record(roll);
    const stage = stageToApprove(record, request);
    const pools = roll.pools.filter(({ wave, isSkipped }) => wave === stage && !isSkipped);
    const refusal =
      approverRefusal(record, actor) ?? (await this.#options.access.rollRefusal(actor, { pools }));
    if (refusal || !actor) throw new ProblemError(403, refusal ?? '');
    const comment = request.comment?.trim() || null;
    return this.#change(records, roll.id, (current) =>
      withApproval(current, stage, actor, comment, this.#now()),
    );
  }

  async skip(roll: Roll, request: SkipRequest, actor: Actor | null): Promise<Roll> {
    const { records, user } = this.#writable(actor);
    await this.#record(roll);
    return this.#change(records, roll.id, (current) =>
      withSkip(current, request, user, this.#now()),
    );
  }

  async followUps(roll: Roll): Promise<FollowUps> {
    if (roll.begunElsewhere) return { retry: null, rollbacks: [] };
    const record = await this.#record(roll);
    const lookup = await this.index.archive?.load(
      [{ id: roll.id, at: Date.parse(roll.createdAt) }],
      [ROLL_POOL],
    );
    const { fleet } = this.#options.sources;
    return followUpsOf(
      record,
      (poolId) => lookup?.(ROLL_POOL, poolRecordId(roll.id, poolId)),
      fleet,
    );
  }

  /** Stops between steps, and gives up the Leases. The rolls go on when a server next runs. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#running.values());
  }

  async #record({ id, begunElsewhere }: Roll): Promise<RollRecord> {
    if (begunElsewhere)
      throw new ProblemError(409, 'This roll was begun elsewhere, and has no record here.');
    return found(await this.index.archive?.find(id), 'roll');
  }

  async #change(
    records: RecordStore,
    id: string,
    change: (roll: RollRecord) => RollRecord,
  ): Promise<Roll> {
    const now = this.#options.clock.now();
    return this.index.whole(await records.update(ROLL, id, (roll) => withGates(change(roll), now)));
  }

  async #start(
    request: RollRequest,
    actor: Actor | null,
    idempotencyKey: string | undefined,
  ): Promise<Roll> {
    const { records, user } = this.#writable(actor);
    const { clock, log } = this.#options;
    const id = stableId('roll', user, idempotencyKey ?? randomUUID()).slice(0, 12);
    const earlier = idempotencyKey === undefined ? undefined : await records.read(ROLL, id);
    if (earlier) return this.index.whole(sameRoll(earlier, request));
    const plan = await this.#plan(request, actor, id);
    const draft = newRoll({ id, user, actor, createdAt: this.#now() }, request, plan);
    const roll = sameRoll(await createRoll(records, draft, clock), request);
    log.info({ roll: id, user, poolIds: roll.pools.map(({ poolId }) => poolId) }, 'Roll created');
    return this.index.whole(roll);
  }

  async #plan(request: RollPlanRequest, actor: Actor | null, ownId?: string): Promise<PlannedRoll> {
    const { access, sources, clock } = this.#options;
    const rights = await access.rights(actor);
    const view = createView(rights, sources, access, rollSeenIn, clock);
    const rivalOf = (poolId: string): Rival | undefined => this.#rivalOf(poolId, view, ownId);
    return planRoll({ ...this.#options, actor }, request, {
      visible: view.fleet,
      rivalOf,
      overall: this.#overallChecks(),
      now: clock.now(),
    });
  }

  #rivalOf(poolId: string, view: View, ownId?: string): Rival | undefined {
    const rivals = this.index.recorded().flatMap((roll): Rival[] => {
      const record =
        roll.id !== ownId && !roll.finishedAt && this.#options.records?.get(ROLL, roll.id);
      if (!record || !holdsPool(record, poolId)) return [];
      return [{ id: view.seesRoll(roll) ? roll.id : null, lentUntil: lentUntil(record, poolId) }];
    });
    return rivals.find((one) => !one.lentUntil) ?? rivals[0];
  }

  #overallChecks(): Check[] {
    const { records, readOnlyReason } = this.#options;
    return present([
      readOnlyReason && refuse('read-only', readOnlyReason),
      records?.problem && refuse('records-unavailable', records.problem.message),
    ]);
  }

  #writable(actor: Actor | null): { records: RecordStore; user: string } {
    const { records, readOnlyReason, sources } = this.#options;
    if (readOnlyReason) throw new ProblemError(403, readOnlyReason);
    const user = actor?.user ?? sources.home?.user;
    if (!records || !user)
      throw new ProblemError(503, 'The API server that holds the records has not answered yet.');
    return { records, user };
  }

  #resumeRolls(): void {
    const { records, readOnlyReason, log } = this.#options;
    const { signal } = this.#closing;
    if (!records || readOnlyReason || signal.aborted) return;
    for (const roll of records.all(ROLL)) {
      const { id } = roll;
      if (roll.finishedAt || !this.#mayRun(roll) || this.#running.has(id)) continue;
      const runner = new Runner(id, { ...this.#options, records, holder: this.#holder, signal });
      const run = runner.run().finally(() => this.#running.delete(id));
      this.#running.set(
        id,
        run.then(
          // Its record may have come back while it was stopping.
          () => this.#resumeRolls(),
          (error: unknown) => log.error({ err: error, roll: id }, "A roll's runner stopped"),
        ),
      );
    }
  }

  /** No roll is ever run with more rights than its user's, such as the server's own. */
  #mayRun({ user, actor, canceller, wish }: RollRecord): boolean {
    const { access, sources } = this.#options;
    if (access.signInRequired) return (canceller ?? actor) !== null;
    // A cancel at most gives a surge back, and must work after the roll's owner has gone home.
    return (
      actor === null && canceller === null && (user === sources.home?.user || wish === 'cancel')
    );
  }

  #now(): string {
    return new Date(this.#options.clock.now()).toISOString();
  }
}
