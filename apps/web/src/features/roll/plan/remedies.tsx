import type { Remedy } from '@rollcall/model';
import { Link, type LinkOptions } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Command } from '../../../shared/ui/command.tsx';

const BUTTON = 'button button-small h-auto min-h-6.5 max-w-full py-0.5 text-left whitespace-normal';

function linkTo({ page, id }: NonNullable<Remedy['link']>): LinkOptions {
  if (page === 'connections') return { to: '/sources' };
  if (!id) return { to: '/rolls' };
  return { to: page === 'roll' ? '/rolls/$id' : '/objects/$id/edit', params: { id } };
}

interface Props {
  remedies: Remedy[];
  /** Plans it, in place of what was refused. */
  onPlan?: ((remedy: Remedy) => void) | undefined;
}

/** The buttons and commands that resolve a refusal. */
export function Remedies({ remedies, onPlan }: Props): ReactNode {
  const control = (remedy: Remedy): ReactNode => {
    const { label, command, link } = remedy;
    if (command) {
      return (
        <>
          <p className="caption mb-0.5">{label}:</p>
          <Command text={command} />
        </>
      );
    }
    return link ? (
      <Link {...linkTo(link)} className={BUTTON}>
        {label}
      </Link>
    ) : (
      <button type="button" className={BUTTON} onClick={() => onPlan?.(remedy)}>
        {/* One with a goal revises the plan in place, and opens nothing. */}
        {remedy.plan?.goal ? label : `${label}…`}
      </button>
    );
  };
  return (
    <div className="mt-1.5 flex flex-wrap gap-1.5 self-stretch empty:hidden">
      {remedies.map((remedy, place) => (
        <div key={place} className={remedy.command ? 'w-full' : 'max-w-full'}>
          {control(remedy)}
        </div>
      ))}
    </div>
  );
}
