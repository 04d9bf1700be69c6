export interface Prefixes {
  userPrefix?: string | undefined;
  groupPrefix?: string | undefined;
}

export interface ProxyOptions extends Prefixes {
  mode: 'proxy';
  /** Addresses, or ranges in CIDR notation. */
  trustedProxies: readonly string[];
}

export interface OidcOptions extends Prefixes {
  mode: 'oidc';
  issuer: string;
  clientId: string;
  /** Without it, Rollcall is a public client. */
  clientSecretFile?: string | undefined;
  scopes?: readonly string[] | undefined;
  userClaim?: string | undefined;
  groupsClaim?: string | undefined;
  sessionMinutes?: number | undefined;
}

export interface SignInOptions {
  /** Without it, every caller acts with the server's own credential. */
  auth?: ProxyOptions | OidcOptions | undefined;
  /** What browsers type, including the base path. */
  publicUrl?: string | undefined;
  /** Empty, or with a leading slash and no trailing one. */
  basePath?: string;
  /** Accepts that other machines reach a server without sign-in. */
  allowUnauthenticated?: boolean;
}
