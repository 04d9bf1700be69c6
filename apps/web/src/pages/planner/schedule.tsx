import type { RollPlan } from '@rollcall/model';
import type { CSSProperties, ReactNode } from 'react';
import { utcClock, utcMinute } from '../../shared/format/time.ts';
import { dotted } from '../../shared/format/words.ts';
import { Block } from '../../shared/ui/headings.tsx';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const STEP_HOURS = [0.25, 0.5, 1, 2, 3, 6, 12, 24, 48, 72, 120, 168, 336, 672, 2688];
const MOST_TICKS = 5;
const ROW = 'grid gap-x-3 px-3 sm:grid-cols-[4.5rem_1fr_14.5rem]';
const WINDOW = 'bg-accent/20';
const WEEKDAY = new Intl.DateTimeFormat('en-GB', { timeZone: 'UTC', weekday: 'short' });

const hourOf = (time: string | number): string => utcClock(time).slice(0, 5);
const dayOf = (time: string | number): string => utcMinute(time).replace(/ \S+$/, '');

/** Round times, from the last before `from` to the first after `to`. */
function axisOf(from: number, to: number): { ticks: number[]; stepMs: number } {
  const hours = STEP_HOURS.find((one) => (to - from) / (one * HOUR_MS) <= MOST_TICKS - 1);
  const stepMs = hours ? hours * HOUR_MS : to - from;
  const first = from - (from % Math.min(stepMs, DAY_MS));
  const length = Math.ceil((to - first) / stepMs);
  return { ticks: Array.from({ length }, (_, place) => first + place * stepMs), stepMs };
}

export function Schedule({ plan: { estimate, waves } }: { plan: RollPlan }): ReactNode {
  const [first, last] = [estimate.stages[0], estimate.stages.at(-1)];
  if (!first || !last) return null;
  const { ticks, stepMs } = axisOf(Date.parse(first.from), Date.parse(last.to));
  const share = (ms: number): string => `${(100 * ms) / (stepMs * ticks.length)}%`;
  const span = (from: string, to: string): CSSProperties => ({
    left: share(Date.parse(from) - (ticks[0] ?? 0)),
    width: share(Date.parse(to) - Date.parse(from)),
  });
  const cells = (label?: (tick: number) => string): ReactNode =>
    ticks.map((tick) => (
      <span key={tick} className="min-w-0 flex-1 truncate border-l pl-1 last:border-r">
        {label?.(tick)}
      </span>
    ));
  return (
    <Block
      title="Estimated schedule"
      note={`Ends at about ${utcMinute(last.to)} UTC`}
      aside={
        <span aria-hidden className="caption flex items-center gap-1.5">
          <span className="h-2 w-3 rounded-xs bg-accent" /> Rolling
          <span className="ml-2 h-2 w-3 rounded-xs bg-edge" /> Soak
          {estimate.stages.some(({ windows }) => windows.length > 0) && (
            <>
              <span className={`ml-2 h-3 w-3 ${WINDOW}`} /> Window
            </>
          )}
        </span>
      }
    >
      <div className="panel">
        <div aria-hidden className={`${ROW} caption border-b bg-band leading-6`}>
          <span className="max-sm:hidden">UTC</span>
          <span className="flex min-w-0">
            {cells((tick) =>
              tick % DAY_MS === 0 ? `${WEEKDAY.format(tick)} ${dayOf(tick)}` : hourOf(tick),
            )}
          </span>
        </div>
        <ol>
          {estimate.stages.map(({ from, to, soakUntil, runs, windows }, place) => (
            <li key={place} className={`${ROW} items-center max-sm:py-1`}>
              <span className="truncate font-medium">{waves[place]?.name}</span>
              <span
                aria-hidden
                className="relative flex h-full min-h-5.5 items-stretch overflow-hidden"
              >
                {cells()}
                {windows.map((one) => (
                  <span
                    key={one.from}
                    data-window
                    style={span(one.from, one.to)}
                    className={`absolute inset-y-0 min-w-1 ${WINDOW}`}
                  />
                ))}
                <span
                  style={span(to, soakUntil)}
                  className="absolute inset-y-1.5 rounded-r-xs bg-edge"
                />
                {runs.map((one) => (
                  <span
                    key={one.from}
                    style={span(one.from, one.to)}
                    className="absolute inset-y-1.5 min-w-1 rounded-xs bg-accent"
                  />
                ))}
              </span>
              <span className="caption">
                {dotted(
                  `${utcMinute(from)} to ${dayOf(from) === dayOf(to) ? hourOf(to) : utcMinute(to)}`,
                  waves[place]?.gates?.needsApproval && 'if approved',
                )}
              </span>
            </li>
          ))}
        </ol>
      </div>
      <p className="caption">{estimate.basis.join(' ')}</p>
    </Block>
  );
}
