import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { minutesAgo } from '../../testing/fleet-of.ts';
import { leftBehind, nextStep } from './steps.ts';

const MARK = 'cluster.x-k8s.io/delete-machine';

/** CAPZ at its worst: it counts a draining node as ready, and chooses who leaves at random on every pass. */
class Model {
  constructor(size, surges = true) {
    Object.assign(this, {
      size,
      replicas: size,
      surges,
      annotations: {},
      nextId: size,
      memo: {},
      chosenByCapz: 0,
      ended: null,
    });
    this.machines = Array.from({ length: size }, (_, id) => ({ id, ready: true }));
    this.originals = new Set(this.machines.map(({ id }) => id));
  }

  serving() {
    return this.machines.filter(({ ready, deleting }) => ready && !deleting).length;
  }

  reconcile(choice) {
    if (this.machines.length < this.replicas) this.machines.push({ id: this.nextId++ });
    const marked = this.machines.filter((machine) => machine.marked);
    for (const machine of marked) machine.deleting = true;
    const ready = this.machines.filter((machine) => machine.ready);
    if (marked.length > 0 || ready.length <= this.replicas) return;
    ready[choice % ready.length].deleting = true;
    this.chosenByCapz++;
  }

  join() {
    for (const machine of this.machines) if (!machine.deleting) machine.ready = true;
  }

  finishDeleting() {
    this.machines = this.machines.filter(({ deleting }) => !deleting);
  }

  /** One step. A lost one stands for a crash, a 409 or a 429 before it lands; a lost reply needs nothing. */
  step(wish, isLost) {
    const machines = this.machines.map(({ id, ready, deleting, marked }) => ({
      uid: id,
      createdAt: minutesAgo(100 - id),
      deletingSince: deleting ? minutesAgo(0) : null,
      annotations: marked ? { [MARK]: 'true' } : {},
      status: {
        nodeRef: { name: `node-${id}` },
        conditions: [{ type: 'NodeReady', status: ready ? 'True' : 'False' }],
      },
    }));
    const { surges, originals, annotations, replicas } = this;
    const pool = { name: 'workers', annotations, spec: { replicas } };
    const step = nextStep(
      { pool, machines, originals, surges, cordoned: new Set(), obstacle: null },
      this.memo,
      wish,
    );
    const target = this.machines.find(({ id }) => id === step.target?.uid);
    if (isLost || this.ended) return;
    if (step.action === 'remember') this.memo = step.memo;
    else if (step.action === 'delete') target.deleting = true;
    else if (target) target.marked = true;
    else if (step.action === 'write') {
      this.replicas = step.patch.spec.replicas;
      this.annotations = { ...this.annotations, ...step.patch.metadata.annotations };
    } else if (step.action === 'fail') this.ended = `${step.message} ${leftBehind(this.memo)}`;
    else if (wish === 'cancel' && !step.underWay) this.ended = 'cancelled';
  }
}

const EVENTS = fc.array(
  fc.tuple(
    fc.constantFrom(
      'step',
      'step',
      'step',
      'lost',
      'pause',
      'reconcile',
      'reconcile',
      'join',
      'finish',
    ),
    fc.nat(9),
  ),
  { maxLength: 90, size: 'max' },
);

function play(model, events, wish, floor) {
  const round = ['step', 'step', 'step', 'reconcile', 'step', 'step', 'finish', 'join'];
  const capacities = new Set();
  const act = (event, choice, wanted) => {
    if (event === 'reconcile') model.reconcile(choice);
    else if (event === 'join') model.join();
    else if (event === 'finish') model.finishDeleting();
    else model.step(event === 'pause' ? 'pause' : wanted, event === 'lost');
    capacities.add(model.serving()).add(model.machines.length);
  };
  for (const [event, choice] of events) act(event, choice, 'run');
  for (const event of Array(3 * (model.size + 2))
    .fill(round)
    .flat())
    act(event, 0, wish);
  expect([...capacities].filter((count) => count < floor || count > model.size + 1)).toEqual([]);
}

describe('in any order of steps, crashes, pauses and reconciles', () => {
  const SEEDED = { seed: 7655, numRuns: 100 };
  const sizes = fc.integer({ min: 1, max: 4 });

  test.each([
    ['with a surge', true, 0],
    ['without one', false, 1],
  ])(
    'a roll %s replaces every original, within its capacity, and restores the count',
    async (_name, surges, dip) => {
      await fc.assert(
        fc.property(sizes, EVENTS, (size, events) => {
          const model = new Model(size, surges);
          play(model, events, 'run', size - dip);
          expect(model).toMatchObject({ replicas: size, chosenByCapz: 0, ended: null });
          expect(model.machines.map(({ id, ready }) => id >= size && ready)).toEqual(
            Array(size).fill(true),
          );
        }),
        SEEDED,
      );
    },
  );

  test('a cancel gives the surge back', async () => {
    await fc.assert(
      fc.property(sizes, EVENTS, (size, events) => {
        const model = new Model(size);
        play(model, events, 'cancel', size);
        expect(model).toMatchObject({ replicas: size, chosenByCapz: 0, ended: 'cancelled' });
        expect(model.machines).toHaveLength(size);
      }),
      SEEDED,
    );
  });
});

test('an outside change to the count ends the roll, is left alone, and the surge is owned up to', () => {
  const model = new Model(3);
  for (let step = 0; step < 3; step++) model.step('run');
  model.replicas = 8;
  model.step('run');
  expect([model.replicas, model.ended]).toEqual([
    8,
    expect.stringMatching(/now 8[^]*surge may still be held/),
  ]);
});
