import type { RollMethod } from './roll.ts';
import { plural } from '@rollcall/model/words';

/** For a change that makes the pool's controller replace every instance by itself. */
export function watchOnly(controller: string): RollMethod {
  return ({ originals }) => ({
    plan: () => ({
      batch: null,
      lowestCapacity: null,
      highestCapacity: null,
      steps: [
        `${controller} replaces ${plural(originals.length, 'node')}. Rollcall removes none.`,
        'Finish when every old node is gone and every replacement is Ready.',
      ],
      runsToEnd: true,
      pause: 'Pausing cannot stop this pool once the change is saved. No further pool begins.',
      cancel: 'Cancelling neither stops nor undoes the change.',
      checks: [],
    }),
    next: () => ({ action: 'wait', underWay: true }),
    leftByCancel: () => `${controller} goes on replacing the remaining nodes.`,
  });
}
