import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

const YOUNG_BYTES = 8 * 2 ** 20;

/**
 * On a machine with memory to spare, V8 lets garbage reach several times the size of the fleet, and
 * gives new objects another 128 MB. It reads these two settings at each collection. Its limit on
 * the young generation is fixed before any script runs, so growth is switched off at ours.
 */
export function restrainHeap(): void {
  setFlagsFromString('--heap-growing-percent=15');
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    const mayGrow = (young?.space_size ?? 0) < YOUNG_BYTES;
    setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1}`);
  }).observe({ type: 'gc' });
}
