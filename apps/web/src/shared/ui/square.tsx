import type { Health } from '@rollcall/model';
import { ArrowDown, Check, type LucideIcon, Pause, RefreshCw, X } from 'lucide-react';
import type { ReactNode } from 'react';

export type SquareLook = Health | 'old' | 'draining';

const LOOKS: Record<SquareLook, { style: string; icon?: LucideIcon }> = {
  healthy: { style: 'bg-healthy/25 text-healthy', icon: Check },
  failed: { style: 'bg-failed text-on-fill', icon: X },
  degraded: { style: "bg-amber text-caption font-bold text-night before:content-['!']" },
  unknown: { style: 'border border-dashed border-muted' },
  paused: { style: 'bg-paused/25 text-paused', icon: Pause },
  rolling: { style: 'bg-accent text-on-fill', icon: RefreshCw },
  old: { style: 'border border-muted/70' },
  draining: { style: 'border border-accent text-accent', icon: ArrowDown },
};

interface Props {
  look: SquareLook;
  size: number;
  /** Among hundreds, the healthy go without their tick. It hides the others, and is slow to paint. */
  inCrowd?: boolean;
}

/** One machine. Whatever holds it gives it a name. */
export function Square({ look, size, inCrowd }: Props): ReactNode {
  const { style, icon: Icon } = LOOKS[look];
  return (
    <span
      aria-hidden
      style={{ width: size, height: size }}
      className={`flex shrink-0 items-center justify-center rounded-sm ${style}`}
    >
      {Icon && !(inCrowd && look === 'healthy') && <Icon size={size * 0.62} strokeWidth={3} />}
    </span>
  );
}
