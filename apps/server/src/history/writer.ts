import { type Database, OPEN } from './database.ts';
import { arrival, changes, departure, type Happening, type Known } from './events.ts';
import type { Period } from './gaps.ts';
import type {
  Batch,
  Names,
  NewEvent,
  Observation,
  Scope,
  SourceState,
  State,
} from './observation.ts';

export interface SpanRow {
  key: number;
  id: string;
  scope: string;
  since: number;
  until: number;
  seen: number;
  needs: number;
  audience: number;
  whole: number;
  names: string;
  state: string;
  known: string;
}

/** A server reports its sources far more often, so a longer silence means that it was suspended. */
const SILENCE_MS = 60_000;
/** What was made longer ago than this arrived unseen, and is listed at its own time. */
const LATE_MS = 60_000;

/**
 * Turns observations into spans and events, by comparing each with what the file last held. So a
 * restart, or a second server, repeats nothing.
 */
export class Writer {
  readonly #database: Database;
  readonly #audiences = new Map<string, number>();
  readonly #watches = new Map<string, Period & { key: number; state: string }>();
  /** A row that nobody has seen since then has gone, once its scope can be read. */
  #startedAt: number | undefined;
  /** What was made before the record began did not arrive. */
  #recordedSince = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  /** After a failure its memory may be ahead of the file, so it must not be used again. */
  write(batches: Batch[]): void {
    this.#database.transaction(() => {
      for (const batch of batches) this.#write(batch);
    });
  }

  #write(batch: Batch): void {
    const {
      at,
      seen = [],
      gone = [],
      scopes = [],
      events = [],
      sources = [],
      unwrittenSince,
    } = batch;
    if (this.#startedAt === undefined) {
      this.#startedAt = at;
      const first = 'SELECT min(since) AS since FROM watches';
      this.#recordedSince = this.#database.get<{ since: number | null }>(first)?.since ?? at;
    }
    for (const source of sources) {
      if (unwrittenSince) this.#addWatch({ ...source, state: 'unwritten' }, unwrittenSince, at);
      this.#watch(source, at);
    }
    // Whatever comes with a scope that the file has never held was not seen to arrive.
    const unfamiliar = new Set<string>();
    for (const one of seen) this.#see(one, unfamiliar, at);
    for (const id of gone)
      this.#database.run(`UPDATE spans SET seen = 0 WHERE id = ? AND until = ${OPEN}`, id);
    for (const scope of scopes)
      this.#closeMissing(scope, scope.isUnsettled ? 1 : this.#startedAt, at);
    for (const event of events) this.#add(event, this.#audience(event.audience));
  }

  #see(observation: Observation, unfamiliar: Set<string>, at: number): void {
    const { id, scope, names, state, createdAt, needs, message } = observation;
    const database = this.#database;
    const old = database.get<SpanRow>(`SELECT * FROM spans WHERE id = ? AND until = ${OPEN}`, id);
    // Another server has told of a later moment.
    if (old && old.since > at) return this.#confirm(old, needs, at);
    if (!old && observation.isUpdate && this.#hasJustGone(id, at)) return;
    const audience = this.#audience(observation.audience);
    const whole = this.#audience(observation.wholeAudience);
    const { troubleSince } = observation;
    const first = troubleSince && troubleSince < at ? { troubleSince } : {};
    const before = old ? (JSON.parse(old.known) as Known) : first;
    const { happenings, known } = changes(names, state, before, at);
    for (const one of happenings) this.#tell(one, names, { audience, whole }, at);

    const stateJson = JSON.stringify(state);
    if (
      old?.state === stateJson &&
      old.scope === scope &&
      old.audience === audience &&
      old.whole === whole
    )
      return this.#confirm(old, needs, at);
    let since = at;
    if (old) this.#end(old, at);
    else {
      unfamiliar.add(id);
      // Creation times are in whole seconds.
      const isNew = createdAt
        ? createdAt + 1000 > this.#recordedSince
        : state.kind !== 'cluster' && !unfamiliar.has(scope);
      if (isNew && createdAt && createdAt < at - LATE_MS) since = createdAt;
      if (isNew || state.kind === 'finding')
        this.#tell(arrival(names, state, message), names, { audience, whole }, since);
    }
    database.run(
      `INSERT INTO spans (id, scope, kind, since, until, seen, needs, audience, whole, names, state, known)
       VALUES (?, ?, ?, ?, ${OPEN}, ?, ?, ?, ?, ?, ?, ?)`,
      id,
      scope,
      state.kind,
      at,
      at,
      needs | (old?.needs ?? 0),
      audience,
      whole,
      JSON.stringify(names),
      stateJson,
      JSON.stringify(known),
    );
  }

  /** Another server, a moment ahead of this one, has seen it go. */
  #hasJustGone(id: string, at: number): boolean {
    const sql = 'SELECT 1 FROM spans WHERE id = ? AND until > ?';
    return this.#database.get(sql, id, at - LATE_MS) !== undefined;
  }

  #confirm({ key }: SpanRow, needs: number, at: number): void {
    const sql = 'UPDATE spans SET seen = max(seen, ?), needs = needs | ? WHERE key = ?';
    this.#database.run(sql, at, needs, key);
  }

  /** A row has gone only if every side that could have shown it can still be read. */
  #closeMissing({ id, blind }: Pick<Scope, 'id' | 'blind'>, seenBefore: number, at: number): void {
    const missing = this.#database.all<SpanRow>(
      `SELECT * FROM spans WHERE scope = ? AND until = ${OPEN} AND seen < ? AND needs & ? = 0`,
      id,
      seenBefore,
      blind,
    );
    for (const span of missing) {
      const state = JSON.parse(span.state) as State;
      const names = JSON.parse(span.names) as Names;
      if (state.kind === 'cluster' || state.kind === 'pool')
        this.#closeMissing({ id: span.id, blind: 0 }, OPEN, at);
      this.#end(span, at);
      this.#tell(departure(names, state, JSON.parse(span.known) as Known, at), names, span, at);
    }
  }

  #end({ key }: SpanRow, at: number): void {
    this.#database.run('UPDATE spans SET until = max(since, ?) WHERE key = ?', at, key);
  }

  #tell(
    { needsWhole, ...happening }: Happening,
    names: Names,
    { audience, whole }: Pick<SpanRow, 'audience' | 'whole'>,
    at: number,
  ): void {
    this.#add({ ...happening, ...names, at, audience: '' }, needsWhole ? whole : audience);
  }

  #add(event: NewEvent, audience: number): void {
    const {
      at,
      type,
      clusterId,
      poolId,
      instanceId,
      key,
      isRepeat,
      audience: _,
      ...detail
    } = event;
    this.#database.run(
      `INSERT OR IGNORE INTO events (at, type, cluster, pool, instance, audience, once, repeat, detail)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      at,
      type,
      clusterId,
      poolId,
      instanceId,
      audience,
      key ?? null,
      Number(isRepeat ?? false),
      JSON.stringify(detail),
    );
  }

  #audience(places: string): number {
    const key =
      this.#audiences.get(places) ??
      this.#database.get<{ key: number }>('SELECT key FROM audiences WHERE places = ?', places)
        ?.key ??
      this.#database.run('INSERT INTO audiences (places) VALUES (?)', places);
    this.#audiences.set(places, key);
    return key;
  }

  #watch(source: SourceState, at: number): void {
    const { sourceId, server, state, heardAt = at } = source;
    const last = this.#watches.get(sourceId);
    const isUnbroken = last !== undefined && at - last.until <= SILENCE_MS;
    // A silence is noticed some time after it began.
    const isJustLost = isUnbroken && last.state === 'live' && state === 'lost';
    const since = isJustLost ? Math.min(Math.max(heardAt, last.since), at) : at;
    if (isUnbroken) {
      const sql = 'UPDATE watches SET until = ?, server = coalesce(?, server) WHERE key = ?';
      this.#database.run(sql, since, server, last.key);
    }
    const watch =
      isUnbroken && last.state === state
        ? last
        : { key: this.#addWatch(source, since, at), state, since };
    this.#watches.set(sourceId, { ...watch, until: at });
  }

  #addWatch({ sourceId, server, name, state }: SourceState, since: number, until: number): number {
    const sql =
      'INSERT INTO watches (sourceId, server, name, state, since, until) VALUES (?, ?, ?, ?, ?, ?)';
    return this.#database.run(sql, sourceId, server, name, state, since, until);
  }
}
