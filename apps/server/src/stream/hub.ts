import type { Writable } from 'node:stream';
import type { Clock } from '@rollcall/clock';
import { type Collections, HEARTBEAT_MS, type HeartbeatEvent, type Topic } from '@rollcall/model';
import { frame, TopicFeed } from './topic-feed.ts';

export interface Topics {
  rows(topic: Topic): Collections;
  /** Called while a topic has viewers. Returns a function for when it has none. */
  hold(topic: Topic): () => void;
}

interface Channel {
  feed: TopicFeed;
  /** Each viewer, with how many unsent bytes it may pile up. */
  viewers: Map<Writable, number>;
  release: () => void;
}

/** Beyond its first snapshots. A viewer that is this far behind is dropped, and reconnects. */
const BACKLOG_BYTES = 4 * 1024 * 1024;

/** Fans topics out to viewers. See `TopicRows` for what they are promised. */
export class StreamHub {
  readonly #topics: Topics;
  readonly #clock: Clock;
  readonly #channels = new Map<Topic, Channel>();
  readonly #viewers = new Set<Writable>();
  #cancelBeat: () => void = () => {};

  constructor(topics: Topics, clock: Clock) {
    this.#topics = topics;
    this.#clock = clock;
    this.#scheduleBeat();
  }

  /** Sends until the viewer closes. */
  subscribe(topics: readonly Topic[], viewer: Writable): void {
    const channels = topics.map((topic) => this.#channel(topic));
    const snapshots = channels.map(({ feed }) => feed.snapshot());
    const allowance = snapshots.reduce((bytes, snapshot) => bytes + snapshot.length, BACKLOG_BYTES);
    for (const { viewers } of channels) viewers.set(viewer, allowance);
    for (const bytes of [...snapshots, this.#heartbeat()]) viewer.write(bytes);
    this.#viewers.add(viewer);
    viewer.once('close', () => {
      this.#viewers.delete(viewer);
      for (const topic of topics) this.#leave(topic, viewer);
    });
  }

  /** Sends whatever has changed. */
  publish(): void {
    for (const { feed, viewers } of this.#channels.values()) {
      const change = feed.advance();
      if (!change) continue;
      for (const [viewer, allowance] of viewers) {
        if (viewer.writableLength > allowance) viewer.destroy();
        else if (viewer.writable) viewer.write(change);
      }
    }
  }

  close(): void {
    this.#cancelBeat();
    for (const viewer of this.#viewers) viewer.end();
  }

  #channel(topic: Topic): Channel {
    let channel = this.#channels.get(topic);
    if (!channel) {
      const feed = new TopicFeed(topic, () => this.#topics.rows(topic));
      channel = { feed, viewers: new Map(), release: this.#topics.hold(topic) };
      this.#channels.set(topic, channel);
    }
    return channel;
  }

  #leave(topic: Topic, viewer: Writable): void {
    const channel = this.#channels.get(topic);
    channel?.viewers.delete(viewer);
    if (channel?.viewers.size !== 0) return;
    this.#channels.delete(topic);
    channel.release();
  }

  #heartbeat(): Buffer {
    return frame('heartbeat', {
      now: new Date(this.#clock.now()).toISOString(),
    } satisfies HeartbeatEvent);
  }

  #scheduleBeat(): void {
    this.#cancelBeat = this.#clock.after(HEARTBEAT_MS, () => {
      this.publish();
      const beat = this.#heartbeat();
      for (const viewer of this.#viewers) if (viewer.writable) viewer.write(beat);
      this.#scheduleBeat();
    });
  }
}
