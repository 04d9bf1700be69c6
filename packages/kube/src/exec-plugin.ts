import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import type { KubeConfig } from '@kubernetes/client-node';

/** client-node offers no way to stop a plugin or see its prompts, so its spawn is replaced. */
export class ExecPlugin {
  readonly command: string | undefined;
  readonly #apiVersion: string | undefined;
  #child: ChildProcess | undefined;
  #stderr = '';

  constructor(config: KubeConfig) {
    const exec = config.getCurrentUser()?.exec as
      | { command?: string; apiVersion?: string }
      | undefined;
    this.command = exec?.command;
    this.#apiVersion = exec?.apiVersion;
    Object.assign(Reflect.get(config, 'execAuth') as object, { execFn: this.#spawn.bind(this) });
  }

  get said(): string {
    return this.#stderr.trim();
  }

  /** Why the latest run gave no credential. Its output is never quoted: it may hold a token. */
  fault(error: unknown): string | undefined {
    // A file error is about a certificate that the kubeconfig names.
    if (!this.#child || (error as NodeJS.ErrnoException).syscall === 'open') return undefined;
    const { pid, exitCode, signalCode } = this.#child;
    if (pid === undefined) return 'it cannot be started. Is it installed, and on PATH?';
    if (exitCode === 0) return 'its output is not an ExecCredential in JSON.';
    return this.said || `it ended with ${signalCode ?? `status ${exitCode}`} and said nothing.`;
  }

  kill(): void {
    this.#child?.kill('SIGKILL');
    // A wrapper script's own children would hold these open, and this process with them.
    this.#child?.stdout?.destroy();
    this.#child?.stderr?.destroy();
  }

  #spawn(command: string, args: string[] | null, options: SpawnOptions): ChildProcess {
    const info = {
      apiVersion: this.#apiVersion,
      kind: 'ExecCredential',
      spec: { interactive: false },
    };
    const env = { ...(options.env ?? process.env), KUBERNETES_EXEC_INFO: JSON.stringify(info) };
    const child = spawn(command, args ?? [], { env, stdio: ['ignore', 'pipe', 'pipe'] });
    this.#child = child;
    this.#stderr = '';
    child.stderr.on('data', (chunk) => (this.#stderr += String(chunk)));
    return child;
  }
}
