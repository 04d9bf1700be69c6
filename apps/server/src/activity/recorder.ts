import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { explainFailure, KubeError } from '@rollcall/kube';
import type { EditRequest } from '@rollcall/model';
import { changesBetween, formatPath, objectId, stableId, text } from '@rollcall/providers';
import { mergePatch } from '../edit/merge.ts';
import type { Review } from '../edit/reviewer.ts';
import type { Write } from '../edit/write.ts';
import { ProblemError } from '../problem.ts';
import type { ActivityRecord } from './record.ts';

// A ConfigMap holds 1 MiB.
const MOST_CHARACTERS = 200_000;
const MOST_CHANGES = 200;

/** Records the writes of one save: each before it is sent, and again with its outcome. */
export class Recorder {
  /** Why a record could not be stored. The save goes ahead, since an outage must not wait for its log. */
  failure: string | null = null;
  readonly #request: EditRequest;
  readonly #store: (record: ActivityRecord) => Promise<void>;
  readonly #now: () => number;
  /** By object, so that a retry updates its record and adds no other. */
  readonly #pending = new Map<string, ActivityRecord>();

  constructor(
    request: EditRequest,
    store: (record: ActivityRecord) => Promise<void>,
    now: () => number,
  ) {
    this.#request = request;
    this.#store = store;
    this.#now = now;
  }

  async intend(write: Write, review: Review | null): Promise<void> {
    const earlier = this.#pending.get(keyOf(write));
    const record = {
      ...this.#describe(write, review),
      ...(earlier && { id: earlier.id, at: earlier.at }),
    };
    this.#pending.set(keyOf(write), record);
    if (!isDeepStrictEqual(record, earlier)) await this.#save(record);
  }

  async succeed(write: Write): Promise<void> {
    const record = this.#pending.get(keyOf(write));
    this.#pending.delete(keyOf(write));
    if (record) await this.#save({ ...record, outcome: 'succeeded' });
  }

  async abandon(error: unknown): Promise<void> {
    const wasRefused =
      (error instanceof KubeError || error instanceof ProblemError) && error.status < 500;
    const outcome = wasRefused ? 'failed' : 'unknown';
    for (const record of this.#pending.values())
      await this.#save({ ...record, outcome, message: explainFailure(error).slice(0, 2000) });
  }

  async #save(record: ActivityRecord): Promise<void> {
    await this.#store(record).catch((error: unknown) => (this.failure = explainFailure(error)));
  }

  #describe({ opened, verb, next: typed }: Write, review: Review | null): ActivityRecord {
    const { object, source, current, raw } = opened;
    const next = opened.masks.hide(typed);
    const { sourceId, server, type, namespace, kind } = object;
    const name = text(next, 'metadata.name') ?? object.name;
    const shown = changesBetween(current, next)
      .filter(({ path }) => verb === 'patch' || path[0] !== 'metadata')
      .map(({ path, before, after }) => ({
        path: formatPath(path),
        before: before ?? null,
        after: after ?? null,
      }));
    const reversal = {
      uid: text(raw, 'metadata.uid'),
      redo: mergePatch(current, next),
      undo: mergePatch(next, current),
    };
    const fits = JSON.stringify([shown, reversal]).length <= MOST_CHARACTERS;
    return {
      id: stableId('activity', randomUUID()),
      sourceId,
      namespace,
      kind,
      name,
      objectId: objectId(server, type, namespace, name),
      clusterIds: review?.clusters.map(({ row }) => row.id) ?? [],
      poolIds: review?.pools.map(({ poolId }) => poolId) ?? [],
      at: new Date(this.#now()).toISOString(),
      user: source.user ?? 'unknown',
      reason: this.#request.reason?.trim() || null,
      action: verb === 'create' ? 'clone' : (this.#request.action ?? 'edit'),
      outcome: 'pending',
      message: fits ? null : 'The change was too large to keep its values.',
      changes: fits
        ? shown
        : shown.slice(0, MOST_CHANGES).map(({ path }) => ({ path, before: null, after: null })),
      reversal: fits && verb === 'patch' ? reversal : null,
    };
  }
}

function keyOf({ opened, verb }: Write): string {
  return `${verb} ${opened.object.id}`;
}
