import type { Timeline } from '@rollcall/model';
import { curveStepAfter } from '@visx/curve';
import { scaleLinear } from '@visx/scale';
import { AreaClosed, LinePath } from '@visx/shape';
import type { ReactNode } from 'react';
import { isShort, outside } from './timeline.ts';
import type { TimeAxis } from './time-axis.tsx';

export const COUNTS_HEIGHT = 150;

type Counts = Timeline['counts'][number];
interface Point {
  at: string;
  value: number | null;
}

/** A null point breaks the line, wherever one period does not follow on from the last. */
function pointsOf(counts: Counts[], field: 'ready' | 'desired'): Point[] {
  return counts.flatMap((period, place) => [
    { at: period.from, value: period[field] },
    { at: period.to, value: period[field] },
    ...(counts[place + 1]?.from === period.to ? [] : [{ at: period.to, value: null }]),
  ]);
}

export function CountsChart({ timeline, axis }: { timeline: Timeline; axis: TimeAxis }): ReactNode {
  const counts = outside(timeline.counts, timeline.gaps);
  const most = Math.max(1, ...counts.flatMap(({ ready, desired }) => [ready ?? 0, desired ?? 0]));
  const y = scaleLinear({ domain: [0, most], range: [COUNTS_HEIGHT - 1, 8], nice: 4 });
  const line = {
    x: ({ at }: Point) => axis.x(at),
    y: ({ value }: Point) => y(value ?? 0),
    defined: ({ value }: Point) => value !== null,
    curve: curveStepAfter,
  };
  const ready = pointsOf(counts, 'ready');
  const last = counts.at(-1)?.to === timeline.to ? counts.at(-1) : undefined;
  const top = Math.min(y(Math.max(last?.desired ?? 0, last?.ready ?? 0)) + 4, COUNTS_HEIGHT - 20);
  return (
    <>
      {!axis.isNarrow && (
        <text x={12} y={12} className="fill-muted">
          Nodes
        </text>
      )}
      {y
        .ticks(4)
        .filter(Number.isInteger)
        .map((tick) => (
          <g key={tick} transform={`translate(0 ${y(tick)})`}>
            <line x1={axis.left} x2={axis.right} className="stroke-raised" />
            <text x={axis.left - 8} dy="0.32em" textAnchor="end" className="fill-muted">
              {tick}
            </text>
          </g>
        ))}
      <AreaClosed data={ready} yScale={y} {...line} className="fill-healthy/8" />
      {counts.filter(isShort).map((period) => (
        <rect
          key={period.from}
          {...axis.box(period, 2)}
          y={y(period.desired ?? 0)}
          height={y(period.ready ?? 0) - y(period.desired ?? 0)}
          className="fill-failed/25"
        />
      ))}
      {counts
        .filter((period) => period.ready === null)
        .map((period) => (
          <rect
            key={period.from}
            {...axis.box(period, 2)}
            y={y(period.desired ?? most)}
            height={y(0) - y(period.desired ?? most)}
            strokeDasharray="2 3"
            className="fill-none stroke-muted"
          />
        ))}
      <LinePath
        data={pointsOf(counts, 'desired')}
        {...line}
        strokeDasharray="4 3"
        className="fill-none stroke-ink"
      />
      <LinePath data={ready} {...line} strokeWidth={2} className="fill-none stroke-healthy" />
      {last && !axis.isNarrow && (
        <text y={top} className="fill-muted">
          {last.desired !== null && <tspan x={axis.right + 8}>{last.desired} desired</tspan>}
          <tspan x={axis.right + 8} dy={16} className={isShort(last) ? 'fill-failed' : ''}>
            {last.ready ?? '?'} ready
          </tspan>
        </text>
      )}
    </>
  );
}
