import type { Instance, RollAction } from '@rollcall/model';
import { ACTION_WORDS } from '@rollcall/model/action-words';
import { nodeNameOf } from '@rollcall/model/running';
import {
  ArrowDownToLine,
  Ban,
  CircleCheck,
  type LucideIcon,
  Play,
  Replace,
  RotateCw,
} from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import { plural } from '../../../shared/format/words.ts';
import { ActionDialog, type Intent } from '../plan/action-dialog.tsx';
import { Remedies } from '../plan/remedies.tsx';
import { intentOf } from './intent.ts';
import { useNodeActions } from './use-node-actions.ts';

const ICONS: Record<RollAction, LucideIcon> = {
  cordon: Ban,
  uncordon: CircleCheck,
  drain: ArrowDownToLine,
  start: Play,
  restart: RotateCw,
  replace: Replace,
};

interface Props {
  instance: Instance;
  /** For a page whose one filled button is another. */
  small?: true;
}

/** A button for each action. One that is refused is dimmed, and opens to say why and what resolves it. */
export function NodeActionButtons({ instance, small }: Props): ReactNode {
  const { data, error, refetch } = useNodeActions(instance);
  const [intent, setIntent] = useState<Intent | null>(null);
  if (!data) {
    if (!error) return <p className="caption">Checking what can be done to it…</p>;
    return (
      <p role="alert" className="caption">
        Could not load its actions. {error.message}{' '}
        <button type="button" className="link" onClick={() => void refetch()}>
          Try again
        </button>
      </p>
    );
  }
  const needless = instance.node.unschedulable ? 'cordon' : 'uncordon';
  const actions = data.removal ? [] : data.actions.filter(({ action }) => action !== needless);
  const emphasis = small ? 'border-accent text-accent' : 'button-filled';
  return (
    <>
      <fieldset
        aria-label={`Actions on ${nodeNameOf(instance)}`}
        className="flex flex-wrap items-center gap-2 empty:hidden"
      >
        {actions.map(({ action, refusal }) => {
          const Icon = ICONS[action];
          const look =
            action === data.recommended?.action
              ? emphasis
              : refusal
                ? 'border-dashed text-muted'
                : '';
          return (
            <Fragment key={action}>
              {action === 'start' && <span className="mx-1 h-5 border-l max-sm:hidden" />}
              <button
                type="button"
                title={refusal ? `Refused. ${refusal.message}` : undefined}
                className={`button ${small ? 'button-small' : ''} ${look}`}
                onClick={() => setIntent(intentOf(action, [instance]))}
              >
                <Icon size={small ? 13 : 14} /> {ACTION_WORDS[action].verb}…
              </button>
            </Fragment>
          );
        })}
      </fieldset>
      {intent && <ActionDialog intent={intent} onClose={() => setIntent(null)} />}
    </>
  );
}

/** What is recommended and why, or how to remove a VM that nothing owns. Nothing, for a sound node. */
export function NodeAdvice({ instance }: Pick<Props, 'instance'>): ReactNode {
  const { data } = useNodeActions(instance);
  const [intent, setIntent] = useState<Intent | null>(null);
  if (data?.removal) return <Remedies remedies={data.removal} />;
  const { recommended, deadInstanceIds: instanceIds = [] } = data ?? {};
  const hasDeadPeers = instanceIds.length > 1 && instanceIds.includes(instance.id);
  const label = `Replace ${plural(instanceIds.length, 'dead node')}`;
  const plan = { poolIds: [instance.poolId], instanceIds };
  return (
    <>
      {recommended && (
        <p>
          <strong className="font-semibold">Recommended:</strong> {recommended.reason}{' '}
          {hasDeadPeers && (
            <button type="button" className="link" onClick={() => setIntent({ label, plan })}>
              Replace the {plural(instanceIds.length, 'dead node')} of its pool…
            </button>
          )}
        </p>
      )}
      {intent && <ActionDialog intent={intent} onClose={() => setIntent(null)} />}
    </>
  );
}
