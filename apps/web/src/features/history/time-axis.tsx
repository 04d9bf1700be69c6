import type { Gap } from '@rollcall/model';
import { PatternLines } from '@visx/pattern';
import { scaleUtc } from '@visx/scale';
import { type ReactNode, useId } from 'react';
import { utcMinute } from '../../shared/format/time.ts';
import type { Period } from './timeline.ts';

/** The time scale that the stacked charts share. */
export interface TimeAxis {
  left: number;
  right: number;
  isNarrow: boolean;
  ticks: Date[];
  x(time: string | number | Date): number;
  timeAt(x: number): number;
  /** At least `least` wide, without passing the right edge. */
  box(period: Period, least?: number): { x: number; width: number };
}

const NARROW = 640;
const TICK_WIDTH = 110;
const GAP_LABEL_WIDTH = 56;

export function timeAxis({ from, to }: Period, width: number): TimeAxis {
  const isNarrow = width < NARROW;
  const [left, right] = isNarrow ? [72, width - 16] : [140, width - 88];
  const domain = [new Date(from), new Date(to)];
  const scale = scaleUtc({ domain, range: [left, right], clamp: true });
  const x: TimeAxis['x'] = (time) => scale(new Date(time));
  return {
    left,
    right,
    isNarrow,
    ticks: scale.ticks((right - left) / TICK_WIDTH),
    x,
    timeAt: (place) => scale.invert(place).getTime(),
    box(period, least = 0) {
      const size = Math.max(x(period.to) - x(period.from), least);
      return { x: Math.min(x(period.from), right - size), width: size };
    },
  };
}

export function TickLabels({ axis, y }: { axis: TimeAxis; y: number }): ReactNode {
  return axis.ticks.map((tick) => {
    const label = utcMinute(tick.getTime());
    const isMidnight = label.endsWith(' 00:00');
    return (
      <text
        key={tick.getTime()}
        x={axis.x(tick)}
        y={y}
        textAnchor="middle"
        className={isMidnight ? 'fill-ink font-medium' : 'fill-muted'}
      >
        {isMidnight ? label.slice(0, -6) : label.slice(-5)}
      </text>
    );
  });
}

interface GapsProps {
  gaps: Gap[];
  axis: TimeAxis;
  height: number;
  isLabelled?: true;
}

export function Gaps({ gaps, axis, height, isLabelled }: GapsProps): ReactNode {
  const id = useId();
  return (
    <>
      <PatternLines
        id={id}
        width={6}
        height={6}
        orientation={['diagonal']}
        className="stroke-edge"
      />
      {gaps.map((gap) => {
        const box = axis.box(gap, 1);
        return (
          <g key={gap.from + gap.title}>
            <rect {...box} height={height} fill={`url(#${id})`} />
            {isLabelled && box.width >= GAP_LABEL_WIDTH && (
              <foreignObject {...box} height={height}>
                <p className="grid h-full place-items-center overflow-hidden text-center">
                  <span className="rounded-sm bg-surface px-1 wrap-anywhere">{gap.title}</span>
                </p>
              </foreignObject>
            )}
          </g>
        );
      })}
    </>
  );
}
