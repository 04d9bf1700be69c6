import { systemClock } from '@rollcall/clock';
import { listAndWatch } from '@rollcall/kube';
import type { Pool } from '@rollcall/model';
import { type Figure, quantile, type Row } from '../figure.ts';
import { CHANGES_A_SECOND, deploymentsOf, type Scaling, scaleSteadily } from '../rig/scaling.ts';
import { until } from '../rig/until.ts';
import { openSink, openViewer } from '../rig/viewer.ts';

// Decoding every viewer's stream here would measure this process instead.
const DECODED_EVERY = 40;

/** When one observer saw each size of each deployment. */
class Sightings {
  readonly #byName = new Map<string, { replicas: number; at: number }[]>();

  note(name: string, replicas: number): void {
    const seen = this.#byName.get(name) ?? [];
    seen.push({ replicas, at: performance.now() });
    this.#byName.set(name, seen);
  }

  /** A stream may skip a state, and then the next one counts. */
  delayOf({ name, replicas, sentAt }: Scaling): number {
    const seen = this.#byName.get(name)?.find((one) => one.at > sentAt && one.replicas >= replicas);
    return (seen?.at ?? NaN) - sentAt;
  }
}

export const latency: Figure = async (rig) => {
  const { fleet, effort } = rig;
  const { url } = await rig.server();
  using open = new DisposableStack();
  const viewers: Sightings[] = [];
  for (let left = effort.latencyViewers - 1; left >= 0; left--) {
    if (left % DECODED_EVERY !== 0) {
      open.use(await openSink(url, ['fleet']));
      continue;
    }
    const sightings = new Sightings();
    viewers.push(sightings);
    const viewer = await openViewer(url, ['fleet'], ({ rows }) => {
      for (const { name, desired } of (rows.pools ?? []) as Pool[])
        sightings.note(name, desired ?? 0);
    });
    open.use(viewer);
  }

  const raw = new Sightings();
  const { signal } = open.adopt(new AbortController(), (one) => one.abort());
  await new Promise((onContact) => {
    void listAndWatch(
      {
        client: fleet.controlPlane.client,
        resource: deploymentsOf(fleet),
        clock: systemClock,
        signal,
      },
      {
        trim: ({ metadata, spec }) => ({ ...metadata, ...(spec as { replicas: number }) }),
        onList: () => {},
        onUpsert: ({ name, replicas }) => raw.note(name, replicas),
        onDelete: () => {},
        onContact: () => onContact(null),
      },
    );
  });

  await scaleSteadily(fleet, effort.minuteSeconds / 12);
  const scalings = await scaleSteadily(fleet, effort.minuteSeconds);
  const delays = (observers: Sightings[]): number[] =>
    observers.flatMap((observer) => scalings.map((scaling) => observer.delayOf(scaling)));
  await until('the last events', () => !delays([raw, ...viewers]).some(Number.isNaN));
  const row = (name: string, share: number, slackMs: number | null): Row => {
    const baseline = quantile(delays([raw]), share);
    return {
      label: `Write to stream event, ${name}, ${effort.latencyViewers} viewers, ${CHANGES_A_SECOND} changes a second`,
      unit: 'ms',
      value: quantile(delays(viewers), share),
      baseline: ['raw watch', baseline],
      limit: slackMs === null ? null : baseline + slackMs,
    };
  };
  return [row('median', 0.5, null), row('p99', 0.99, 50)];
};
