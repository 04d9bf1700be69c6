import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { SIDE } from '../fleet/readable-sides.ts';
import { gapsIn } from './gaps.ts';
import { HistoryStore } from './store.ts';

const MINUTE = 60_000;
const START = Date.parse('2027-01-01T00:00:00Z');
const minute = (count) => START + count * MINUTE;
const AUDIENCE = '[{"sourceId":"s","server":"u","type":"g/Machine","namespace":"a"}]';
const WHOLE = '[{"sourceId":"s","server":"u","type":"g/AzureMachine","namespace":"a"}]';
const SOURCE = { sourceId: 's', server: 'u', name: 'management', state: 'live' };

function row(id, scope, state, more = {}) {
  const names = {
    clusterId: 'c',
    poolId: 'p',
    instanceId: null,
    cluster: 'c',
    pool: 'p',
    instance: null,
  };
  return {
    id,
    scope,
    names,
    state,
    createdAt: null,
    needs: SIDE.machine,
    audience: AUDIENCE,
    wholeAudience: WHOLE,
    ...more,
  };
}
const cluster = () =>
  row('c', '["u","g/Cluster","a"]', { kind: 'cluster', ready: 2, desired: 2, version: '1.33' });
const pool = (state = {}) =>
  row('p', 'c', { kind: 'pool', ready: 2, desired: 2, version: '1.33', ...state });
function node(id, state = {}, more = {}) {
  const one = row(
    id,
    'p',
    { kind: 'instance', health: 'healthy', ready: true, image: 'a', ...state },
    more,
  );
  return { ...one, names: { ...one.names, instanceId: id, instance: id } };
}
const finding = () =>
  row(
    'f',
    'p',
    {
      kind: 'finding',
      code: 'vm-stopped',
      severity: 'critical',
      title: 'VM stopped',
      subject: 'n1',
    },
    { needs: SIDE.machine | SIDE.vm, message: 'n1 is deallocated.' },
  );
const scope = (id, blind = 0, isUnsettled = false) => ({ id, blind, isUnsettled });

function folder() {
  const path = mkdtempSync(join(tmpdir(), 'history-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  return join(path, 'history.sqlite');
}

function open(path, limits = {}) {
  const store = new HistoryStore(path, { days: 30, bytes: 2 ** 30, ...limits });
  const opened = store.open();
  onTestFinished(() => store.close());
  const everything = {
    since: 0,
    until: minute(1e6),
    audiences: [1, 2],
    words: [],
    start: null,
    limit: 1e6,
  };
  return {
    store,
    opened,
    write: (at, batch) =>
      store.write([{ at: minute(at), sources: [SOURCE], ...batch }], minute(at)),
    events: (question = {}) => store.events({ ...everything, ...question }),
    told: (question = {}) =>
      store
        .events({ ...everything, ...question })
        .map(({ type, message }) => `${type}: ${message}`)
        .reverse(),
    states: (question) => store.states({ ...everything, ...question }),
  };
}

test('what is there at the first start did not arrive, and every later change is told', () => {
  const { write, told } = open(folder());
  write(0, { seen: [cluster(), pool(), node('n1'), node('n2', {}, { createdAt: minute(-9) })] });
  write(1, { seen: [node('n1', { ready: false })] });
  write(2, {
    seen: [pool({ desired: 3 }), node('n3', { ready: false }, { createdAt: minute(2) })],
  });
  write(46, { seen: [node('n1', { image: 'b' }), node('n3')], gone: ['n2'], scopes: [scope('p')] });
  expect(told()).toEqual([
    'instance-not-ready: n1 stopped being Ready.',
    'scaled: p went from 2 to 3 nodes desired.',
    'instance-added: n3 appeared.',
    'instance-ready: n1 is Ready again after 45 min.',
    'image-changed: n1 went from a to b.',
    'instance-ready: n3 is Ready.',
    'instance-removed: n2 has gone.',
  ]);
});

test('losing sight of a value and finding it again is no change', () => {
  const { write, told, states } = open(folder());
  write(0, { seen: [cluster(), pool(), node('n1')] });
  write(1, { seen: [pool({ desired: null }), node('n1', { ready: null, image: null })] });
  write(2, { seen: [pool(), node('n1')] });
  expect(told()).toEqual([]);
  expect(states({ instanceId: 'n1' }).lives[0].periods.map(({ ready }) => ready)).toEqual([
    true,
    null,
    true,
  ]);
});

test('a finding closes only while the sides that showed it can be read', () => {
  const { write, told } = open(folder());
  write(0, { seen: [cluster(), pool(), finding()] });
  write(1, { gone: ['f'], scopes: [scope('p', SIDE.vm)] });
  write(2, { seen: [finding()], scopes: [scope('p')] });
  write(3, { gone: ['f'], scopes: [scope('p', SIDE.vm)] });
  expect(told()).toEqual(['finding-opened: n1 is deallocated.']);
  write(9, { scopes: [scope('p', SIDE.node)] });
  expect(told().at(-1)).toBe('finding-closed: n1: cleared after 9 min.');
});

test('a restart repeats nothing, and tells what went meanwhile once that can be known', () => {
  const path = folder();
  const first = open(path);
  first.write(0, { seen: [cluster(), pool(), node('n1'), node('n2'), finding()] });
  first.store.close();

  const { write, told, opened } = open(path);
  expect(opened.lists).toEqual([cluster().scope]);
  write(60, { seen: [cluster(), pool(), node('n1')], scopes: [scope('p', SIDE.vm, true)] });
  expect(told()).toHaveLength(1);
  write(61, { scopes: [scope('p', SIDE.vm)] });
  write(62, { seen: [finding()], scopes: [scope('p')] });
  expect(told()).toEqual(['finding-opened: n1 is deallocated.', 'instance-removed: n2 has gone.']);
});

test('a cluster that went takes all its rows with it', () => {
  const { write, events } = open(folder());
  write(0, { seen: [cluster(), pool(), node('n1')] });
  write(1, { gone: ['c'], scopes: [scope(cluster().scope, 0, true)] });
  expect(events().map(({ type }) => type)).toEqual([
    'cluster-removed',
    'pool-removed',
    'instance-removed',
  ]);
});

test('two servers that share a file tell each change once, and leave no gap', () => {
  const path = folder();
  const [a, b] = [open(path), open(path)];
  const rows = { seen: [cluster(), pool(), node('n1')], scopes: [scope('p'), scope('c')] };
  a.write(0, rows);
  b.write(0.5, rows);
  a.write(1, { seen: [node('n1', { ready: false })] });
  a.write(1.2, { seen: [node('n1')] });
  b.write(1.1, { seen: [node('n1', { ready: false })] });
  b.write(1.3, { seen: [node('n1')] });
  const leaves = { gone: ['n1'], scopes: [scope('p')] };
  a.write(1.4, leaves);
  b.write(1.5, { seen: [node('n1', { health: 'rolling' }, { isUpdate: true })] });
  b.write(1.6, leaves);
  expect(b.events().map(({ type }) => type)).toEqual([
    'instance-removed',
    'instance-ready',
    'instance-not-ready',
  ]);
  expect(gapsIn({ since: minute(0), until: minute(2) }, a.store.watches())).toEqual([]);
});

test('time without a server, or without its source, is a gap', () => {
  const { write, store } = open(folder());
  write(0, {});
  write(1, { sources: [{ ...SOURCE, state: 'lost' }] });
  write(2, {});
  write(30, {});
  const gaps = gapsIn({ since: minute(-5), until: minute(30) }, store.watches());
  expect(gaps.map(({ title, since, until }) => [title, since, until])).toEqual([
    ['No history', minute(-5), minute(0)],
    ['management was not answering', minute(1), minute(2)],
    ['Rollcall was not running', minute(2), minute(30)],
  ]);
});

test('the gap of a source that went silent begins at its last answer', () => {
  const { write, store } = open(folder());
  write(0, {});
  write(1, {});
  for (const at of [1.5, 2])
    write(at, { sources: [{ ...SOURCE, state: 'lost', heardAt: minute(0.5) }] });
  write(2.5, {});
  expect(gapsIn({ since: minute(0), until: minute(3) }, store.watches())).toMatchObject([
    { cause: 'source-lost', since: minute(0.5), until: minute(2.5) },
  ]);
});

test('a node that is being removed is not said to have stopped being Ready', () => {
  const { write, told } = open(folder());
  write(0, { seen: [cluster(), pool(), node('n1')] });
  write(1, { seen: [node('n1', { health: 'rolling', ready: false })] });
  write(2, { seen: [node('n1', { health: 'degraded', ready: false })] });
  write(3, { gone: ['n1'], scopes: [scope('p')] });
  expect(told()).toEqual(['instance-removed: n1 has gone.']);
});

test('a finding lasted from when its cause began, and not from when it was noticed', () => {
  const { write, told } = open(folder());
  write(20, { seen: [cluster(), pool(), { ...finding(), troubleSince: minute(5) }] });
  write(30, { gone: ['f'], scopes: [scope('p')] });
  expect(told().at(-1)).toBe('finding-closed: n1: cleared after 25 min.');
});

test('findings and images are only for those who may list the whole cluster', () => {
  const { write, told, states } = open(folder());
  write(0, { seen: [cluster(), pool(), node('n1'), finding()] });
  write(1, { seen: [node('n1', { ready: false, image: 'b' })] });
  expect(told({ audiences: [1] })).toEqual(['instance-not-ready: n1 stopped being Ready.']);
  expect(states({ poolId: 'p', audiences: [1] })).toMatchObject({
    isPartial: true,
    lives: [{ periods: [{ image: null }, { image: null }] }],
  });
  expect(states({ poolId: 'p', audiences: [] })).toMatchObject({
    subject: null,
    counts: [],
    instances: 0,
  });
});

test('pages neither skip nor repeat the events of one moment', () => {
  const { write, events } = open(folder());
  write(0, { seen: [cluster(), pool()] });
  write(1, { seen: Array.from({ length: 25 }, (_, n) => node(`n${n}`)) });
  const paged = [];
  for (let page = events({ limit: 4 }); page.length > 0 && paged.length < 99;) {
    paged.push(...page);
    page = events({ limit: 4, start: { at: minute(1), id: page.at(-1).id } });
  }
  expect(paged).toHaveLength(25);
  expect(paged).toEqual(events());
});

test('a dense chart keeps its worst moment', () => {
  const { store, states } = open(folder());
  const batches = Array.from({ length: 3000 }, (_, n) => ({
    at: minute(n),
    seen: [pool({ ready: n === 1777 ? 0 : 2 + (n % 2) })],
  }));
  store.write(batches, minute(3000));
  const { counts } = states({ poolId: 'p', since: minute(0), until: minute(3000) });
  expect(counts.length).toBeLessThan(2000);
  expect(counts.filter(({ ready }) => ready === 0)).toHaveLength(1);
});

test('the oldest goes first, by age and by size, and what is still there is not told again', () => {
  const path = folder();
  const { write, events, store } = open(path, { days: 1, bytes: 400_000 });
  write(0, { seen: [cluster(), pool(), finding()] });
  write(1500, { seen: [finding()] });
  expect(events()).toEqual([]);
  for (let step = 1; step <= 40; step++) {
    const nodes = Array.from({ length: 25 }, (_, n) => node(`n${step}-${n}`));
    write(1500 + step, {
      seen: nodes,
      gone: nodes.map(({ id }) => id),
      scopes: [scope('p', 0, true)],
    });
  }
  expect(events()[0].instanceId).toMatch(/^n40-/);
  expect(events().at(-1).instanceId).not.toMatch(/^n1-/);
  const [gap] = gapsIn({ since: minute(1500), until: minute(1540) }, store.watches());
  expect(gap.title).toBe('No history');
  store.close();
  expect(statSync(path).size).toBeLessThanOrEqual(400_000);
});

test('a damaged file is set aside, whether it shows at once or on a read', () => {
  const path = folder();
  writeFileSync(path, 'not a database, but long enough to have a header '.repeat(10));
  const first = open(path);
  expect(first.opened.wasDamaged).toBe(true);
  first.write(0, { seen: [cluster(), pool(), finding()] });
  first.store.close();

  writeFileSync(path, readFileSync(path).fill(0xff, 8192));
  expect(() => first.store.open()).toThrow(/malformed/);
  expect(first.store.open().wasDamaged).toBe(true);
  first.write(1, { seen: [finding()] });
  expect(first.events()).toHaveLength(1);
});

test.each(['spans SET known', 'events SET detail', 'audiences SET places'])(
  'damage that SQLite cannot see is mended too: %s',
  (column) => {
    const path = folder();
    const { write, events, store } = open(path);
    write(0, { seen: [cluster(), pool(), finding()] });
    {
      using other = new DatabaseSync(path);
      other.exec(`UPDATE ${column} = '{"' || key`);
    }
    expect(() => [write(1, { seen: [pool()] }), events(), store.audiences(0)]).toThrow(/JSON/);
    expect(store.open().wasDamaged).toBe(true);
  },
);

test('a file that is deleted or replaced under a server is not written to unseen', () => {
  const path = folder();
  const first = open(path);
  first.write(0, { seen: [cluster(), pool()] });
  rmSync(path);
  expect(() => first.write(1, {})).toThrow(/deleted or replaced/);
  first.store.open();
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix);
  const second = open(path);
  expect(() => first.write(2, {})).toThrow(/deleted or replaced/);
  first.store.open();
  first.write(3, { seen: [finding()] });
  expect(second.events()).toHaveLength(1);
});

test('opening the file writes nothing, so that it can be read on a full disk', () => {
  const path = folder();
  open(path).write(0, { seen: [cluster(), pool(), finding()] });
  const { size } = statSync(`${path}-wal`);
  expect(open(path).events()).toHaveLength(1);
  expect(statSync(`${path}-wal`).size).toBe(size);
});

test('a later format is left as it is', () => {
  const path = folder();
  using later = new DatabaseSync(path);
  later.exec('PRAGMA user_version = 2');
  const before = readFileSync(path);
  expect(() => open(path)).toThrow(/later release.*format 2/);
  expect(readFileSync(path)).toEqual(before);
});

test('a file in format 1 opens whole', () => {
  const path = folder();
  {
    using stored = new DatabaseSync(path);
    stored.exec(
      readFileSync(new URL('../../testing/history-format-1.sql', import.meta.url), 'utf8'),
    );
  }
  const { write, told, states } = open(path);
  write(5, { seen: [cluster(), pool(), node('n1')], scopes: [scope('p')] });
  expect(told()).toEqual([
    'finding-opened: n1 is deallocated.',
    'instance-not-ready: n1 stopped being Ready.',
    'instance-ready: n1 is Ready again after 4 min.',
    'finding-closed: n1: cleared after 5 min.',
  ]);
  expect(states({ poolId: 'p' }).lives[0].periods).toHaveLength(3);
});
