import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { connect as dial, createServer } from 'node:net';
import { setImmediate as turn } from 'node:timers/promises';
import { ManualClock } from '@rollcall/clock/manual';
import { startAzureSimulator, startSpotSimulator } from '@rollcall/sandbox';
import { connectSpot } from '@rollcall/spot';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect, PAGE_DEADLINE_MS, shop, shopCloud, start } from '../support/azure.ts';
import { seededFleet } from '../support/seeded-fleet.ts';

const SPOT_DEADLINE_MS = 20_000;

/** The way to a simulator, through a port that can be closed and opened again. */
async function gateTo(endpoint) {
  const sockets = new Set();
  const server = createServer((near) => {
    const far = dial(Number(new URL(endpoint).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.setNoDelay().on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(close);
  const open = () => once(server.listen(port, '127.0.0.1'), 'listening');
  return { endpoint: `https://127.0.0.1:${port}`, close, open };
}

const fleet = seededFleet(new ManualClock().now());
const { oceanId } = fleet.objects.find(({ kind }) => kind === 'OceanAksVng').spec.forProvider;

const CLOUDS = {
  Azure: {
    deadlineMs: PAGE_DEADLINE_MS,
    simulate: (clock) => startAzureSimulator({ cloud: shopCloud(), clock }),
    async track(options, clock) {
      const { azure, changes } = await connect(options, clock);
      azure.track([shop]);
      const readings = () => {
        const { scaleSets, vms, instances } = azure.read(shop);
        return [scaleSets, vms, ...instances.values()];
      };
      return { client: azure, changes, readings };
    },
  },
  Spot: {
    deadlineMs: SPOT_DEADLINE_MS,
    simulate(clock) {
      const client = { request: async () => ({ body: { items: [] } }) };
      return startSpotSimulator({ client, cloud: fleet.cloud, clock });
    },
    async track(options, clock) {
      const changes = [];
      const onChange = (id) => changes.push(id);
      const spot = await connectSpot(options, { clock, onChange, onSources: () => {} });
      onTestFinished(() => spot.close());
      spot.track([oceanId]);
      return { client: spot, changes, readings: () => [spot.read(oceanId)] };
    },
  },
};

/** Each starts a fault, and gives the way to end it. */
const FAULTS = {
  ECONNREFUSED: ({ gate }) => (gate.close(), gate.open),
  'did not answer': ({ faults }) => ((faults.hang = true), () => (faults.hang = false)),
  '503': ({ faults }) => ((faults.unavailable = true), () => (faults.unavailable = false)),
  '401': async ({ tokenFile }) => {
    const token = await readFile(tokenFile);
    await writeFile(tokenFile, 'revoked');
    return () => writeFile(tokenFile, token);
  },
};

describe.each(Object.keys(CLOUDS))('%s', (name) => {
  async function setUp() {
    const { deadlineMs, simulate, track } = CLOUDS[name];
    const clock = new ManualClock();
    const simulator = await simulate(clock);
    onTestFinished(() => simulator.stop());
    const { caFile, tokenFile, faults } = simulator;
    const gate = await gateTo(simulator.endpoint);
    const tracked = await track({ endpoint: gate.endpoint, caFile, tokenFile }, clock);
    const source = () => tracked.client.sources()[0];
    // A call that has just been sent has its whole deadline waiting on the clock.
    const settle = async () => {
      const unanswered = () =>
        simulator.requests.filter(({ at, status }) => at === clock.now() && !status);
      const sent = () => clock.pendingDelays().filter((delay) => delay === deadlineMs);
      do await turn();
      while (sent().length > (faults.hang ? unanswered().length : 0));
    };
    /** How it looked after each second. */
    const pass = async (seconds) => {
      const looks = [];
      while (looks.length < seconds) {
        await clock.advance(1000);
        await settle();
        const stale = new Set(tracked.readings().map((reading) => reading.stale));
        looks.push(`${source().state} ${[...stale].join()}`);
      }
      return looks;
    };
    await settle();
    return { ...simulator, ...tracked, gate, source, pass };
  }

  test.each(Object.keys(FAULTS))(
    'is lost within 20 seconds, and regained within 5: %s',
    async (words) => {
      const harness = await setUp();
      const { pass, source, readings, changes } = harness;
      const { lastSuccessAt } = source();
      const values = readings().map(({ value }) => value);
      const end = await FAULTS[words](harness);
      changes.length = 0;
      expect((await pass(20)).at(-1)).toBe('stale true');
      expect(source()).toMatchObject({ lastSuccessAt, message: expect.stringContaining(words) });
      expect(readings().map(({ value }) => value)).toEqual(values);
      await pass(1);
      expect(changes.filter((change) => change !== 'sources')).not.toEqual([]);

      // By now ordinary reads have failed and backed off, or are hanging.
      expect(new Set(await pass(170))).toEqual(new Set(['stale true']));
      await end();
      await pass(5);
      expect(new Set(await pass(45))).toEqual(new Set(['live false']));
    },
  );

  test.each(Object.keys(FAULTS))('a blip does not show: %s', async (words) => {
    const harness = await setUp();
    const { pass } = harness;
    // Polls of every kind fall at 300 seconds. One that Spot refuses is no blip, so that meets a check.
    await pass(name === 'Spot' && words === '401' ? 9 : 299);
    const end = await FAULTS[words](harness);
    const during = await pass(4);
    await end();
    expect(new Set([...during, ...(await pass(45))])).toEqual(new Set(['live false']));
  });
});

describe("Azure's checks", () => {
  const CHECK = '?api-version=2022-12-01';

  test.each([
    [1, 6],
    [32, 3],
  ])('with %i replicas, one makes %i a minute, and no other call', async (replicas, count) => {
    const { azure, requests, pass, track, calls } = await start();
    azure.shareAmong(replicas);
    await track(shop);
    await pass(240);
    requests.length = 0;
    await pass(59);
    expect(calls('Microsoft.Compute')).toEqual([]);
    await pass(1);
    expect(calls(CHECK)).toHaveLength(count);
  });

  test('wait for Retry-After', async () => {
    const { faults, pass, track, calls, source } = await start();
    await track(shop);
    faults.throttle = { by: 'resource-manager', retryAfterSeconds: 100 };
    await pass(109);
    expect([calls(CHECK).length, source().state]).toEqual([1, 'stale']);
    faults.throttle = null;
    await pass(1);
    expect([calls(CHECK).length, source().state]).toEqual([2, 'live']);
  });

  test('need no permission, but notice one that is taken away', async () => {
    const { faults, pass, track, source } = await start(shopCloud(), {
      subscriptionListsRefused: true,
    });
    await track(shop);
    await pass(40);
    expect(source().state).toBe('live');
    faults.subscriptionListsRefused = false;
    await pass(10);
    faults.subscriptionListsRefused = true;
    await pass(20);
    expect(source()).toMatchObject({ state: 'stale', message: expect.stringContaining('403') });
    // A list that can still be read shows that only the check is refused.
    await pass(300);
    expect(source().state).toBe('live');
  });
});
