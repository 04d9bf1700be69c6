import type { Rig } from './rig/rig.ts';

export interface Row {
  label: string;
  unit: string;
  value: number;
  /** From the same run, in the same unit. */
  baseline: [what: string, value: number] | null;
  /** The most that meets the target. Null where there is none. */
  limit: number | null;
}

/** `usual` holds the same figure's rows on the usual fleet, once that has been measured. */
export type Figure = (rig: Rig, usual: Row[] | undefined) => Promise<Row[]>;

export const KB = 1000;
export const MB = 1000 * KB;

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export function median(values: number[]): number {
  return quantile(values, 0.5);
}

export function withCommas(amount: number): string {
  return amount.toLocaleString('en');
}

export function onUsualFleet(row: Row | undefined): Row['baseline'] {
  return row ? ['usual fleet', row.value] : null;
}

export function isMissed({ value, limit }: Row): boolean {
  return limit !== null && !(value <= limit);
}

export const TABLE_HEAD =
  '| Figure | Measured | Baseline | At most | |\n| --- | --- | --- | --- | --- |';

export function tableLine(row: Row): string {
  const { label, unit, value, baseline, limit } = row;
  const show = (amount: number): string =>
    `${amount.toLocaleString('en', amount < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 })} ${unit}`.trim();
  const cells = [
    label,
    show(value),
    baseline ? `${show(baseline[1])}, ${baseline[0]}` : '',
    ...(limit === null ? ['', ''] : [show(limit), isMissed(row) ? '**missed**' : 'met']),
  ];
  return `| ${cells.join(' | ')} |`;
}
