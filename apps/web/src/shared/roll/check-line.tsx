import type { RollCheck } from '@rollcall/model';
import type { ReactNode } from 'react';
import { HealthIcon } from '../ui/health.tsx';

export const LEVELS = {
  refuse: { health: 'failed', label: 'Refused' },
  warn: { health: 'degraded', label: 'Warning' },
  ok: { health: 'healthy', label: 'Passed' },
} as const;

export function CheckLine({
  check,
  children,
}: {
  check: RollCheck;
  children?: ReactNode;
}): ReactNode {
  const { health, label } = LEVELS[check.level];
  return (
    <li
      data-tone={health}
      className={`flex gap-2 rounded-md px-2.5 ${check.level === 'ok' ? '' : 'bg-tint py-2'}`}
    >
      <span className="pt-0.5">
        <HealthIcon health={health} label={label} />
      </span>
      <span className="min-w-0 flex-1 wrap-anywhere">{check.message}</span>
      {children}
    </li>
  );
}
