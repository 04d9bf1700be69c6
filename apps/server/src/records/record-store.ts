import type { Clock } from '@rollcall/clock';
import { type KubeObject, listAndWatch } from '@rollcall/kube';
import type { Logger } from 'pino';
import { ProblemError } from '../problem.ts';
import { Signal } from '../signal.ts';
import { waitForChange } from '../waiting.ts';
import { seal, TYPE_LABEL, unseal } from './seal.ts';
import { SigningKey } from './signing-key.ts';
import { CONFIG_MAPS, type Draft, type StateNamespace } from './state-namespace.ts';

export interface RecordType<Value> {
  name: string;
  /** The format version that this release writes. */
  format: number;
  /** Brings a stored record up to that format. Undefined for a format from a later release. */
  read(stored: Record<string, unknown>): Value | undefined;
  /**
   * Whether it lets the server act as someone. It is then signed together with its ConfigMap's UID,
   * so that a copy which is put back after a deletion is void.
   */
  isMandate?(value: Value): boolean;
  /** Whether it will never change again. It is then immutable, so that no earlier state can be put back. */
  isFinal?(value: Value): boolean;
}

interface Entry {
  configMap: KubeObject;
  /** Undefined when its signature does not hold. */
  stored: Record<string, unknown> | undefined;
}

const MOST_ATTEMPTS = 10;
const MIRROR_WAIT_MS = 2000;

/** Signed records in ConfigMaps, mirrored by a watch. A record whose signature fails does not exist. */
export class RecordStore {
  readonly changed = new Signal();
  readonly key: SigningKey;
  readonly namespace: StateNamespace;
  /** Whether the first list has ended, either way. */
  isSettled = false;
  /** Why the mirror is empty or may be out of date. */
  problem: ProblemError | null = null;
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #closing = new AbortController();
  readonly #entries = new Map<string, Entry>();
  #keyProblem: ProblemError | null = null;
  #loadingKey: Promise<void> | undefined;

  constructor(namespace: StateNamespace, clock: Clock, log: Logger) {
    this.namespace = namespace;
    this.key = new SigningKey(namespace);
    this.#clock = clock;
    this.#log = log;
    const settle = (problem: ProblemError | null): void => {
      this.problem = problem;
      this.isSettled = true;
      this.changed.send();
    };
    void listAndWatch(
      {
        client: namespace.client,
        resource: CONFIG_MAPS,
        namespace: namespace.name,
        labelSelector: TYPE_LABEL,
        clock,
        signal: this.#closing.signal,
      },
      {
        trim: (configMap) => configMap,
        onList: (configMaps) => {
          this.#entries.clear();
          for (const configMap of configMaps) this.#accept(configMap);
          void this.#loadKey().then(() => settle(null));
        },
        onUpsert: (configMap) => {
          if (!this.#accept(configMap).stored) void this.#loadKey();
          this.changed.send();
        },
        onDelete: ({ metadata }) => {
          this.#entries.delete(metadata.name);
          this.changed.send();
        },
        onContact: () => {
          if (this.#keyProblem && this.#entries.size > 0) void this.#loadKey();
          if (this.problem) settle(null);
        },
        onFailure: (error) => settle(namespace.explain(error)),
      },
    );
  }

  /** Throws where an empty answer would be a lie. */
  assertReadable(): void {
    const problem = this.#entries.size > 0 ? this.#keyProblem : this.problem;
    if (problem) throw problem;
  }

  all<Value>(type: RecordType<Value>): Value[] {
    const entries = [...this.#entries.values()].filter(
      ({ configMap }) => configMap.metadata.labels?.[TYPE_LABEL] === type.name,
    );
    return entries.flatMap((entry) => valueOf(type, entry) ?? []);
  }

  /** From the mirror, which can lag a write by a moment. */
  get<Value>(type: RecordType<Value>, id: string): Value | undefined {
    return valueOf(type, this.#entries.get(nameOf(type, id)));
  }

  /** From the API server. */
  async read<Value>(type: RecordType<Value>, id: string): Promise<Value | undefined> {
    return valueOf(type, await this.#fetch(type, id));
  }

  /** False when the id is taken. */
  async create<Value>(type: RecordType<Value>, id: string, value: Value): Promise<boolean> {
    await this.key.ensure();
    if (this.#keyProblem) this.#reopen();
    const created = await this.namespace.create(CONFIG_MAPS, this.#draft(type, id, value));
    if (!type.isMandate?.(value)) {
      if (created) this.#wrote(created);
      return created !== undefined;
    }
    // Its UID is known only now. Whoever took the id may be at this same point.
    const bound =
      created &&
      (await this.namespace.update(CONFIG_MAPS, this.#draft(type, id, value, created.metadata)));
    if (bound) this.#wrote(bound);
    else if (created) throw new ProblemError(409, `The record ${nameOf(type, id)} was altered.`);
    else await this.#mirrored(() => this.get(type, id) !== undefined);
    return bound !== undefined;
  }

  /** Applies `change` to the latest value, again if someone else writes first. */
  async update<Value>(
    type: RecordType<Value>,
    id: string,
    change: (value: Value) => Value,
  ): Promise<Value> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const entry = await this.#fetch(type, id);
      const current = valueOf(type, entry);
      if (!entry || !current)
        throw new ProblemError(404, `The record ${nameOf(type, id)} is gone, or was altered.`);
      const next = change(current);
      if (JSON.stringify(next) === JSON.stringify(current)) return current;
      const draft = this.#draft(type, id, next, entry.configMap.metadata);
      const updated = await this.namespace.update(CONFIG_MAPS, draft);
      if (!updated) continue;
      this.#wrote(updated);
      return next;
    }
    throw new ProblemError(409, `The record ${nameOf(type, id)} keeps changing. Try again.`);
  }

  /** Deletes the record if the condition holds for it as it is now. An unsigned one is given as undefined. */
  async deleteIf<Value>(
    type: RecordType<Value>,
    id: string,
    condition: (value: Value | undefined) => boolean,
  ): Promise<void> {
    const entry = await this.#fetch(type, id);
    if (entry && condition(valueOf(type, entry)))
      await this.namespace.delete(CONFIG_MAPS, entry.configMap);
  }

  /** Resolves once `get` no longer gives it either, even while the watch is failing. */
  async delete(type: RecordType<unknown>, id: string): Promise<void> {
    // By name alone, so that no write to the record can make it miss.
    await this.namespace.delete(CONFIG_MAPS, { metadata: { name: nameOf(type, id) } });
    await this.#mirrored(() => this.get(type, id) === undefined);
    if (this.#entries.delete(nameOf(type, id))) this.changed.send();
  }

  close(): void {
    this.#closing.abort();
  }

  /** Throws for a record that cannot be judged, which must not be taken for absent or forged. */
  async #fetch(type: RecordType<unknown>, id: string): Promise<Entry | undefined> {
    const name = nameOf(type, id);
    const configMap = await this.namespace.get(CONFIG_MAPS, name);
    if (!configMap) return undefined;
    let entry = this.#open(configMap);
    if (!entry.stored) {
      await this.key.load();
      this.#reopen();
      entry = this.#open(configMap);
    }
    if (entry.stored && !type.read(entry.stored))
      throw new ProblemError(409, `The record ${name} is from a later release of Rollcall.`);
    return entry;
  }

  #draft<Value>(
    type: RecordType<Value>,
    id: string,
    value: Value,
    metadata: Draft['metadata'] = { name: nameOf(type, id), labels: { [TYPE_LABEL]: type.name } },
  ): Draft {
    const binding = type.isMandate?.(value) && { boundTo: metadata.uid ?? null };
    const data = seal(this.key.bytes, metadata, { ...value, ...binding, format: type.format });
    return { metadata, data, ...(type.isFinal?.(value) && { immutable: true }) };
  }

  #mirrored(until: () => boolean): Promise<void> {
    const { signal } = this.#closing;
    const changes = [this.changed];
    return waitForChange({ clock: this.#clock, limitMs: MIRROR_WAIT_MS, changes, until, signal });
  }

  #open(configMap: KubeObject): Entry {
    return { configMap, stored: unseal(this.key.bytes, configMap) };
  }

  #wrote(configMap: KubeObject): void {
    this.#accept(configMap);
    this.changed.send();
  }

  #accept(configMap: KubeObject): Entry {
    const known = this.#entries.get(configMap.metadata.name);
    // The watch replays this server's own writes, and must not undo a later one.
    const version = ({ metadata }: KubeObject): number => Number(metadata.resourceVersion);
    if (known && version(known.configMap) > version(configMap)) return known;
    const entry = this.#open(configMap);
    this.#entries.set(configMap.metadata.name, entry);
    return entry;
  }

  #loadKey(): Promise<void> {
    return (this.#loadingKey ??= this.key
      .load()
      .then(
        () => this.#reopen(),
        (error: ProblemError) => void (this.#keyProblem = error),
      )
      .finally(() => (this.#loadingKey = undefined)));
  }

  #reopen(): void {
    const ignored: string[] = [];
    for (const [name, { configMap }] of this.#entries) {
      const entry = this.#open(configMap);
      this.#entries.set(name, entry);
      if (!entry.stored) ignored.push(name);
    }
    this.#keyProblem = ignored.length > 0 && !this.key.isStored ? this.key.missing() : null;
    if (ignored.length > 0)
      this.#log.warn(
        { records: ignored },
        'Records are ignored because their signatures do not hold',
      );
    this.changed.send();
  }
}

function nameOf(type: RecordType<unknown>, id: string): string {
  return `${type.name}-${id}`;
}

function valueOf<Value>(type: RecordType<Value>, entry: Entry | undefined): Value | undefined {
  if (!entry?.stored) return undefined;
  const { boundTo, ...stored } = entry.stored;
  const { metadata } = entry.configMap;
  // A finalizer can hold a deleted ConfigMap for ever, and must not undo a revocation.
  const isVoid =
    boundTo !== undefined && (boundTo !== metadata.uid || metadata.deletionTimestamp !== undefined);
  return isVoid ? undefined : type.read(stored);
}
