import type { Topic } from '@rollcall/model';
import type { Channel } from './connection.ts';

/** The server takes no more in one stream. */
const MOST_TOPICS = 8;
const GATHER_MS = 30;
const EVENTS = ['snapshot', 'change', 'heartbeat', 'error'];

/** Of two claims to lead, the later wins. */
interface Term {
  at: number;
  leader: string;
}

type Message = { term: Term } & (
  | { kind: 'lead' | 'resign' }
  /** No topics means that the tab has left. */
  | { kind: 'want'; tab: string; topics: Topic[] }
  | { kind: 'event'; tabs: string[]; name: string; data: unknown }
);

export type Bus = Pick<BroadcastChannel, 'postMessage' | 'onmessage'>;

interface Group {
  tabs: string[];
  topics: Topic[];
}

/** Puts tabs together for as long as their topics fit in one stream. */
function pack(wishes: Map<string, Topic[]>): Group[] {
  const groups: Group[] = [];
  for (const [tab, topics] of wishes) {
    const joined = (group: Group): Topic[] => [...new Set([...group.topics, ...topics])];
    const group = groups.find((one) => joined(one).length <= MOST_TOPICS);
    if (group) Object.assign(group, { tabs: [...group.tabs, tab], topics: joined(group) });
    else groups.push({ tabs: [tab], topics });
  }
  return groups;
}

/**
 * A browser allows six HTTP/1.1 connections to a server, so visible tabs share their streams.
 * Whichever tab opened a channel last reads for all, since it needed fresh snapshots anyway.
 * A leader that dies unannounced is only silence, after which each tab opens a channel again.
 */
export class SharedStream {
  readonly #bus: Bus;
  readonly #connect: (topics: Topic[]) => Channel;
  readonly #id = Math.random().toString(36).slice(2);
  readonly #wishes = new Map<string, Topic[]>();
  #own: { topics: Topic[]; events: EventTarget } | undefined;
  #term: Term = { at: 0, leader: '' };
  #streams: Channel[] = [];
  #pending: ReturnType<typeof setTimeout> | undefined;

  constructor(bus: Bus, connect: (topics: Topic[]) => Channel) {
    this.#bus = bus;
    this.#connect = connect;
    bus.onmessage = ({ data }: MessageEvent<Message>) => this.#hear(data);
  }

  /** A tab has one channel at a time. */
  open(topics: Topic[]): Channel {
    const events = new EventTarget();
    this.#own = { topics, events };
    this.#lead(topics);
    return {
      addEventListener: events.addEventListener.bind(events) as Channel['addEventListener'],
      close: () => this.#leave(),
    };
  }

  #lead(topics: Topic[]): void {
    this.#begin({ at: Math.max(Date.now(), this.#term.at + 1), leader: this.#id });
    this.#wishes.set(this.#id, topics);
    this.#send({ kind: 'lead', term: this.#term });
    this.#read();
  }

  #leave(): void {
    const term = this.#term;
    this.#own = undefined;
    this.#begin(term);
    if (term.leader === this.#id) this.#send({ kind: 'resign', term });
    else this.#send({ kind: 'want', term, tab: this.#id, topics: [] });
  }

  #begin(term: Term): void {
    clearTimeout(this.#pending);
    this.#term = term;
    this.#wishes.clear();
    this.#read();
  }

  #read(): void {
    for (const stream of this.#streams) stream.close();
    this.#streams = pack(this.#wishes).map(({ tabs, topics }) => {
      const stream = this.#connect(topics);
      const relay = ({ type: name, data }: MessageEvent<unknown>): void => {
        // Its tabs do the retrying.
        if (name === 'error') stream.close();
        const message: Message = { kind: 'event', term: this.#term, tabs, name, data };
        if (tabs.some((tab) => tab !== this.#id)) this.#send(message);
        this.#hear(message);
      };
      for (const name of EVENTS) stream.addEventListener(name, relay);
      return stream;
    });
  }

  #hear(message: Message): void {
    const own = this.#own;
    if (!own) return;
    const { term } = message;
    const order = term.at - this.#term.at || term.leader.localeCompare(this.#term.leader);
    if (message.kind === 'lead' && order > 0) {
      this.#begin(term);
      this.#send({ kind: 'want', term, tab: this.#id, topics: own.topics });
    }
    if (order !== 0) return;
    if (message.kind === 'event' && message.tabs.includes(this.#id))
      own.events.dispatchEvent(new MessageEvent(message.name, { data: message.data }));
    // The wait is random, so that one successor is usually heard before another claims.
    if (message.kind === 'resign')
      this.#after(GATHER_MS * (1 + 10 * Math.random()), () => this.#lead(own.topics));
    if (message.kind === 'want' && term.leader === this.#id) {
      if (message.topics.length > 0) this.#wishes.set(message.tab, message.topics);
      else this.#wishes.delete(message.tab);
      this.#after(GATHER_MS, () => this.#read());
    }
  }

  #after(delay: number, action: () => void): void {
    clearTimeout(this.#pending);
    this.#pending = setTimeout(action, delay);
  }

  #send(message: Message): void {
    this.#bus.postMessage(message);
  }
}
