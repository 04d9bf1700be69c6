import type { ChangeEvent, Collections, SnapshotEvent, Topic } from '@rollcall/model';
import { Frame } from './frame.ts';

type Rows = Collections[string];

/** The fleet moves the rows that it renews to the end, so this leaves few of its thousands to compare. */
function withoutKept(before: Rows, after: Rows): { left: Rows; rest: Rows } {
  let kept = 0;
  const left: Rows = [];
  for (const row of before) {
    if (row === after[kept]) kept++;
    else left.push(row);
  }
  return { left, rest: after.slice(kept) };
}

/** One topic's rows as its viewers last saw them. Each event is serialised once, however many there are. */
export class TopicFeed {
  readonly #topic: Topic;
  readonly #read: () => Collections;
  #rows: Collections;
  #snapshot: Frame | undefined;

  constructor(topic: Topic, read: () => Collections) {
    this.#topic = topic;
    this.#read = read;
    this.#rows = read();
  }

  snapshot(): Frame {
    return (this.#snapshot ??= new Frame('snapshot', {
      topic: this.#topic,
      rows: this.#rows,
    } satisfies SnapshotEvent));
  }

  /** Reads the rows again. Null when nothing has changed. */
  advance(): Frame | null {
    const next = this.#read();
    const change: ChangeEvent = { topic: this.#topic, rows: {}, removed: {} };
    for (const [name, rows] of Object.entries(next)) {
      const { left, rest } = withoutKept(this.#rows[name] ?? [], rows);
      const before = new Map(left.map((row) => [row.id, row]));
      const changed = rest.filter((row) => {
        const old = before.get(row.id);
        before.delete(row.id);
        return old !== row && JSON.stringify(old) !== JSON.stringify(row);
      });
      if (changed.length > 0) change.rows[name] = changed;
      if (before.size > 0) change.removed[name] = [...before.keys()];
    }
    this.#rows = next;
    if (Object.keys({ ...change.rows, ...change.removed }).length === 0) return null;
    this.#snapshot = undefined;
    return new Frame('change', change);
  }
}
