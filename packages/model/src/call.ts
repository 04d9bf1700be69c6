/** How one write to a cloud ended. */
export type CallOutcome =
  /** `reference` is what to follow it by: an operation's address, or a roll's id. */
  | { state: 'accepted'; reference: string | null }
  /** It did not happen. `status` is null where it was never sent. */
  | { state: 'refused'; status: number | null; code: string | null; message: string }
  /** It may have happened. Only a later read can tell. */
  | { state: 'unknown'; message: string };
