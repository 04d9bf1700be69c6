import type { OceanState, RollInstance } from '@rollcall/model';
import type { Memo, OwnProgress, RollOrder } from '../../core/roll.ts';
import { readinessOf } from '../members.ts';
import { isOpen, listIn, nameOf } from './task.ts';

/**
 * Ocean sizes the replacements to the pods, so there may be more or fewer of them than originals.
 * The only count that it promises is the group's `minimum`.
 */
export function progressIn(
  { nodes, rolls }: OceanState,
  { groupId, minimum }: { groupId: string; minimum: number },
  order: RollOrder,
  memo: Memo,
): OwnProgress {
  const originals = order.originals.map(nameOf);
  const listed = new Set(nodes.map(nameOf));
  const leaving = new Set(
    rolls
      .filter(isOpen)
      .flatMap((roll) => roll.nodes.filter(({ status }) => status === 'IN_PROGRESS'))
      .map(nameOf),
  );
  const old = originals.map((name): RollInstance => {
    if (!listed.has(name)) return { name, stage: 'gone' };
    return { name, stage: leaving.has(name) ? 'draining' : 'old' };
  });
  const own = nodes.filter((node) => node.groupId === groupId);
  const earlier = new Set([...originals, ...listIn(memo.kept)]);
  const hasBegun = order.isWhole || memo.kept !== undefined;
  const fresh = own
    .filter(({ name }) => hasBegun && !earlier.has(name))
    .map((node): RollInstance => ({
      name: node.name,
      stage: readinessOf(node) ? 'new' : 'replacing',
    }));
  const gone = old.filter(({ stage }) => stage === 'gone').length;
  const ready = fresh.filter(({ stage }) => stage === 'new').length;
  const isComplete = gone === old.length && ready === fresh.length && own.length >= minimum;
  return {
    instances: [...old, ...fresh],
    replaced: isComplete ? gone : Math.min(gone, ready),
    isComplete,
  };
}
