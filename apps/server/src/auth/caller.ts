import { ProblemError } from '../problem.ts';

/** A person as Kubernetes knows them. It is stored in records, so its shape is fixed. */
export interface Actor {
  user: string;
  groups: string[];
}

export interface UserCaller {
  kind: 'user';
  actor: Actor;
  /** For people. */
  name: string;
  /** In epoch milliseconds. Null where a proxy keeps the session. */
  expiresAt: number | null;
}

export interface DisplayCaller {
  kind: 'display';
  id: string;
  name: string;
  /** Its creator. */
  actor: Actor;
}

/** A local caller is anyone who reaches a server that has no sign-in. */
export type Caller = { kind: 'anonymous' } | { kind: 'local' } | UserCaller | DisplayCaller;

/** Null stands for the server's own credential, which only a local caller may use. */
export function actorOf(caller: Caller): Actor | null {
  if (caller.kind === 'local') return null;
  if (caller.kind === 'anonymous') throw new ProblemError(401, 'Sign in first.');
  return caller.actor;
}

/** What a caller's limits are counted under. A user's displays share one, since tokens cost nothing. */
export function accountOf(caller: Caller): string {
  return 'actor' in caller ? `${caller.kind} ${caller.actor.user}` : caller.kind;
}

declare module 'fastify' {
  interface FastifyRequest {
    /** Nobody is identified on a public route. */
    caller: Caller;
  }
  interface FastifyContextConfig {
    /** Without it, a route is for users alone. */
    access?: 'public' | 'display';
  }
}
