import type { SignInError } from '@rollcall/model';
import { isRecord } from '@rollcall/providers';
import type { Actor } from './caller.ts';
import { toActor } from './identity.ts';
import type { OidcOptions } from './options.ts';

/** The code goes to the browser, and the message to the log. */
export class SignInFailure extends Error {
  readonly code: SignInError;

  constructor(code: SignInError, message: string) {
    super(message);
    this.code = code;
  }
}

export interface Person {
  name: string;
  actor: Actor;
}

export type Claims = Record<string, unknown>;
type ClaimOptions = Pick<OidcOptions, 'userClaim' | 'groupsClaim' | 'userPrefix' | 'groupPrefix'>;

export const USER_CLAIM = 'sub';
export const GROUPS_CLAIM = 'groups';

export function personOf(claims: Claims, options: ClaimOptions): Person {
  const { userClaim = USER_CLAIM, groupsClaim = GROUPS_CLAIM } = options;
  const user = claims[userClaim];
  if (typeof user !== 'string')
    throw new SignInFailure('identity', `The token has no text in its claim "${userClaim}".`);
  if (userClaim === 'email' && ![true, 'true', undefined].includes(claims.email_verified as string))
    throw new SignInFailure('identity', `The address ${user} is not verified.`);
  // Past 200 groups, Entra ID sends a pointer to Microsoft Graph in their place.
  const { _claim_names: elsewhere, [groupsClaim]: given } = claims;
  if (given === undefined && isRecord(elsewhere) && groupsClaim in elsewhere)
    throw new SignInFailure('too-many-groups', `The token of ${user} leaves its groups out.`);
  const groups = [given ?? []].flat();
  if (!groups.every((group) => typeof group === 'string'))
    throw new SignInFailure('identity', `The claim "${groupsClaim}" is not a list of names.`);
  const name = [claims.name, claims.preferred_username, claims.email].find(
    (one) => typeof one === 'string' && one !== '',
  ) as string | undefined;
  try {
    return { name: (name ?? user).slice(0, 200), actor: toActor(user, groups, options) };
  } catch (error) {
    throw new SignInFailure('identity', (error as Error).message);
  }
}
