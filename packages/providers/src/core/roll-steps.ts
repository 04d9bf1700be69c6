import type { RollStep } from './roll.ts';

export const IDLE = { action: 'wait', underWay: false } as const;
export const UNDER_WAY = { action: 'wait', underWay: true } as const;

export function block(message: string): RollStep {
  return { action: 'block', message };
}
