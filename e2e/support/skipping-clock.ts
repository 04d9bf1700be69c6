import type { Clock } from '@rollcall/clock';
import { briskClock } from './brisk-clock.ts';

/** A brisk clock that can jump ahead, to end a grace or a soak. A jump fires no timer. */
export function skippingClock(): Clock & { skip(ms: number): void } {
  let skippedMs = 0;
  return {
    ...briskClock,
    now: () => briskClock.now() + skippedMs,
    skip: (ms) => void (skippedMs += ms),
  };
}
