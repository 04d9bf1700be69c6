/** The last complete answer from a source that is polled. A failed or partial read never replaces it. */
export interface Reading<Value> {
  /** Null until a read has succeeded. */
  value: Value | null;
  /** Whatever happened before this time (epoch milliseconds) is in the value. Allows for source lag. */
  asOf: number | null;
  /** The value can no longer be trusted: reads are failing, or it is long overdue. */
  stale: boolean;
  /** Why the value is missing or stale, for people. */
  message: string | null;
}

export function unread(message: string | null): Reading<never> {
  return { value: null, asOf: null, stale: false, message };
}
