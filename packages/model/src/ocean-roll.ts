import type { OceanState } from './ocean.ts';

// What a roll reads from Spot, and asks of it.

export interface SpotQuery {
  oceanId: string;
}

export type SpotAnswer = OceanState;

/** Spot's own fields. None is optional, because its defaults differ between its clients. */
export interface OceanRollSettings {
  batchSizePercentage: number;
  batchMinHealthyPercentage: number;
  respectPdb: boolean;
  respectRestrictScaleDown: boolean;
  comment: string;
}

/** Spot rolls the whole cluster when given no scope, so there always is one. */
export type OceanRollScope = { groupId: string } | { nodeNames: readonly string[] };

export type SpotCall =
  | { type: 'roll'; oceanId: string; scope: OceanRollScope; settings: OceanRollSettings }
  | { type: 'stop'; oceanId: string; rollId: string };
