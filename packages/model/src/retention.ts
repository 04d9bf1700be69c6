/** An entry is deleted once it is older than this, or this many newer ones exist. Rolls are kept. */
export const ACTIVITY_RETENTION = { days: 90, entries: 1000 } as const;
