import { crc32 } from 'node:zlib';
import { Random, uuidFrom } from '../../../apps/sandbox/src/engine/random.ts';
import { siteAt } from '../../../apps/sandbox/src/seed/sites.ts';
import { PATTERN_SITE, PATTERN_SIZE } from './pattern.ts';

const SUBSCRIPTIONS = 10;
const UID = /(?<="uid":")[\da-f-]{36}/g;
const TIME = /\d{4}-\d\d-\d\dT[\d:]{8}Z/g;
const EPOCH = /(?<="createdAt":)\d+/g;
const ADDRESS = /(?<="address":")10\.[\d.]+/g;

export interface Copier {
  name: string;
  namespace: string;
  /** The same JSON about this cluster. Equal values give equal copies. */
  copy: <Value>(value: Value) => Value;
}

/**
 * Turns the pattern into the fleet's nth cluster. Whatever differs between real clusters differs
 * here, down to each object's times, so that neither compression nor shared values are flattered.
 */
export function copierFor(index: number): Copier {
  const random = new Random(`bench/${index}`);
  const { name, namespace, location, version, ageMs } = siteAt(index, random);
  const swaps = Object.entries({
    [PATTERN_SITE.name]: name,
    [PATTERN_SITE.namespace]: namespace,
    [PATTERN_SITE.location]: location,
    [PATTERN_SITE.version]: version,
    [PATTERN_SITE.subscriptionId]: uuidFrom(`subscription ${index % SUBSCRIPTIONS}`),
    [PATTERN_SIZE]: random.pick([PATTERN_SIZE, 'Standard_D8s_v5', 'Standard_E8s_v5']),
  });
  const copy = <Value>(value: Value): Value => {
    const text = swaps.reduce(
      (sofar, [from, to]) => sofar.replaceAll(from, to),
      JSON.stringify(value),
    );
    const salt = crc32(text);
    const earlier = (time: number, place: number): number =>
      time - ageMs - ((salt % 86_400) + (place % 5) * 7) * 1000;
    return JSON.parse(
      text
        .replaceAll(UID, (uid) => uuidFrom(`${index}/${uid}`))
        .replaceAll(ADDRESS, () => `10.1.${(salt >>> 8) % 256}.${salt % 256}`)
        .replaceAll(EPOCH, (time, place: number) => String(earlier(Number(time), place)))
        .replaceAll(TIME, (time, place: number) =>
          new Date(earlier(Date.parse(time), place)).toISOString().replace(/\.\d+/, ''),
        ),
    ) as Value;
  };
  return { name, namespace, copy };
}
