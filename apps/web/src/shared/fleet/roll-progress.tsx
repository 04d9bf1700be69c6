import type { RollState } from '@rollcall/model';
import type { ReactNode } from 'react';
import { capitalise } from '../format/words.ts';
import { Bar } from '../ui/bar.tsx';
import { Badge } from '../ui/health.tsx';
import { ROLL_TONES } from './roll-state.ts';

export function RollBadge({ state }: { state: RollState }): ReactNode {
  return <Badge health={ROLL_TONES[state]}>{capitalise(state)}</Badge>;
}

interface Progress {
  state: RollState;
  replaced: number;
  total: number;
}

export function RollProgress({ roll: { state, replaced, total } }: { roll: Progress }): ReactNode {
  return (
    <span className="flex min-w-0 flex-1 items-center gap-2">
      <Bar
        segments={[
          { tone: ROLL_TONES[state], size: replaced },
          { tone: 'remaining', size: total - replaced },
        ]}
      />
      <span className="caption min-w-13 shrink-0 text-right">
        {replaced} of {total}
      </span>
    </span>
  );
}
