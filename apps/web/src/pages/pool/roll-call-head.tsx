import type { Instance, Witness } from '@rollcall/model';
import { Clock } from 'lucide-react';
import { type ReactNode } from 'react';
import { StreamAge } from '../../features/sources/connection-status.tsx';
import { count } from '../../shared/format/words.ts';
import { Age } from '../../shared/ui/age.tsx';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { widthFor } from '../../shared/ui/table.tsx';
import { countPresent, type Side, SIDE_EDGE } from './sides.ts';

const STATES: Record<Witness['state'], string | null> = {
  live: null,
  stale: 'Stale',
  unread: 'Not read',
  'not-connected': 'Not connected',
  'not-applicable': null,
};

const LEAST_NAME_WIDTH = 290;
/** Its heading needs this much, however short its cells are. */
const LEAST_SIDE_WIDTH = 182;
const MOST_FIELD_WIDTH = 200;

/** Of each field's column, from what it holds. The name takes the rest. */
export function widthsOf(sides: Side[], instances: Instance[]): number[] {
  return sides.flatMap(({ fields }) =>
    fields.map(({ title, read }) => {
      const texts = instances.map(read).flatMap(({ text, note }) => [text, note]);
      const fitted = widthFor([title, ...texts], MOST_FIELD_WIDTH);
      return Math.max(fitted, LEAST_SIDE_WIDTH / fields.length);
    }),
  );
}

/** The table sets `--room`, by which its fields grow on a wider screen. */
function grown(width: number): string {
  return `calc(${width}px * var(--room))`;
}

export function leastWidthOf(widths: number[]): string {
  return `calc(${LEAST_NAME_WIDTH}px + ${grown(widths.reduce((sum, width) => sum + width, 0))})`;
}

function Freshness({ witness: { state, asOf } }: { witness: Witness }): ReactNode {
  const watched = !asOf && (state === 'live' || state === 'stale');
  return (
    <span className="ml-auto flex items-center gap-1 font-normal">
      {state === 'live' ? (
        <Clock size={13} />
      ) : (
        <HealthIcon health="unknown" size={13} label={null} />
      )}
      {STATES[state]} {asOf && <Age since={asOf} ago />} {watched && <StreamAge />}
    </span>
  );
}

export function RollCallHead({
  sides,
  instances,
  widths,
  selectable,
}: {
  sides: Side[];
  instances: Instance[];
  widths: number[];
  selectable: boolean;
}): ReactNode {
  return (
    <>
      <colgroup>
        <col />
        {widths.map((width, place) => (
          <col key={place} style={{ width: grown(width) }} />
        ))}
      </colgroup>
      <thead className="max-sm:block">
        <tr className="bg-band sm:border-b">
          <th
            scope="col"
            rowSpan={2}
            data-stacked="hidden"
            className={`pb-1.5 align-bottom ${selectable ? 'pl-15.5' : 'pl-9.5'}`}
          >
            State and name
          </th>
          {sides.map((side) => (
            <th
              key={side.key}
              scope="colgroup"
              colSpan={side.fields.length}
              className="border-l px-3 py-2 align-top"
            >
              <span className="flex flex-wrap items-center gap-x-1.5">
                <span className="text-section font-semibold text-ink">{side.witness.title}</span>{' '}
                {count(countPresent(side, instances))} <Freshness witness={side.witness} />
              </span>
              <span
                className={`block font-normal wrap-anywhere whitespace-normal ${side.witness.message ? '' : 'max-sm:hidden'}`}
              >
                {side.witness.message ?? side.witness.caption}
              </span>
            </th>
          ))}
        </tr>
        <tr data-stacked="hidden">
          {sides.flatMap(({ key, fields }) =>
            fields.map(({ title }, place) => (
              <th key={`${key} ${title}`} scope="col" className={place === 0 ? SIDE_EDGE : ''}>
                {title}
              </th>
            )),
          )}
        </tr>
      </thead>
    </>
  );
}
