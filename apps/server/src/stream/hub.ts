import type { Clock } from '@rollcall/clock';
import { HEARTBEAT_MS, type HeartbeatEvent, type Topic } from '@rollcall/model';
import { plural } from '@rollcall/model/words';
import type { Logger } from 'pino';
import { ProblemError } from '../lib/problem.ts';
import { ChangeEncoder } from './change-encoder.ts';
import { Frame } from './frame.ts';
import type { Outlet } from './outlet.ts';
import { type Part, SentRows } from './sent-rows.ts';
import type { Update } from './updates.ts';

/** One topic of one view, for as long as it has viewers. */
export interface TopicReader {
  collections: readonly string[];
  all(): Iterable<Part>;
  /** The parts that an update may have changed. It is asked with each, so saying "none" must be cheap. */
  changed(update: Update): Iterable<Part>;
  /** The parts that time alone can change. It is asked every five seconds. */
  aging?(): Iterable<Part>;
  close?(): void;
}

/** The topics of one view. Viewers who are given the same function share every event. */
export type Topics = (topic: Topic) => TopicReader;

export interface Viewer {
  /** Whose limit it counts against. Null has only the server's. */
  account: string | null;
  topics: readonly Topic[];
  outlet: Outlet;
  /** What it may see now, or null once it is signed out. Asked every five seconds. */
  renew(): Promise<Topics | null>;
}

interface Seat {
  viewer: Viewer;
  view: Topics;
  channels: Channel[];
  cancelRenewal: () => void;
}

interface Channel {
  view: Topics;
  topic: Topic;
  /** Those who have had a snapshot, and those who await one. */
  live: Set<Seat>;
  waiting: Set<Seat>;
  /** From its first snapshot on. */
  open?: { reader: TopicReader; rows: SentRows };
  cancelAging?: () => void;
}

export const STREAMS_PER_USER = 100;
const MOST_STREAMS = 10_000;
const SIGNED_OUT = new Frame('signed-out', '{}');
/** After this much work on snapshots, everything else gets as long again. */
const SLICE_MS = 10;

/**
 * Fans topics out to viewers. See `TopicRows` for what they are promised. Snapshots take turns, and
 * one serves everyone who awaits it, so a crowd costs one for each set of rights and turn.
 */
export class StreamHub {
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #streamsPerUser: number;
  readonly #channels = new Map<Topics, Map<Topic, Channel>>();
  readonly #seats = new Set<Seat>();
  readonly #streamsByAccount = new Map<string | null, number>();
  readonly #snapshotQueue = new Set<Channel>();
  #cancelRest: (() => void) | undefined;
  #cancelBeat: () => void = () => {};

  constructor(clock: Clock, log: Logger, streamsPerUser: number = STREAMS_PER_USER) {
    this.#clock = clock;
    this.#log = log;
    this.#streamsPerUser = streamsPerUser;
    this.#scheduleBeat();
  }

  get viewerCount(): number {
    return this.#seats.size;
  }

  /** Sends until the viewer closes. Throws past a limit. */
  subscribe(viewer: Viewer, view: Topics): void {
    this.#assertRoom(viewer);
    const seat: Seat = { viewer, view, channels: [], cancelRenewal: () => {} };
    this.#seats.add(seat);
    this.#count(viewer, 1);
    viewer.outlet.stream.once('close', () => {
      this.#seats.delete(seat);
      this.#count(viewer, -1);
      seat.cancelRenewal();
      this.#leave(seat);
    });
    this.#scheduleRenewal(seat);
    this.#join(seat);
  }

  /** Sends what the update changed, to those who see it. */
  publish(update: Update): void {
    const encoder = new ChangeEncoder();
    for (const channels of this.#channels.values()) {
      for (const channel of channels.values())
        this.#advance(channel, (reader) => reader.changed(update), encoder);
    }
  }

  close(): void {
    this.#cancelBeat();
    this.#cancelRest?.();
    for (const seat of this.#seats) {
      seat.cancelRenewal();
      this.#leave(seat);
      seat.viewer.outlet.end();
    }
    this.#seats.clear();
  }

  #assertRoom({ account }: Viewer): void {
    const refuse = (detail: string): never => {
      throw new ProblemError(429, detail, { retryAfterSeconds: HEARTBEAT_MS / 1000 });
    };
    if (this.#seats.size >= MOST_STREAMS) refuse(`This server has ${MOST_STREAMS} streams open.`);
    if (account !== null && (this.#streamsByAccount.get(account) ?? 0) >= this.#streamsPerUser)
      refuse(`A user may have ${plural(this.#streamsPerUser, 'stream')} open. Close some tabs.`);
  }

  #count({ account }: Viewer, change: number): void {
    const streams = (this.#streamsByAccount.get(account) ?? 0) + change;
    if (streams > 0) this.#streamsByAccount.set(account, streams);
    else this.#streamsByAccount.delete(account);
  }

  #join(seat: Seat): void {
    const { view, viewer } = seat;
    const channels = this.#channels.get(view) ?? new Map<Topic, Channel>();
    this.#channels.set(view, channels);
    seat.channels = viewer.topics.map((topic) => {
      const channel = channels.get(topic) ?? { view, topic, live: new Set(), waiting: new Set() };
      channels.set(topic, channel);
      channel.waiting.add(seat);
      this.#snapshotQueue.add(channel);
      return channel;
    });
    if (!this.#cancelRest) this.#sendSnapshots();
  }

  #leave(seat: Seat): void {
    for (const channel of seat.channels.splice(0)) {
      const { view, topic, live, waiting } = channel;
      live.delete(seat);
      waiting.delete(seat);
      if (waiting.size === 0) this.#snapshotQueue.delete(channel);
      if (live.size + waiting.size > 0) continue;
      channel.cancelAging?.();
      channel.open?.reader.close?.();
      const channels = this.#channels.get(view);
      channels?.delete(topic);
      if (channels?.size === 0) this.#channels.delete(view);
    }
  }

  #sendSnapshots(): void {
    this.#cancelRest = undefined;
    const startedAt = this.#clock.now();
    for (const channel of this.#snapshotQueue) {
      this.#snapshotQueue.delete(channel);
      try {
        this.#admit(channel);
      } catch (error) {
        this.#abandon(channel, error);
      }
      const elapsed = this.#clock.now() - startedAt;
      if (elapsed < SLICE_MS) continue;
      this.#cancelRest = this.#clock.after(elapsed, () => this.#sendSnapshots());
      return;
    }
  }

  #admit(channel: Channel): void {
    const { topic, live, waiting } = channel;
    const snapshot = (channel.open ?? this.#open(channel)).rows.snapshot();
    const beat = this.#heartbeat();
    for (const seat of waiting) {
      waiting.delete(seat);
      live.add(seat);
      seat.viewer.outlet.sendSnapshot(topic, snapshot);
      if (seat.channels.every((one) => one.live.has(seat))) seat.viewer.outlet.send(beat);
    }
  }

  #open(channel: Channel): NonNullable<Channel['open']> {
    const reader = channel.view(channel.topic);
    const rows = new SentRows(channel.topic, reader.collections, reader.all());
    // Each has a timer of its own, as each viewer has, so that their work does not fall together.
    const age = (): void => {
      channel.cancelAging = this.#clock.after(HEARTBEAT_MS, () => {
        age();
        this.#advance(channel, () => reader.aging?.() ?? [], new ChangeEncoder());
      });
    };
    if (reader.aging) age();
    return (channel.open = { reader, rows });
  }

  #advance(
    channel: Channel,
    read: (reader: TopicReader) => Iterable<Part>,
    encoder: ChangeEncoder,
  ): void {
    const { open, live } = channel;
    try {
      const change = open?.rows.advance(read(open.reader), encoder);
      if (change) for (const { viewer } of live) viewer.outlet.send(change);
    } catch (error) {
      this.#abandon(channel, error);
    }
  }

  /** Its viewers may have missed a change, so they reconnect to a new snapshot. */
  #abandon({ topic, live, waiting }: Channel, error: unknown): void {
    this.#log.error({ err: error, topic }, 'A topic could not be read');
    for (const seat of [...live, ...waiting]) this.#dismiss(seat);
  }

  #dismiss(seat: Seat): void {
    this.#leave(seat);
    seat.viewer.outlet.end();
    seat.cancelRenewal();
    if (this.#seats.has(seat)) this.#scheduleRenewal(seat);
  }

  #scheduleRenewal(seat: Seat): void {
    const { stream } = seat.viewer.outlet;
    seat.cancelRenewal = this.#clock.after(HEARTBEAT_MS, () => {
      // One that has stopped reading never reaches its end, and would keep its place.
      if (stream.writableEnded) stream.destroy();
      // Where its rights cannot be told, it reconnects and is given the reason.
      else this.#renew(seat).catch(() => this.#dismiss(seat));
    });
  }

  async #renew(seat: Seat): Promise<void> {
    const { viewer } = seat;
    const view = await viewer.renew();
    if (!this.#seats.has(seat)) return;
    if (!view) viewer.outlet.send(SIGNED_OUT);
    if (!view || viewer.outlet.stream.writableEnded) return this.#dismiss(seat);
    this.#scheduleRenewal(seat);
    if (view === seat.view) return;
    this.#leave(seat);
    seat.view = view;
    this.#join(seat);
  }

  #heartbeat(): Frame {
    const event: HeartbeatEvent = { now: new Date(this.#clock.now()).toISOString() };
    return new Frame('heartbeat', JSON.stringify(event));
  }

  #scheduleBeat(): void {
    this.#cancelBeat = this.#clock.after(HEARTBEAT_MS, () => {
      const beat = this.#heartbeat();
      for (const { viewer } of this.#seats) viewer.outlet.send(beat);
      this.#scheduleBeat();
    });
  }
}
