import { performance, PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

// On a machine with memory to spare, V8 lets garbage reach several times the size of the fleet, and
// gives new objects another 128 MB. It reads the settings below at each collection.

const YOUNG_BYTES = 24 * 2 ** 20;
const LOOK_EVERY_MS = 2000;
const BUSY_SHARE = 0.2;
const CALM_LOOKS = 3;

/** Each collection marks the whole fleet, which takes a second of CPU that changes are waiting for. */
const WHILE_BUSY = '--no-optimize-for-size --heap-growing-percent=50';
/** V8 then also compacts the heap, and gives memory back. */
const WHILE_CALM = '--optimize-for-size --heap-growing-percent=10';

export function restrainHeap(): void {
  followLoad();
  capYoungGeneration();
}

function followLoad(): void {
  let before = performance.eventLoopUtilization();
  let calmLooks = 0;
  setFlagsFromString(WHILE_BUSY);
  setInterval(() => {
    const now = performance.eventLoopUtilization();
    const isBusy = performance.eventLoopUtilization(now, before).utilization > BUSY_SHARE;
    before = now;
    calmLooks = isBusy ? 0 : calmLooks + 1;
    setFlagsFromString(calmLooks < CALM_LOOKS ? WHILE_BUSY : WHILE_CALM);
  }, LOOK_EVERY_MS).unref();
}

/** V8's own limit is fixed before any script runs, so growth is switched off at ours. */
function capYoungGeneration(): void {
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    const mayGrow = (young?.space_size ?? 0) < YOUNG_BYTES;
    setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1}`);
  }).observe({ type: 'gc' });
}
