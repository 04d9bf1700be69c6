import type { Estimate, PoolPlan } from '@rollcall/model';
import type { StageRecord } from '../records/record-shapes.ts';
import { byWave } from '../records/waves.ts';
import { nextWindow } from '../records/windows.ts';

/** A new VM takes about five minutes to join, and a drain about as long. */
const BATCH_MINUTES = 10;

type TimedPool = Pick<
  PoolPlan,
  'wave' | 'clusterId' | 'instances' | 'batch' | 'stopsAtWindow' | 'windows'
>;

interface Span {
  from: number;
  to: number;
}

/** A pool too large for its windows must not take the planner as long as it would take itself. */
const MOST_WINDOWS = 50;

function run(pool: TimedPool, stage: StageRecord, earliest: number): Span[] {
  const windows = pool.windows ?? stage.windows;
  let leftMs =
    Math.max(Math.ceil((pool.instances ?? 0) / (pool.batch || 1)), 1) * BATCH_MINUTES * 60_000;
  let window = nextWindow(windows, earliest);
  const spans: Span[] = [];
  while (pool.stopsAtWindow && window.from + leftMs > window.to && spans.length < MOST_WINDOWS) {
    spans.push(window);
    leftMs -= window.to - window.from;
    window = nextWindow(windows, window.to);
  }
  return [...spans, { from: window.from, to: window.from + leftMs }];
}

function joined(spans: Span[]): Span[] {
  const all: Span[] = [];
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const last = all.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else all.push({ from, to });
  }
  return all;
}

function openings({ windows }: StageRecord, { from, to }: Span): Span[] {
  const all: Span[] = [];
  if (windows.length === 0) return all;
  let window = nextWindow(windows, from);
  while (window.from < to && all.length < MOST_WINDOWS) {
    all.push(window);
    window = nextWindow(windows, window.to);
  }
  return all;
}

export function estimate(
  pools: TimedPool[],
  stageOf: (wave: number) => StageRecord,
  now: number,
): Estimate {
  const time = (at: number): string => new Date(at).toISOString();
  const times = ({ from, to }: Span): Record<keyof Span, string> => ({
    from: time(from),
    to: time(to),
  });
  const waves = byWave(pools);
  let opensAt = now;
  const stages = waves.map((members, wave) => {
    const stage = stageOf(wave);
    const earliest = Math.max(opensAt, Date.parse(stage.notBefore ?? '') || 0);
    const slots = Array<number>(stage.concurrency).fill(earliest);
    const clusters = new Map<string, number>();
    // As the runner does, it takes the next pool of another cluster while one is busy.
    const rounds = [...Map.groupBy(members, ({ clusterId }) => clusterId).values()]
      .flatMap((own) => own.map((pool, round) => ({ pool, round })))
      .sort((a, b) => a.round - b.round);
    const runs = rounds.flatMap(({ pool }) => {
      const free = Math.min(...slots);
      const own = run(pool, stage, Math.max(free, clusters.get(pool.clusterId) ?? 0));
      const { to } = own.at(-1) as Span;
      slots[slots.indexOf(free)] = to;
      clusters.set(pool.clusterId, to);
      return own;
    });
    const rolling = joined(runs);
    const [{ from }, { to }] = [rolling[0], rolling.at(-1)] as [Span, Span];
    opensAt = to + (wave < waves.length - 1 ? stage.soakSeconds * 1000 : 0);
    return {
      ...times({ from, to }),
      soakUntil: time(opensAt),
      runs: rolling.map(times),
      windows: openings(stage, { from: now, to }).map(times),
    };
  });
  const basis = [
    `This assumes ${BATCH_MINUTES} minutes for each batch of nodes, which is not measured on your fleet.`,
    'Failures and blocked drains add to it.',
    ...(waves.some((_members, wave) => stageOf(wave).needsApproval)
      ? ['So does a late approval.']
      : []),
  ];
  return { stages, basis };
}
