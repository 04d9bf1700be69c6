import type { Health } from '@rollcall/model';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { statusOf } from '../api/request.ts';
import { HealthIcon } from './health.tsx';

interface NoticeProps {
  tone: Health;
  title: string;
  children?: ReactNode;
}

/** A line or two above content that is still worth showing. */
export function Notice({ tone, title, children }: NoticeProps): ReactNode {
  return (
    <div
      role={tone === 'failed' ? 'alert' : 'status'}
      data-tone={tone}
      className="flex items-start gap-2.5 rounded-lg border border-tone/30 bg-tint px-3 py-2"
    >
      <span className="pt-0.5">
        <HealthIcon health={tone} label={null} />
      </span>
      <div className="min-w-0 wrap-anywhere">
        <strong className="mr-2 font-semibold">{title}</strong> {children}
      </div>
    </div>
  );
}

interface BlankProps {
  title: string;
  tone?: Health;
  icon?: LucideIcon;
  children?: ReactNode;
}

/** Stands where content would be, and says why there is none. */
export function Blank({ title, tone = 'unknown', icon, children }: BlankProps): ReactNode {
  return (
    <div className="panel flex flex-col items-center gap-2 px-6 py-12 text-center">
      <HealthIcon health={tone} icon={icon} size={22} label={null} />
      <h2 className="text-section font-semibold">{title}</h2>
      <div className="flex max-w-2xl flex-col items-center gap-3 wrap-anywhere text-muted">
        {children}
      </div>
    </div>
  );
}

export function Spinner(): ReactNode {
  return <LoaderCircle size={16} className="text-muted motion-safe:animate-spin" />;
}

export function Loading({ what }: { what: string }): ReactNode {
  return (
    <output className="flex items-center justify-center gap-2 py-16 text-muted">
      <Spinner /> Loading {what}…
    </output>
  );
}

interface FailureProps {
  what: string;
  error: Error;
  retry: () => Promise<unknown>;
}

export function RequestFailure({ what, error, retry }: FailureProps): ReactNode {
  const titles: Record<number, string> = {
    403: `You are not allowed to see ${what}`,
    404: `Could not find ${what}`,
  };
  const title = titles[statusOf(error) ?? 0];
  return (
    <Blank tone={title ? 'unknown' : 'failed'} title={title ?? `Could not load ${what}`}>
      <p role="alert">{error.message}</p>
      <button type="button" className="button text-ink" onClick={() => void retry()}>
        Try again
      </button>
    </Blank>
  );
}
