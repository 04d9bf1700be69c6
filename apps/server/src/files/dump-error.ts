import { getSystemErrorMessage } from 'node:util';

/** The files cannot be used, for a reason that the user can fix. */
export class DumpError extends Error {}

export function unreadable(path: string): (error: NodeJS.ErrnoException) => never {
  return ({ errno, message }) => {
    throw new DumpError(
      `${path} cannot be read: ${errno ? getSystemErrorMessage(errno) : message}.`,
    );
  };
}
