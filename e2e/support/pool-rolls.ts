import type { Roll, RollPlan, RollPlanRequest } from '@rollcall/model';
import { expect } from 'vitest';
import type { Api } from './rollcall.ts';

type Choices = Omit<RollPlanRequest, 'poolIds'>;

/** Rolls of one pool each, through a server that may be restarted meanwhile. */
export class Rolls {
  readonly #api: () => Api;

  constructor(api: () => Api) {
    this.#api = api;
  }

  async plan(poolId: string, choices: Choices = {}): Promise<RollPlan> {
    const request = { poolIds: [poolId], ...choices };
    return (await this.#api().send<RollPlan>('POST', '/rolls/plan', request)).body;
  }

  async refusals(poolId: string, choices: Choices = {}): Promise<string[]> {
    const { checks } = await this.plan(poolId, choices);
    return checks.filter(({ level }) => level === 'refuse').map(({ code }) => code);
  }

  /** Waits until nothing refuses it, and accepts every warning. */
  async start(poolId: string, choices: Choices = {}): Promise<Roll> {
    await expect.poll(() => this.refusals(poolId, choices), { interval: 500 }).toEqual([]);
    const acknowledge = (await this.plan(poolId, choices)).checks.map(({ code }) => code);
    const request = { poolIds: [poolId], reason: 'Kernel patch', acknowledge, ...choices };
    const answer = await this.#api().send<Roll>('POST', '/rolls', request);
    expect(answer).toMatchObject({ status: 201 });
    return answer.body;
  }

  read({ id }: Roll): Promise<Roll> {
    return this.#api().get(`/rolls/${id}`);
  }

  async ask({ id }: Roll, verb: 'pause' | 'resume' | 'cancel'): Promise<void> {
    expect(await this.#api().send('POST', `/rolls/${id}/${verb}`)).toMatchObject({ status: 200 });
  }

  async reaches(roll: Roll, state: Roll['state']): Promise<Roll> {
    const summary = async (): Promise<string> => {
      const now = await this.read(roll);
      return `${now.state}: ${now.message}`;
    };
    await expect.poll(summary, { timeout: 60_000 }).toMatch(new RegExp(`^${state}:`));
    return this.read(roll);
  }
}
