import type { Cluster } from '@rollcall/model';
import { CALENDARS_AS_OF } from '@rollcall/model/support';
import type { CSSProperties, ReactNode } from 'react';
import { SUPPORT_TONES } from '../../features/fleet/support-label.tsx';
import { utcDay, utcMonth } from '../../shared/format/time.ts';
import { count, plural } from '../../shared/format/words.ts';
import { Block } from '../../shared/ui/headings.tsx';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { type Axis, axisOf, CALENDARS, DAY, type Lane, lanesOf } from './timeline.ts';

const LOOKS = {
  'Standard support': 'bg-accent/50',
  Ended: 'bg-edge',
  'LTS, AKS only': 'border border-accent/60 bg-accent/5',
};

/** A year's number gives way to the day's label within this share of the axis. */
const YEAR_ROOM = 0.24;
/** A date that is closer to the axis's start than this share would cover the one before it. */
const LABEL_ROOM = 0.17;

const percent = (share: number): string => `${share * 100}%`;

function Lines({ axis, day }: { axis: Axis; day: number }): ReactNode {
  return (
    <>
      {axis.years.map((year) => (
        <span
          key={year}
          style={{ left: percent(axis.at(`${year}-01-01`)) }}
          className="absolute inset-y-0 border-l border-raised"
        />
      ))}
      <span
        style={{ left: percent(axis.at(day)) }}
        className="absolute -inset-y-px z-1 border-l border-ink"
      />
    </>
  );
}

function Bars({
  lane: { dates, calendar },
  axis,
  day,
}: {
  lane: Lane;
  axis: Axis;
  day: number;
}): ReactNode {
  if (!dates) {
    return (
      <span className="caption relative z-2 bg-surface">
        {calendar === 'gardener' ? 'The cloud profile sets no end' : 'Not in the table of dates'}
      </span>
    );
  }
  const { released, ends, ltsEnds } = dates;
  const isOver = (lastDay: string): boolean => Date.parse(lastDay) + DAY <= day;
  const span = (from: string, to: string): CSSProperties => ({
    left: percent(axis.at(from)),
    width: percent(axis.at(to) - axis.at(from)),
  });
  const stretch = (
    from: string,
    to: string,
    look: keyof typeof LOOKS,
    isCurrent: boolean,
  ): ReactNode => (
    <>
      <span
        style={span(from, to)}
        className={`absolute bottom-2 h-2.5 min-w-1 rounded-xs ${LOOKS[isOver(to) ? 'Ended' : look]}`}
      />
      <span
        title={`${look} until ${utcDay(to)}`}
        style={{ left: `max(${percent(axis.at(to))}, 2rem)` }}
        className={`absolute top-1 z-2 -translate-x-1/2 bg-surface text-caption whitespace-nowrap ${isCurrent ? 'font-medium' : 'text-muted'}`}
      >
        <span className="sr-only">{look} until </span>
        {utcMonth(to)}
      </span>
    </>
  );
  return (
    <>
      {stretch(released, ends, 'Standard support', !isOver(ends))}
      {ltsEnds &&
        axis.at(ltsEnds) > LABEL_ROOM &&
        stretch(ends, ltsEnds, 'LTS, AKS only', isOver(ends) && !isOver(ltsEnds))}
    </>
  );
}

interface Props {
  clusters: Pick<Cluster, 'support'>[];
  /** When support is judged. */
  day: number;
  isToday: boolean;
  chosen: string | undefined;
  onChoose: (laneId: string | undefined) => void;
}

export function SupportTimeline({ clusters, day, isToday, chosen, onChoose }: Props): ReactNode {
  const lanes = lanesOf(clusters, day);
  const axis = axisOf(lanes, day);
  const ended = clusters.filter(({ support }) => support.state === 'ended').length;
  const unknown = clusters.filter(({ support }) => support.state === 'unknown').length;
  const dayLabel = `${isToday ? 'Today,' : 'As of'} ${utcDay(day)}`;
  return (
    <Block
      title="Kubernetes support"
      note={`${plural(ended, 'cluster')} out of support${unknown > 0 ? `, ${count(unknown)} not known` : ''}`}
    >
      <div className="panel flex-1">
        <table aria-label="Kubernetes support" className="rows h-full table-fixed">
          <thead>
            <tr className="h-7">
              <th scope="col" className="w-29">
                Minor
              </th>
              <th scope="col" className="relative p-0 max-sm:hidden">
                {axis.years
                  .map((year) => ({ year, share: axis.at(`${year}-01-01`) }))
                  .filter(({ share }) => Math.abs(share - axis.at(day)) > YEAR_ROOM)
                  .map(({ year, share }) => (
                    <span
                      key={year}
                      aria-hidden
                      style={{ left: percent(share) }}
                      className="absolute top-1.5 -translate-x-1/2 font-normal"
                    >
                      {year}
                    </span>
                  ))}
                <span
                  style={{ left: percent(axis.at(day)) }}
                  className="absolute top-1 -translate-x-1/2 rounded-sm bg-ink px-1.5 py-0.5 text-surface"
                >
                  {dayLabel}
                </span>
              </th>
              <th scope="col" className="w-18 text-right">
                Clusters
              </th>
              <th scope="col" className="sm:w-49">
                Support
              </th>
            </tr>
          </thead>
          <tbody>
            {lanes.map((lane) => (
              <tr key={lane.id} className="h-11">
                <th scope="row" className="font-semibold">
                  {lane.minor ?? '?'}{' '}
                  <span className="caption font-normal">{CALENDARS[lane.calendar]}</span>
                </th>
                <td className="relative p-0 max-sm:hidden">
                  <Lines {...{ axis, day }} />
                  <Bars {...{ lane, axis, day }} />
                </td>
                <td className="text-right">
                  <button
                    type="button"
                    aria-pressed={lane.id === chosen}
                    aria-label={`List the ${plural(lane.clusters, 'cluster')} on ${CALENDARS[lane.calendar]} ${lane.minor ?? 'with no known version'}`}
                    onClick={() => onChoose(lane.id === chosen ? undefined : lane.id)}
                    className="link h-6 min-w-6 rounded-md px-1 text-right aria-pressed:bg-raised"
                  >
                    {count(lane.clusters)}
                  </button>
                </td>
                <td className="py-1">
                  {lane.remarks.map(({ state, text }) => (
                    <span
                      key={text}
                      data-tone={SUPPORT_TONES[state]}
                      className={`flex items-center gap-1.5 text-caption ${state === 'supported' ? 'text-muted' : 'font-medium text-tone'}`}
                    >
                      <HealthIcon health={SUPPORT_TONES[state]} size={14} label={null} /> {text}
                    </span>
                  ))}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div className="caption flex flex-wrap gap-x-3 gap-y-1">
        <p className="mr-auto">
          <span className="sm:hidden">{dayLabel}. </span>
          AKS’s dates are as published on {utcDay(CALENDARS_AS_OF.aks)}, and upstream’s on{' '}
          {utcDay(CALENDARS_AS_OF.upstream)}.
        </p>
        <p className="flex gap-3 max-sm:hidden">
          {Object.entries(LOOKS).map(([label, look]) => (
            <span key={label} className="flex items-center gap-1.5">
              <span className={`h-2.5 w-3.5 rounded-xs ${look}`} /> {label}
            </span>
          ))}
        </p>
      </div>
    </Block>
  );
}
