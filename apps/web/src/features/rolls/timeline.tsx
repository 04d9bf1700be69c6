import type { Health, RollEvent } from '@rollcall/model';
import { CircleDot } from 'lucide-react';
import type { ReactNode } from 'react';
import { utcClock, utcMoment } from '../../shared/format/time.ts';
import { capitalise } from '../../shared/format/words.ts';
import { HealthIcon } from '../../shared/ui/health.tsx';

const TONES: Record<RollEvent['level'], Health> = {
  info: 'rolling',
  success: 'healthy',
  warning: 'degraded',
  error: 'failed',
};

export function Timeline({ events }: { events: RollEvent[] }): ReactNode {
  const entries = events.map(({ at, level, message }, place) => (
    <li key={place} className="group flex gap-2.5">
      <time dateTime={at} title={utcMoment(at)} className="caption pt-0.5">
        {utcClock(at)}
      </time>
      <span className="flex flex-col items-center gap-1 py-0.75">
        <HealthIcon
          health={TONES[level]}
          size={14}
          label={capitalise(level)}
          icon={level === 'info' ? CircleDot : undefined}
        />
        <span className="flex-1 border-l group-last:hidden" />
      </span>
      <p className="min-w-0 pb-4 wrap-anywhere">{message}</p>
    </li>
  ));
  return (
    <section
      aria-label="Timeline"
      className="flex shrink-0 flex-col gap-3 px-5 py-4 max-lg:border-t lg:w-88 lg:border-l"
    >
      <h2 className="text-section font-semibold">
        Timeline <span className="caption ml-1 font-normal">UTC</span>
      </h2>
      <ol className="min-h-0 flex-1 overflow-y-auto">{entries.toReversed()}</ol>
      <p className="caption border-t pt-3">Rolls run on the server, so you can close this tab.</p>
    </section>
  );
}
