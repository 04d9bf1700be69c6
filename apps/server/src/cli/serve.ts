import { type RunningServer, type ServerOptions, startServer } from '../server.ts';
import { createLogger, stopSignal, untilAborted } from './process.ts';
import type { Settings } from './settings.ts';
import { sourceOptions } from './source-options.ts';
import { UsageError } from './usage-error.ts';

export async function serve(settings: Settings): Promise<number> {
  // Until the handlers are in place, Ctrl-C ends even a long parse at once.
  const sources = await sourceOptions(settings);
  const stopping = stopSignal();
  const server = await listen(settings, {
    ...sources,
    stateNamespace: settings['state-namespace'],
    sandbox: settings.sandbox,
    log: createLogger(settings['log-level'] ?? 'info'),
  });
  console.log(`Rollcall is at ${server.url}`);
  await untilAborted(stopping);
  await server.close();
  return 0;
}

export async function listen(
  settings: Settings,
  options: Omit<ServerOptions, 'port'>,
): Promise<RunningServer> {
  const { host, port } = settings;
  try {
    return await startServer({
      host,
      port,
      basePath: settings['base-path'],
      readOnly: settings['read-only'],
      ...options,
    });
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (syscall !== 'listen') throw error;
    const cause = code === 'EADDRINUSE' ? 'something else is using it' : code;
    throw new UsageError(
      `Cannot listen on ${host} port ${port}: ${cause}. Choose another with --port.`,
    );
  }
}
