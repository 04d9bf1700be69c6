/** The user can fix this, so it is printed without a stack trace. */
export class UsageError extends Error {}
