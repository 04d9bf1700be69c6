import type { ChangeEvent, HeartbeatEvent, SnapshotEvent, Topic } from '@rollcall/model';
import { HEARTBEAT_MS } from '@rollcall/model/stream-rows';

export const SILENCE_LIMIT_MS = 3 * HEARTBEAT_MS;
/** Proxies and the server end long streams, so one this old is reopened once, unannounced. */
const PROVEN_MS = 60_000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;

export type StreamStatus =
  | { state: 'connecting' | 'live' }
  /** `since` is the server's time when it was last heard, or null if it never was. */
  | { state: 'stale'; since: number | null };

export type Channel = Pick<EventSource, 'addEventListener' | 'close'>;

interface ConnectionOptions {
  open: (topics: Topic[]) => Channel;
  onSnapshot: (event: SnapshotEvent) => void;
  onChange: (event: ChangeEvent) => void;
  onStatus: (status: StreamStatus) => void;
  /** Each attempt that fails. A stream cannot say why. */
  onFailure?: () => void;
}

type Timer = ReturnType<typeof setTimeout>;

/** Keeps one stream open for the topics that views want, and knows whether it can be believed. */
export class Connection {
  status: StreamStatus = { state: 'connecting' };
  /** The server's time when it was last heard. */
  heardAt: number | null = null;

  readonly #options: ConnectionOptions;
  readonly #wishes = new Set<{ topic: Topic }>();
  #channel: Channel | undefined;
  #topics: Topic[] = [];
  #hidden = false;
  #failures = 0;
  #clockOffset = 0;
  #nextAttempt: Timer | undefined;
  #silence: Timer | undefined;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  serverNow(): number {
    return Date.now() + this.#clockOffset;
  }

  want(topic: Topic): () => void {
    const wish = { topic };
    this.#wishes.add(wish);
    this.#reconcileIn(0);
    return () => {
      this.#wishes.delete(wish);
      this.#reconcileIn(0);
    };
  }

  /** A hidden tab gives its connection back, and so turns stale through silence. */
  setHidden(hidden: boolean): void {
    this.#hidden = hidden;
    this.retryNow();
  }

  retryNow(): void {
    this.noticeSleep();
    this.#reconcileIn(0);
  }

  /** Timers stand still while a machine sleeps, but its clock does not. */
  noticeSleep(): void {
    const silentFor = this.serverNow() - (this.heardAt ?? 0);
    if (this.status.state === 'live' && silentFor > SILENCE_LIMIT_MS) this.#lose();
  }

  #reconcileIn(delay: number): void {
    clearTimeout(this.#nextAttempt);
    this.#nextAttempt = setTimeout(() => this.#reconcile(), delay);
  }

  #reconcile(): void {
    const wished = new Set([...this.#wishes].map(({ topic }) => topic));
    const topics = this.#hidden ? [] : [...wished].toSorted();
    if (topics.join() === this.#topics.join()) return;
    this.#close();
    if (topics.length > 0) this.#open(topics);
  }

  #open(topics: Topic[]): void {
    const channel = this.#options.open(topics);
    const awaited = new Set(topics);
    this.#channel = channel;
    this.#topics = topics;
    if (this.status.state !== 'live') this.#expectSound();

    const on = <Data>(name: string, handle: (data: Data) => void): void =>
      channel.addEventListener(name, ({ data }: MessageEvent<string>) => {
        handle(JSON.parse(data) as Data);
        this.#expectSound();
        // Old rows are believed again only once every topic has been replaced.
        if (awaited.size === 0) this.#markLive();
      });
    // A stream that is shared carries other tabs' topics too.
    on<SnapshotEvent>('snapshot', (event) => {
      awaited.delete(event.topic);
      if (topics.includes(event.topic)) this.#options.onSnapshot(event);
    });
    on<ChangeEvent>('change', (event) => {
      if (topics.includes(event.topic)) this.#options.onChange(event);
    });
    on<HeartbeatEvent>('heartbeat', ({ now }) => {
      this.#clockOffset = Date.parse(now) - Date.now();
    });
    const openedAt = Date.now();
    channel.addEventListener('error', () => {
      if (this.status.state !== 'live' || Date.now() - openedAt < PROVEN_MS) return this.#lose();
      this.#close();
      this.#reconcileIn(0);
    });
  }

  #close(): void {
    this.#channel?.close();
    this.#channel = undefined;
    this.#topics = [];
  }

  #expectSound(): void {
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#lose(), SILENCE_LIMIT_MS);
  }

  #markLive(): void {
    this.heardAt = this.serverNow();
    this.#failures = 0;
    this.#setStatus({ state: 'live' });
  }

  #lose(): void {
    this.#close();
    clearTimeout(this.#silence);
    this.#setStatus({ state: 'stale', since: this.heardAt });
    if (!this.#hidden) this.#options.onFailure?.();
    const ceiling = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.#reconcileIn(ceiling * (0.5 + Math.random() / 2));
  }

  #setStatus(status: StreamStatus): void {
    if (status.state === this.status.state) return;
    this.status = status;
    this.#options.onStatus(status);
  }
}
