import { systemClock } from '@rollcall/clock';
import { fleetObjects, NoControlPlaneError, type Sandbox, startSandbox } from '@rollcall/sandbox';
import type { ServerOptions } from '../server.ts';
import { waitForChange } from '../waiting.ts';
import { createLogger, stopSignal, untilAborted } from './process.ts';
import { listen } from './serve.ts';
import type { Settings } from './settings.ts';
import { UsageError } from './usage-error.ts';

const FIRST_LISTS_LIMIT_MS = 60_000;

export async function demo(settings: Settings): Promise<number> {
  const signal = stopSignal();
  const sandbox = await openSandbox(settings, signal);
  try {
    if (signal.aborted) return 0;
    const { clusters, seed } = settings;
    const server = await listen(settings, {
      ...(sandbox
        ? connectionTo(sandbox)
        : { dump: { name: 'sandbox', objects: fleetObjects({ clusters, seed }) } }),
      sandbox: true,
      log: createLogger(settings['log-level'] ?? 'warn'),
    });
    // The address is printed once the page behind it is populated.
    const { sources } = server.services;
    const until = (): boolean => sources.isSettled();
    await waitForChange({
      clock: systemClock,
      limitMs: FIRST_LISTS_LIMIT_MS,
      changes: [sources.changed],
      until,
      signal,
    });
    console.log(`Rollcall is at ${server.url}`);
    if (sandbox) console.log(`Kubeconfig: ${sandbox.kubeconfigPath}`);
    console.error('Press Ctrl-C to stop. Nothing is kept.');
    await untilAborted(signal);
    await server.close();
    return 0;
  } finally {
    await sandbox?.stop();
  }
}

/** Undefined when it was interrupted, or no API server can be had. */
async function openSandbox(settings: Settings, signal: AbortSignal): Promise<Sandbox | undefined> {
  const { clusters, seed, crds } = settings;
  try {
    return await startSandbox({
      clusters,
      seed,
      crds,
      stepMs: settings['step-ms'],
      signal,
      log: console.error,
    });
  } catch (error) {
    if (signal.aborted) return undefined;
    if (!(error instanceof NoControlPlaneError))
      throw new UsageError(`The sandbox did not start. ${(error as Error).message}`);
    console.error(`${error.message}\nOpening the same fleet read-only instead.`);
    return undefined;
  }
}

function connectionTo({ kubeconfigPath, azure }: Sandbox): Partial<ServerOptions> {
  const { endpoint, caFile, tokenFile } = azure;
  return {
    kubeconfig: kubeconfigPath,
    azure: { credential: 'token-file', endpoint, caFile, tokenFile },
  };
}
