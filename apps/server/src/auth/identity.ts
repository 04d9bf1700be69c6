import { ProblemError } from '../problem.ts';
import type { Actor } from './caller.ts';
import type { Prefixes } from './options.ts';

const MOST_GROUPS = 1000;
const LONGEST_NAME = 512;

/** Turns the names in a token or header into those that are impersonated. */
export function toActor(
  user: string,
  groups: readonly string[],
  { userPrefix = '', groupPrefix = '' }: Prefixes,
): Actor {
  const distinct = [...new Set(groups.map((group) => group.trim()))].filter(Boolean).sort();
  if (distinct.length > MOST_GROUPS)
    throw new ProblemError(403, `A user may be in at most ${MOST_GROUPS} groups.`);
  return {
    user: accept('user', userPrefix, user.trim()),
    groups: distinct.map((group) => accept('group', groupPrefix, group)),
  };
}

function accept(what: 'user' | 'group', prefix: string, name: string): string {
  // The API server trims its headers, so names are judged as it will read them.
  const full = `${prefix}${name}`.trim();
  if (name === '' || full.length > LONGEST_NAME || /\p{Cc}/u.test(full))
    throw new ProblemError(403, `A ${what} name is empty, too long or has a control character.`);
  if ([name, full].some((one) => /^system:/i.test(one)))
    throw new ProblemError(403, `The ${what} "${name}" is refused: "system:" names are reserved.`);
  return full;
}
