import type { Instance, RollAction } from '@rollcall/model';
import { ACTION_WORDS } from '@rollcall/model/action-words';
import { nodeNameOf } from '@rollcall/model/running';
import { distinct, plural } from '../../../shared/format/words.ts';
import type { Intent } from '../plan/action-dialog.tsx';

/** For nodes of one pool. */
export function intentOf(action: RollAction, instances: Instance[]): Intent {
  const [first, second] = instances;
  const what = first && !second ? nodeNameOf(first) : plural(instances.length, 'node');
  return {
    label: `${ACTION_WORDS[action].verb} ${what}`,
    plan: { poolIds: [first?.poolId ?? ''], action, instanceIds: instances.map(({ id }) => id) },
    why: distinct(instances.map(({ summary }) => summary)).join(', '),
  };
}
