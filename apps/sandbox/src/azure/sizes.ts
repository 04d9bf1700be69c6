export interface SizeRecord {
  name: string;
  family: string;
  vCpus: number;
  memoryGib: number;
}

type Series = [letter: string, suffix: string, family: string, gibPerVCpu: number, vCpus: number[]];

const TO_64 = [2, 4, 8, 16, 32, 48, 64];
const TO_96 = [...TO_64, 96];

const SERIES: Series[] = [
  ['B', 'ms', 'standardBSFamily', 4, [2, 4, 8, 12, 16, 20]],
  ['B', 's_v2', 'standardBsv2Family', 4, [2, 4, 8, 16, 32]],
  ['D', 's_v3', 'standardDSv3Family', 4, TO_64],
  ['D', 's_v4', 'standardDSv4Family', 4, TO_64],
  ['D', '_v5', 'standardDv5Family', 4, TO_96],
  ['D', 's_v5', 'standardDSv5Family', 4, TO_96],
  ['D', 'ds_v5', 'standardDDSv5Family', 4, TO_96],
  ['D', 'as_v5', 'standardDASv5Family', 4, TO_96],
  ['D', 'ads_v5', 'standardDADSv5Family', 4, TO_96],
  ['E', 's_v5', 'standardESv5Family', 8, [2, 4, 8, 16, 20, 32, 48, 64]],
  ['E', 'ds_v5', 'standardEDSv5Family', 8, [2, 4, 8, 16, 20, 32, 48, 64]],
  ['E', 'as_v5', 'standardEASv5Family', 8, [2, 4, 8, 16, 20, 32, 48, 64]],
  ['F', 's_v2', 'standardFSv2Family', 2, [...TO_64, 72]],
  ['L', 's_v3', 'standardLSv3Family', 8, [8, 16, 32, 48, 64, 80]],
  ['NC', 'as_T4_v3', 'Standard NCASv3_T4 Family', 7, [4, 8]],
];

/** The VM sizes that every simulated region offers. */
export const SIZES: readonly SizeRecord[] = SERIES.flatMap(
  ([letter, suffix, family, gibPerVCpu, counts]) =>
    counts.map((vCpus) => ({
      name: `Standard_${letter}${vCpus}${suffix}`,
      family,
      vCpus,
      memoryGib: vCpus * gibPerVCpu,
    })),
);

const BY_NAME = new Map(SIZES.map((size) => [size.name.toLowerCase(), size]));

export function findSize(name: string): SizeRecord | undefined {
  return BY_NAME.get(name.toLowerCase());
}
