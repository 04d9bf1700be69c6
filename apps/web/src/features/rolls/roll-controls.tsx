import type { Roll } from '@rollcall/model';
import { Ban, Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { distinct } from '../../shared/format/words.ts';
import { Confirm } from '../../shared/ui/dialog.tsx';

export type RollAction = 'pause' | 'resume' | 'cancel';

interface Props {
  roll: Roll;
  busy: boolean;
  act: (action: RollAction) => void;
}

export function RollControls({ roll, busy, act }: Props): ReactNode {
  const [confirming, setConfirming] = useState(false);
  const paused = roll.wish === 'pause';
  const Icon = paused ? Play : Pause;
  return (
    <>
      <button
        type="button"
        className="button button-filled"
        disabled={busy}
        onClick={() => act(paused ? 'resume' : 'pause')}
      >
        <Icon size={13} className="fill-current" /> {paused ? 'Resume' : 'Pause'}
      </button>
      <span className="mx-2 h-6 border-l" />
      <button
        type="button"
        className="button button-danger"
        disabled={busy}
        onClick={() => setConfirming(true)}
      >
        <Ban size={14} /> Cancel roll…
      </button>
      {confirming && (
        <Confirm
          title="Cancel this roll?"
          keep="Keep the roll"
          confirm="Cancel the roll"
          onKeep={() => setConfirming(false)}
          onConfirm={() => {
            setConfirming(false);
            act('cancel');
          }}
        >
          <p className="text-ink">Cancelling is final, and does not bring back replaced nodes.</p>
          {distinct(roll.pools.map((pool) => pool.cancel)).map((effect) => (
            <p key={effect}>{effect}</p>
          ))}
        </Confirm>
      )}
    </>
  );
}
