import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { read } from '../support/kube.ts';
import { Rolls } from '../support/pool-rolls.ts';
import { startRollcall } from '../support/rollcall.ts';

// A roll saves its change, and then records that it has. The server can stop between the two.

const GENERAL = { namespace: 'platform', name: 'dev-weu-platform-general' };

let sandbox, rollcall, api;

beforeAll(async () => {
  sandbox = await startSandbox({ clusters: 1, stepMs: 50 });
  sandbox.faults.enable('never-ready', GENERAL);
  rollcall = await startRollcall({ kubeconfig: sandbox.kubeconfigPath });
  api = rollcall.api;
  await vi.waitUntil(() => rollcall.services.unreadiness() === null, { timeout: 45_000 });
});
afterAll(async () => {
  await rollcall?.close();
  await sandbox?.stop();
});

const deployment = async () =>
  read(sandbox.client, await api.object('MachineDeployment', GENERAL.name));
const stateOf = ({ id }) => expect.poll(() => api.get(`/rolls/${id}`));

/** Starts a roll that waits, just before or just after its change is saved, for its next command. */
async function startInterrupted(value, moment) {
  const { records } = rollcall.services;
  const update = records.update.bind(records);
  const interrupted = Promise.withResolvers();
  const commanded = Promise.withResolvers();
  function interrupt() {
    records.update = update;
    interrupted.resolve();
    return commanded.promise;
  }
  records.update = async (type, id, change) => {
    if (moment === 'after' && type.name === 'roll-pool') {
      await interrupt();
      throw new Error('The connection was lost.');
    }
    const stored = await update(type, id, change);
    if (moment === 'before' && stored.pools?.[0].turn.startedAt) await interrupt();
    return stored;
  };
  const pool = await api.pool(GENERAL.name);
  const roll = await new Rolls(() => api).start(pool.id, { change: { field: 'image', value } });
  await interrupted.promise;
  return {
    id: roll.id,
    async command(name) {
      await api.send('POST', `/rolls/${roll.id}/${name}`, {});
      commanded.resolve();
    },
  };
}

test('a cancel before the change is saved says that nothing was changed', async () => {
  const before = (await deployment()).spec;
  const roll = await startInterrupted('2026.12.1', 'before');
  await roll.command('cancel');
  await stateOf(roll).toMatchObject({
    state: 'cancelled',
    pools: [{ message: `The change was not saved on ${GENERAL.name}.` }],
  });
  expect((await deployment()).spec).toEqual(before);
});

test('a pause stops the controller that a saved but unrecorded change has set rolling', async () => {
  const roll = await startInterrupted('2026.12.1', 'after');
  await roll.command('pause');
  await stateOf(roll).toMatchObject({ state: 'paused' });
  expect((await deployment()).spec.paused).toBe(true);
  expect((await api.get(`/rolls/${roll.id}`)).events.map(({ message }) => message)).toContain(
    `${GENERAL.name}: Set the image version to 2026.12.1`,
  );
});
