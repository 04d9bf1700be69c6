import type { Clock } from '@rollcall/clock';
import type { OceanState, Reading, Source } from '@rollcall/model';

export interface SpotOptions {
  tokenFile: string;
  account?: string | undefined;
  endpoint?: string | undefined;
  caFile?: string | undefined;
}

export class SpotConfigError extends Error {}

export interface SpotInventory {
  /** Every Ocean cluster that the fleet names. Called again when the set changes. */
  track(oceanIds: readonly string[]): void;
  read(oceanId: string): Reading<OceanState>;
  sources(): Source[];
  close(): Promise<void>;
}

export async function connectSpot(
  _options: SpotOptions,
  _deps: { clock: Clock; onChange(oceanId: string): void; onSources(): void },
): Promise<SpotInventory> {
  throw new SpotConfigError('Spot cannot be connected yet.');
}
