import type { PoolDraft } from '../core/draft.ts';
import type { RollOrder } from '../core/roll.ts';

/** The order to roll a whole pool, or only the members named. */
export function orderOf({ members }: PoolDraft, names?: string[]): RollOrder {
  return {
    rollId: 'r1',
    originals: members
      .filter(({ name }) => names?.includes(name) ?? true)
      .map(({ name, machine }) => ({ name, uid: machine?.uid ?? null, vmId: null })),
    isWhole: names === undefined,
    options: {},
    acknowledged: [],
    allowLegacy: false,
  };
}
