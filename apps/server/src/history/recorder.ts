import { join } from 'node:path';
import { type Clock, sleep } from '@rollcall/clock';
import { HISTORY_DAYS, HISTORY_MEGABYTES, type Roll, type Source } from '@rollcall/model';
import { stableId } from '@rollcall/providers';
import type { Logger } from 'pino';
import type { Access } from '../access/rights/access.ts';
import { ACTIVITY } from '../activity/record.ts';
import type { Sources } from '../fleet/sources.ts';
import { Signal } from '../lib/signal.ts';
import type { RecordStore } from '../records/record-store.ts';
import { Audiences, searchOf, serverOf } from './audiences.ts';
import { type HistoryFile, openInThread } from './file.ts';
import type { Batch, NewEvent, SourceRef, SourceState } from './observation.ts';
import { Observer } from './observer.ts';
import { editEvents, rollEvents } from './write-events.ts';

export interface HistoryOptions {
  /** Without it, no history is kept. */
  dataDir?: string | undefined;
  historyDays?: number | undefined;
  historyMegabytes?: number | undefined;
}

export interface RecorderParts {
  sources: Sources;
  access: Access;
  records: RecordStore | null;
  rolls: { recorded(): Roll[] };
  clock: Clock;
  log: Logger;
}

interface Failure {
  message: string;
  /** Until when the file says that the sources were watched. */
  since: number;
}

const WRITE_EVERY_MS = 250;
const HEARTBEAT_MS = 5000;
/** Another server that shares the file takes the time since the last one for a gap. */
const BUSY_HEARTBEAT_MS = 1000;
const RETRY_MS = 30_000;
/** Long enough for the next shift to see it. */
const DAMAGE_SHOWN_MS = 86_400_000;

/**
 * Feeds the history file. After any failure it begins again as a restarted server would, so the
 * time between is a gap, and nothing piles up meanwhile.
 */
export class HistoryRecorder {
  /** Sent when `sources` has something else to say. */
  readonly changed = new Signal();
  /** Sent when the file has been opened, and may be another than before. */
  readonly opened = new Signal();
  readonly #path: string;
  readonly #open: () => HistoryFile;
  readonly #parts: RecorderParts;
  readonly #audiences: Audiences;
  readonly #stop = new AbortController();
  #file: HistoryFile;
  #opening: Promise<unknown> | undefined;
  #running: Promise<void> | undefined;
  #queue: Batch[] = [];
  #writing: Promise<void> = Promise.resolve();
  #copied = new WeakSet<object>();
  #areRecordsNews = true;
  #failure: Failure | null = null;
  #writtenAt: number | undefined;
  #damagedAt = -Infinity;

  constructor(dataDir: string, options: HistoryOptions, parts: RecorderParts) {
    const { historyDays: days = HISTORY_DAYS, historyMegabytes = HISTORY_MEGABYTES } = options;
    this.#path = join(dataDir, 'history.sqlite');
    this.#open = () => openInThread(this.#path, { days, bytes: historyMegabytes * 2 ** 20 });
    this.#file = this.#open();
    this.#parts = parts;
    this.#audiences = new Audiences(parts.sources, parts.access);
    parts.records?.changed.listen(() => (this.#areRecordsNews = true));
  }

  /** Writes an earlier time, made from the fleet as it is, before this one is recorded. */
  async backfill(earlier: (present: Batch) => Batch[]): Promise<void> {
    const { sources, access, clock } = this.#parts;
    const rows = new Observer(sources, access, clock, []).everything();
    const batches = earlier({ at: clock.now(), sources: this.watched(), ...rows });
    await this.#file.store.open();
    await this.#file.store.write(batches, clock.now());
  }

  start(): void {
    this.#running = this.#run();
  }

  /** The file, once it holds all that has happened so far, or all that could be written. */
  async current(): Promise<HistoryFile['store']> {
    await this.#opening?.catch(() => {});
    if (!this.#failure) {
      this.#queue.push({ at: this.#parts.clock.now(), sources: this.watched() });
      await this.#write().catch(() => {});
    }
    return this.#file.store;
  }

  get failure(): Failure | null {
    return this.#failure;
  }

  /** None while all is well. */
  sources(): Source[] {
    const message =
      this.#failure?.message ??
      (this.#parts.clock.now() - this.#damagedAt < DAMAGE_SHOWN_MS
        ? `${this.#path} was damaged, so history has begun again. The old file is beside it, with ".damaged" after its name.`
        : null);
    if (!message) return [];
    const named = { id: stableId('source', 'history'), name: 'History' };
    const unread = { lastSuccessAt: null, kinds: [], budgets: [] };
    return [{ ...named, ...unread, kind: 'history', state: 'failed', message }];
  }

  watched(): SourceState[] {
    const { sources } = this.#parts;
    return sources.rows().map(({ id, name, state, lastSuccessAt }) => ({
      sourceId: id,
      server: serverOf(sources, id),
      name,
      state: state === 'stale' || state === 'failed' ? 'lost' : 'live',
      heardAt: Date.parse(lastSuccessAt ?? '') || undefined,
    }));
  }

  /** A subscription has no row once its last cluster has gone, or until Azure has answered. */
  connected(recorded: readonly SourceRef[]): SourceRef[] {
    const byServer = new Map(recorded.map((one) => [one.server, one]));
    const searched = byServer
      .values()
      .filter(({ server }) => searchOf(this.#parts.sources, server));
    return [...this.watched(), ...searched];
  }

  async close(): Promise<void> {
    this.#stop.abort();
    const late = new AbortController();
    await Promise.race([this.#running, sleep(this.#parts.clock, HEARTBEAT_MS, late.signal)]);
    late.abort();
    await this.#file.close();
  }

  async #run(): Promise<void> {
    const { clock, log } = this.#parts;
    for (let failures = 0; !this.#stop.signal.aborted;) {
      try {
        await this.#record(() => (failures = 0));
      } catch (error) {
        // The first failure may be damage, which opening the file again mends.
        if (failures++ === 0) continue;
        const cause = (error as Error).message.replace(/\.$/, '');
        const failure = `History is not being kept in ${this.#path}: ${cause}. Nothing else is affected. Make room there, or choose another folder with --data-dir.`;
        if (failure !== this.#failure?.message) log.error(failure);
        this.#say(failure);
        await sleep(clock, RETRY_MS, this.#stop.signal);
      }
    }
  }

  async #record(onWritten: () => void): Promise<void> {
    const { sources, clock } = this.#parts;
    const { signal } = this.#stop;
    const opening = this.#begin();
    this.#opening = opening;
    const stops = await opening;
    try {
      let beatAt = -Infinity;
      stops.push(
        sources.changed.listen(() => {
          beatAt = -Infinity;
          // A list that has come back empty changes no row, and still shows what has gone.
          sources.fleet.publishSoon();
        }),
      );
      for (let isLast = false; !isLast; await sleep(clock, WRITE_EVERY_MS, signal)) {
        isLast = signal.aborted;
        const beatMs = this.#queue.length > 0 ? BUSY_HEARTBEAT_MS : HEARTBEAT_MS;
        if (isLast || clock.now() - beatAt >= beatMs) {
          beatAt = clock.now();
          this.#queue.push({ at: beatAt, sources: this.watched() });
        }
        await this.#write();
        this.#say(undefined);
        onWritten();
      }
    } finally {
      for (const stop of stops) stop();
      this.#queue = [];
    }
  }

  /** Returns the functions that stop it following the fleet. */
  async #begin(): Promise<(() => void)[]> {
    const { sources, access, clock, log } = this.#parts;
    if (this.#file.isDead()) this.#file = this.#open();
    const { wasDamaged, lists } = await this.#file.store.open();
    if (wasDamaged) {
      this.#damagedAt = clock.now();
      log.error(`${this.#path} was damaged, and has been set aside`);
      this.changed.send();
    }
    this.opened.send();
    this.#copied = new WeakSet();
    this.#areRecordsNews = true;
    this.#writing = Promise.resolve();
    const observer = new Observer(sources, access, clock, lists);
    this.#queue = [
      {
        at: clock.now(),
        sources: this.watched(),
        unwrittenSince: this.#failure?.since ?? this.#writtenAt,
        ...observer.everything(),
      },
    ];
    return [
      sources.fleet.changes.listen((changes) => {
        const batch = observer.observe(changes);
        if (batch.seen?.length || batch.scopes?.length)
          this.#queue.push({ at: clock.now(), ...batch });
      }),
    ];
  }

  /** A failure stays, until the file is opened again. */
  #write(): Promise<void> {
    return (this.#writing = this.#writing.then(async () => {
      const events = this.#newEvents();
      const at = this.#parts.clock.now();
      if (events.length > 0) this.#queue.push({ at, events });
      if (this.#queue.length === 0) return;
      const batches = this.#queue.splice(0);
      await this.#file.store.write(batches, at);
      // Any time after the last heartbeat would otherwise read as if the server had been stopped.
      this.#writtenAt = batches.findLast(({ sources }) => sources)?.at ?? this.#writtenAt;
    }));
  }

  /** Not before the fleet is there, since it names the pools and says who may see them. */
  #newEvents(): NewEvent[] {
    const { sources, records, rolls } = this.#parts;
    if (!this.#areRecordsNews || !records || !sources.isSettled()) return [];
    this.#areRecordsNews = false;
    sources.fleet.flush();
    this.#audiences.forget();
    const isNew = (one: object): boolean =>
      !this.#copied.has(one) && Boolean(this.#copied.add(one));
    return [
      ...rolls
        .recorded()
        .filter(isNew)
        .flatMap((roll) => rollEvents(roll, this.#audiences)),
      ...records
        .all(ACTIVITY)
        .filter(isNew)
        .flatMap((edit) => editEvents(edit, sources, this.#audiences)),
    ];
  }

  #say(message: string | undefined): void {
    if (message === this.#failure?.message) return;
    const since = this.#failure?.since ?? this.#writtenAt ?? this.#parts.clock.now();
    this.#failure = message ? { message, since } : null;
    this.changed.send();
  }
}
