import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import type { RequestOptions } from 'node:https';
import type { KubeConfig } from '@kubernetes/client-node';
import { type Clock, withDeadline } from '@rollcall/clock';
import { KubeconfigError } from './errors.ts';
import type { KubeContext } from './kubeconfig.ts';

export interface Credential {
  headers: Record<string, string>;
  tls: Pick<RequestOptions, 'ca' | 'cert' | 'key' | 'servername' | 'rejectUnauthorized'>;
  proxyUrl: string | undefined;
}

const PLUGIN_LIMIT_MS = 60_000;
const REUSE_MS = 5000;

/** Resolves a context's credential, running at most one exec plugin at a time. */
export class Credentials {
  readonly #context: KubeContext;
  readonly #clock: Clock;
  #config: KubeConfig | undefined;
  #current: Promise<Credential> | undefined;
  #goodUntil = 0;
  #plugin: { process: ChildProcess; stderr: string } | undefined;

  constructor(context: KubeContext, clock: Clock) {
    this.#context = context;
    this.#clock = clock;
  }

  get(): Promise<Credential> {
    if (!this.#current || this.#clock.now() >= this.#goodUntil) {
      this.#goodUntil = Infinity;
      this.#current = this.#resolve().finally(() => {
        this.#goodUntil = this.#clock.now() + REUSE_MS;
      });
    }
    return this.#current;
  }

  /** After a rejection, the next request reads the kubeconfig and runs its plugin again. */
  forget(): void {
    if (this.#goodUntil === Infinity) return;
    this.#config = undefined;
    this.#current = undefined;
  }

  close(): void {
    this.#plugin?.process.kill('SIGKILL');
  }

  async #resolve(): Promise<Credential> {
    const config = (this.#config ??= this.#load());
    const options: RequestOptions = {};
    this.#plugin = undefined;
    try {
      await withDeadline(this.#clock, PLUGIN_LIMIT_MS, config.applyToHTTPSOptions(options), () => {
        this.close();
        const said = this.#plugin?.stderr.trim();
        return new Error(`no answer in ${PLUGIN_LIMIT_MS / 1000} seconds. ${said ?? ''}`);
      });
    } catch (error) {
      this.#config = undefined;
      throw new KubeconfigError(this.#describe(config, error));
    }
    const { ca, cert, key, servername, rejectUnauthorized, auth } = options;
    const basic: Record<string, string> = auth
      ? { Authorization: `Basic ${Buffer.from(auth).toString('base64')}` }
      : {};
    const sent = Object.entries((options.headers ?? {}) as Record<string, string>);
    return {
      headers: { ...basic, ...Object.fromEntries(sent.map(([name, v]) => [name, v.trim()])) },
      tls: { ca, cert, key, servername, rejectUnauthorized },
      proxyUrl: config.getCurrentCluster()?.proxyUrl,
    };
  }

  #describe(config: KubeConfig, error: unknown): string {
    const plugin = (config.getCurrentUser()?.exec as { command?: string } | undefined)?.command;
    // A JSON error quotes the plugin's output, which may hold a token.
    const cause =
      error instanceof SyntaxError ? 'its output is not JSON' : (error as Error).message;
    const subject = plugin ? `The credential plugin ${plugin}` : 'The credential';
    return `${subject} of context "${this.#context.name}" failed: ${cause.trim().slice(0, 500)}`;
  }

  // client-node offers no way to stop a plugin or see its prompts, so its spawn is replaced.
  #load(): KubeConfig {
    const config = this.#context.load();
    const exec = config.getCurrentUser()?.exec as { apiVersion?: string } | undefined;
    const info = {
      apiVersion: exec?.apiVersion,
      kind: 'ExecCredential',
      spec: { interactive: false },
    };
    const execFn = (
      command: string,
      args: string[] | null,
      options: SpawnOptions,
    ): ChildProcess => {
      const env = { ...(options.env ?? process.env), KUBERNETES_EXEC_INFO: JSON.stringify(info) };
      const child = spawn(command, args ?? [], { env, stdio: ['ignore', 'pipe', 'pipe'] });
      const plugin = { process: child, stderr: '' };
      child.stderr.on('data', (chunk) => (plugin.stderr += String(chunk)));
      this.#plugin = plugin;
      return child;
    };
    Object.assign(Reflect.get(config, 'execAuth') as object, { execFn });
    return config;
  }
}

/** When the credential says that it ends, if it does. */
export function expiryOf({ headers, tls }: Credential): Date | undefined {
  try {
    if (tls.cert) return new X509Certificate(tls.cert as Buffer).validToDate;
    const claims = Buffer.from(headers.Authorization?.split('.')[1] ?? '', 'base64url');
    const { exp } = JSON.parse(claims.toString()) as { exp?: number };
    return exp ? new Date(exp * 1000) : undefined;
  } catch {
    return undefined;
  }
}
