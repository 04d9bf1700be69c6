import type { Instance } from '@rollcall/model';
import { nodeNameOf } from '@rollcall/model/running';
import { countByHealth, HEALTHS } from '@rollcall/model/health';
import { type KeyboardEvent, memo, type ReactNode } from 'react';
import { count } from '../../shared/format/words.ts';
import { type UrlState, useUrlState } from '../../shared/state/url-state.ts';
import { useDeferredRows } from '../../shared/state/deferred-rows.ts';
import { Square } from '../../shared/ui/square.tsx';
import { groupByZone, headlineOf, instanceIdOf } from './agreement.ts';

const MOST_LARGE_SQUARES = 120;
const SQUARES_AT_ONCE = 20;

interface SquareProps {
  instance: Instance;
  large: boolean;
  selected: boolean;
  first: boolean;
  update: (change: UrlState) => void;
}

// Tab stops once in each zone, and the arrow keys do the rest.
function moveFocus({ key, currentTarget }: KeyboardEvent<HTMLElement>): void {
  const { previousElementSibling, nextElementSibling } = currentTarget;
  const next = { ArrowLeft: previousElementSibling, ArrowRight: nextElementSibling }[key];
  if (next instanceof HTMLElement) next.focus();
}

const InstanceSquare = memo(function InstanceSquare(props: SquareProps): ReactNode {
  const { instance, large, selected, first, update } = props;
  const label = `${nodeNameOf(instance)}: ${headlineOf(instance)}`;
  return (
    <button
      type="button"
      aria-label={label}
      aria-pressed={selected}
      title={label}
      tabIndex={first ? 0 : -1}
      onKeyDown={moveFocus}
      onClick={() => update({ instance: selected ? undefined : instance.id })}
      className="rounded-sm outline-offset-1 outline-accent hover:outline aria-pressed:outline-2"
    >
      <Square look={instance.health} size={large ? 22 : 16} inCrowd={!large} />
    </button>
  );
});

interface SquaresProps {
  instances: Instance[];
  large: boolean;
  selectedId: string | undefined;
  isRevisit: boolean;
}

function Squares({ instances, large, selectedId, isRevisit }: SquaresProps): ReactNode {
  const [, update] = useUrlState();
  const drawn = useDeferredRows(instances, selectedId || isRevisit ? Infinity : SQUARES_AT_ONCE);
  return drawn.map((instance, place) => (
    <InstanceSquare
      key={instance.id}
      instance={instance}
      large={large}
      selected={instance.id === selectedId}
      first={place === 0}
      update={update}
    />
  ));
}

export function ZoneSquares({
  instances,
  isRevisit,
}: Pick<SquaresProps, 'instances' | 'isRevisit'>): ReactNode {
  const [{ instance: wanted }] = useUrlState();
  const selectedId = instanceIdOf(instances, wanted);
  if (instances.length === 0) return null;
  const counts = countByHealth(instances);
  const large = instances.length <= MOST_LARGE_SQUARES;
  return (
    <section aria-label="Zones" className="panel flex gap-4 bg-band px-4 py-3 max-md:flex-col">
      <div className="grid flex-1 grid-cols-[repeat(auto-fit,minmax(11rem,1fr))] gap-x-4 gap-y-3">
        {groupByZone(instances).map((zone) => (
          <div key={zone.title} className="md:border-r md:pr-4">
            <p className="caption mb-2">
              <span className="mr-1 font-semibold text-ink">{zone.title}</span> {zone.note}
            </p>
            <div
              role="toolbar"
              aria-label={zone.title}
              className={`flex flex-wrap ${large ? 'gap-1.25' : 'gap-0.5'}`}
            >
              <Squares instances={zone.instances} {...{ large, selectedId, isRevisit }} />
            </div>
          </div>
        ))}
      </div>
      <ul className="caption flex flex-wrap gap-x-4 gap-y-0.5 md:w-32 md:flex-col md:justify-center">
        {HEALTHS.toReversed()
          .filter((health) => counts[health] > 0)
          .map((health) => (
            <li key={health} className="flex items-center gap-2">
              <Square look={health} size={13} inCrowd={!large} /> {count(counts[health])} {health}
            </li>
          ))}
      </ul>
    </section>
  );
}
