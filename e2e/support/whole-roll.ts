import type { ChangeEvent, Finding, Instance, Pool, Roll, RollPlan } from '@rollcall/model';
import { expect, onTestFinished } from 'vitest';
import { openStream } from './event-stream.ts';
import { Rolls } from './pool-rolls.ts';
import type { RealPool } from './real-pool.ts';
import type { Rollcall } from './rollcall.ts';

/** A finished roll, and what a viewer of its pool was sent meanwhile. */
export interface WholeRoll {
  roll: Roll;
  plan: RollPlan;
  /** Instances that came and went, and so were neither an original nor a replacement. */
  strays: string[];
  lowestReady: number;
  findings: Finding[];
}

/**
 * Rolls a pool, and asserts that it ends at its old size with no original. In a real pool, a budget
 * holds the first drain until it is lifted, and every pod must leave by eviction.
 */
export async function rollWhole(
  { api, url, services }: Rollcall,
  name: string,
  real?: RealPool,
): Promise<WholeRoll> {
  const rolls = new Rolls(() => api);
  const { id, desired } = await api.pool(name);
  const members = (): string[] =>
    services.sources.fleet.pool(id)?.draft.members.map((member) => member.name) ?? [];
  await expect.poll(() => api.pool(name)).toMatchObject({ ready: desired });
  const originals = members();
  const stream = await openStream(url, `fleet,pool:${id}`);
  onTestFinished(() => stream.close());

  await real?.block();
  const started = await rolls.start(id);
  if (real) {
    await real.expectHeld();
    expect(members()).toEqual(expect.arrayContaining(originals));
    real.lift();
  }
  const roll = await rolls.reaches(started, 'succeeded');
  await real?.expectEvicted();

  const replacements = members();
  expect(roll).toMatchObject({ total: desired, replaced: desired });
  expect(replacements.map((one) => originals.includes(one))).toEqual(originals.map(() => false));
  await expect.poll(() => api.pool(name)).toMatchObject({ desired, ready: desired });
  await expect
    .poll(() => stream.topics.fleet?.rolls?.find((one) => one.id === roll.id))
    .toMatchObject({ state: 'succeeded' });

  const sent = <Row>(collection: string): Row[] =>
    stream.events.flatMap(
      ({ data }) => (data as Partial<ChangeEvent>).rows?.[collection] ?? [],
    ) as Row[];
  const seen = new Set(sent<Instance>('instances').map((instance) => instance.name));
  expect([...seen]).toEqual(expect.arrayContaining([...originals, ...replacements]));
  const readies = sent<Pool>('pools').flatMap((row) => (row.id === id ? (row.ready ?? 0) : []));
  return {
    roll,
    plan: started.plan,
    strays: [...seen.difference(new Set([...originals, ...replacements]))],
    lowestReady: Math.min(...readies),
    findings: sent<Finding>('findings').filter(({ poolId }) => poolId === id),
  };
}
