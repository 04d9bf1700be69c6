import type { Health, Severity } from '@rollcall/model';
import {
  Check,
  CircleDashed,
  Info,
  type LucideIcon,
  OctagonX,
  Pause,
  RefreshCw,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { capitalise } from '../format/words.ts';

const ICONS: Record<Health, LucideIcon> = {
  failed: OctagonX,
  degraded: TriangleAlert,
  unknown: CircleDashed,
  paused: Pause,
  rolling: RefreshCw,
  healthy: Check,
};

export const SEVERITY_TONES: Record<Severity, Health> = {
  critical: 'failed',
  warning: 'degraded',
  info: 'paused',
};

interface IconProps {
  health: Health;
  size?: number;
  /** In place of the health's name. Null where words beside the icon already say it. */
  label?: string | null;
  icon?: LucideIcon;
}

export function HealthIcon({
  health,
  size = 16,
  label = capitalise(health),
  icon: Icon = ICONS[health],
}: IconProps): ReactNode {
  return (
    <Icon
      size={size}
      data-tone={health}
      className={`text-tone ${Icon === Pause ? 'fill-current stroke-1' : ''}`}
      {...(label !== null && { role: 'img', 'aria-label': label })}
    />
  );
}

export function SeverityIcon({ severity }: { severity: Severity }): ReactNode {
  return (
    <HealthIcon
      health={SEVERITY_TONES[severity]}
      label={capitalise(severity)}
      icon={severity === 'info' ? Info : undefined}
    />
  );
}

export function Badge({ health, children }: { health: Health; children?: ReactNode }): ReactNode {
  return (
    <span
      data-tone={health}
      className="inline-flex h-5.5 shrink-0 items-center gap-1 rounded-md bg-tint px-1.5 text-caption font-medium text-tone"
    >
      <HealthIcon health={health} size={13} label={null} />
      {children ?? capitalise(health)}
    </span>
  );
}

export function Tag({ children, title }: { children: ReactNode; title?: string }): ReactNode {
  return (
    <span
      title={title}
      className="rounded-md bg-raised px-1.5 py-0.75 text-caption font-medium text-muted"
    >
      {children}
    </span>
  );
}
