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
  /** Its creator. Null if it was created without sign-in. */
  actor: Actor | null;
}

/** A local caller is anyone who reaches a server that has no sign-in. */
export type Caller = { kind: 'anonymous' } | { kind: 'local' } | UserCaller | DisplayCaller;

/** Null stands for the server's own credential, which only a local caller may use. */
export function actorOf(caller: Caller): Actor | null {
  if (caller.kind === 'local') return null;
  if (caller.kind === 'anonymous' || !caller.actor) throw new ProblemError(401, 'Sign in first.');
  return caller.actor;
}

/** What a caller's limits are counted under. */
export function accountOf(caller: Caller): string {
  if (caller.kind === 'user') return `user ${caller.actor.user}`;
  return caller.kind === 'display' ? `display ${caller.id}` : caller.kind;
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
