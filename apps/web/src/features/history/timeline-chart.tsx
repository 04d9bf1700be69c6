import { plural } from '@rollcall/model/words';
import { useParentSize } from '@visx/responsive';
import { type KeyboardEvent, memo, type ReactNode, useMemo, useState } from 'react';
import { utcMinute } from '../../shared/format/time.ts';
import { count, imageVersion } from '../../shared/format/words.ts';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { Square } from '../../shared/ui/square.tsx';
import { COUNTS_HEIGHT, CountsChart } from './counts-chart.tsx';
import { Lane, LANE_PITCH, NEWEST_IMAGE, OLDER_IMAGE } from './lives-chart.tsx';
import { Marks, MARKS_HEIGHT } from './marks.tsx';
import { Gaps, TickLabels, type TimeAxis, timeAxis } from './time-axis.tsx';
import { imagesOf, type Readout, readoutAt, stopsOf } from './timeline.ts';
import type { MarkedTimeline } from './use-timeline.ts';

const TICKS_HEIGHT = 26;
const MOST_NAMED = 4;

function LivesHeading({
  timeline: { lives, instances, gaps },
  images,
}: {
  timeline: MarkedTimeline;
  images: string[];
}): ReactNode {
  const here = lives.filter(({ isGone }) => !isGone).length;
  const swatch = (label: string, fill: string): ReactNode => (
    <span className="flex items-center gap-1.5">
      <svg width={12} height={8} aria-hidden>
        <rect width={12} height={8} rx={2} className={fill} />
      </svg>
      {label}
    </span>
  );
  const [newest, older, ...oldest] = images.toReversed().map(imageVersion);
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1 border-y bg-band px-3 py-1.5 text-muted">
      <span className="mr-auto">
        <strong className="mr-2 text-body font-semibold text-ink">Node lives</strong>
        {instances > lives.length
          ? `${count(lives.length)} of ${plural(instances, 'node')}, the eventful ones first`
          : `${plural(instances, 'node')}, ${count(here)} still there at the end`}
      </span>
      {older && swatch(oldest.length > 0 ? 'Older images' : `Image ${older}`, OLDER_IMAGE)}
      {newest && swatch(`Image ${newest}`, NEWEST_IMAGE)}
      <span className="flex items-center gap-1.5">
        <Square look="degraded" size={14} /> Degraded
      </span>
      <span className="flex items-center gap-1.5">
        <Square look="failed" size={14} /> Not Ready
      </span>
      {gaps.length > 0 && (
        <span className="flex items-center gap-1.5">
          <span className="size-3.5 bg-[repeating-linear-gradient(-45deg,var(--color-edge)_0_1px,transparent_0_4px)]" />
          Not recorded
        </span>
      )}
    </div>
  );
}

/** It stands still while the crosshair moves. */
const Charts = memo(function Charts({
  timeline,
  axis,
}: {
  timeline: MarkedTimeline;
  axis: TimeAxis;
}): ReactNode {
  const { counts, lives, gaps } = timeline;
  const images = imagesOf(lives);
  const hasCounts = counts.length > 0 || lives.length === 0;
  const bottom = MARKS_HEIGHT + (hasCounts ? COUNTS_HEIGHT : 0);
  const lanesHeight = lives.length * LANE_PITCH + 12;
  return (
    <>
      <svg width="100%" height={bottom + TICKS_HEIGHT} aria-hidden>
        <Marks {...{ timeline, axis, bottom }} />
        {hasCounts && (
          <g transform={`translate(0 ${MARKS_HEIGHT})`}>
            <CountsChart {...{ timeline, axis }} />
            <Gaps {...{ gaps, axis }} height={COUNTS_HEIGHT} isLabelled />
          </g>
        )}
        <TickLabels axis={axis} y={bottom + 17} />
      </svg>
      {lives.length > 0 && (
        <>
          <LivesHeading {...{ timeline, images }} />
          <svg width="100%" height={lanesHeight} aria-hidden>
            {axis.ticks.map((tick) => (
              <path
                key={tick.getTime()}
                d={`M${axis.x(tick)} 0v${lanesHeight}`}
                className="stroke-raised"
              />
            ))}
            <Gaps {...{ gaps, axis }} height={lanesHeight} />
            {lives.map((life, place) => (
              <g key={life.id} transform={`translate(0 ${9 + place * LANE_PITCH})`}>
                <Lane {...{ life, gaps, axis }} newestImage={images.at(-1)} />
              </g>
            ))}
          </svg>
        </>
      )}
    </>
  );
});

function Crosshair({
  at,
  readout,
  axis,
}: {
  at: number;
  readout: Readout;
  axis: TimeAxis;
}): ReactNode {
  const left = axis.x(at);
  const side = left > (axis.left + axis.right) / 2 ? 'right-2' : 'left-2';
  return (
    <div className="pointer-events-none absolute inset-y-0 border-l border-muted" style={{ left }}>
      <div
        className={`absolute top-9 ${side} w-max rounded-md border border-edge bg-surface px-2.5 py-1.5 shadow-lg`}
      >
        <p className="flex justify-between gap-6">
          <strong className="font-semibold">{utcMinute(at)}</strong> {readout.headline}
        </p>
        {readout.unwell.slice(0, MOST_NAMED).map(({ name, health, label }) => (
          <p key={name} className="mt-1 flex items-center gap-1.5">
            <HealthIcon health={health} size={13} label={null} />
            <span className="code mr-auto pr-4">…{name.slice(-15)}</span> {label}
          </p>
        ))}
        {readout.unwell.length > MOST_NAMED && (
          <p className="mt-1 text-muted">and {readout.unwell.length - MOST_NAMED} more</p>
        )}
      </div>
    </div>
  );
}

export default function TimelineChart({ timeline }: { timeline: MarkedTimeline }): ReactNode {
  const { parentRef, width } = useParentSize({ debounceTime: 0 });
  const axis = useMemo(() => timeAxis(timeline, width), [timeline, width]);
  const [pointed, point] = useState<number | null>(null);
  const [from, to] = [Date.parse(timeline.from), Date.parse(timeline.to)];
  const at = pointed ?? to;
  const readout = readoutAt(timeline, at);
  const step = (event: KeyboardEvent): void => {
    const stops = stopsOf(timeline);
    const next = {
      ArrowLeft: stops.findLast((stop) => stop < at) ?? at,
      ArrowRight: stops.find((stop) => stop > at) ?? at,
      Home: stops[0],
      End: stops.at(-1),
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    point(next);
  };
  const unwell = readout.unwell.map(({ name, label }) => `${name}: ${label}`);
  return (
    <div
      ref={parentRef}
      // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- an input cannot hold the charts
      role="slider"
      tabIndex={0}
      aria-label="Time in the chart"
      aria-valuemin={from}
      aria-valuemax={to}
      aria-valuenow={at}
      aria-valuetext={[`${utcMinute(at)} UTC`, readout.headline, ...unwell].join('. ')}
      onKeyDown={step}
      onBlur={() => point(null)}
      onPointerLeave={() => point(null)}
      onPointerMove={({ clientX, currentTarget }) =>
        point(axis.timeAt(clientX - currentTarget.getBoundingClientRect().left))
      }
      className="panel min-h-20 text-caption"
    >
      {width > 0 && <Charts {...{ timeline, axis }} />}
      {pointed !== null && <Crosshair {...{ at, readout, axis }} />}
    </div>
  );
}
