import type { Clock } from '@rollcall/clock';
import type { Session } from '@rollcall/model';
import type { FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import type { Displays } from '../displays/displays.ts';
import { ProblemError } from '../problem.ts';
import type { RecordStore } from '../records/record-store.ts';
import type { Caller } from './caller.ts';
import { OidcClient } from './oidc.ts';
import type { SignInOptions } from './options.ts';
import { TrustedProxies } from './proxy.ts';
import { Sessions } from './sessions.ts';

export interface OidcSignIn {
  client: OidcClient;
  sessions: Sessions;
  lifeMs: number;
}

export const SESSION_COOKIE = 'rollcall-session';
const SESSION_MINUTES = 480;

/** Says who is calling. */
export class Authenticator {
  readonly mode: Session['mode'];
  readonly basePath: string;
  readonly cookieOptions: { path: string; httpOnly: true; sameSite: 'lax'; secure: boolean };
  readonly oidc: OidcSignIn | null = null;
  readonly #proxies: TrustedProxies | null = null;
  readonly #displays: Displays;

  constructor(
    options: SignInOptions,
    records: RecordStore | null,
    displays: Displays,
    clock: Clock,
    log: Logger,
  ) {
    const { auth, publicUrl, basePath = '' } = options;
    this.mode = auth?.mode ?? 'local';
    this.basePath = basePath;
    this.#displays = displays;
    const secure = publicUrl?.startsWith('https:') ?? false;
    this.cookieOptions = { path: basePath || '/', httpOnly: true, sameSite: 'lax', secure };
    if (auth?.mode === 'proxy') this.#proxies = new TrustedProxies(auth);
    if (auth?.mode === 'oidc' && records && publicUrl) {
      const callback = new URL(`${basePath}/api/v1/auth/callback`, publicUrl).href;
      this.oidc = {
        client: new OidcClient(auth, callback, clock),
        sessions: new Sessions(records, clock, log),
        lifeMs: (auth.sessionMinutes ?? SESSION_MINUTES) * 60_000,
      };
    }
  }

  /** Also called every few seconds for each open stream. */
  async identify(request: FastifyRequest): Promise<Caller> {
    if (this.mode === 'local') return { kind: 'local' };
    const user =
      this.#proxies?.identify(request.raw) ??
      (await this.oidc?.sessions.find(request.cookies[SESSION_COOKIE]));
    return user ?? this.#displays.authenticate(request) ?? { kind: 'anonymous' };
  }

  describe(caller: Caller): Session {
    const user = caller.kind === 'user' ? caller : null;
    return {
      mode: this.mode,
      user: user && { name: user.name, username: user.actor.user, groups: user.actor.groups },
      display: caller.kind === 'display' ? { name: caller.name } : null,
      expiresAt: user?.expiresAt ? new Date(user.expiresAt).toISOString() : null,
      loginUrl: this.#url('login'),
      logoutUrl: this.#url('logout'),
    };
  }

  signedOut(): ProblemError {
    const detail = this.oidc
      ? 'Sign in first. Your session may have expired.'
      : 'No user was named by a trusted proxy. Reload the page to sign in again.';
    return new ProblemError(401, detail, { mode: this.mode, loginUrl: this.#url('login') });
  }

  #url(action: 'login' | 'logout'): string | null {
    return this.oidc && `${this.basePath}/api/v1/auth/${action}`;
  }
}
