import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from '@rollcall/model';
import { startProcess } from '../../support/process.ts';
import type { Fleet } from './fleet.ts';
import { connectInspector, evaluate, type Send } from './inspector.ts';
import { POOL_SIZE, POOLS_PER_CLUSTER } from './pattern.ts';
import { until } from './until.ts';
import { ADMINISTRATOR } from './users.ts';

export interface Usage {
  cpuMs: number;
  residentBytes: number;
  peakBytes: number;
}

export interface Server extends AsyncDisposable {
  url: string;
  startedAt: number;
  /** From the start of the process until it served every pool. */
  startMs: number;
  send: Send;
  usage(): Promise<Usage>;
  items<Item>(path: string): Promise<Item[]>;
}

export interface ServerChoices {
  withAzure?: boolean;
  /** Those of `serveNodes`. */
  withNodes?: boolean;
  stateNamespace?: string;
  dataDir?: string;
  /** Behind a proxy on loopback. Callers then send the headers of one of `rig.team()`'s users. */
  signIn?: boolean;
}

const USAGE = `({
  cpuMs: (process.cpuUsage().user + process.cpuUsage().system) / 1000,
  residentBytes: process.memoryUsage.rss(),
  peakBytes: process.resourceUsage().maxRSS * 1024,
})`;

/** Starts `serve` in a process of its own, and waits for the complete fleet. */
export async function startServer(
  entry: string,
  { azure, clusters }: Fleet,
  {
    withAzure = true,
    withNodes = false,
    stateNamespace = 'rollcall',
    signIn = false,
    dataDir,
  }: ServerChoices,
  kubeconfigPath: string,
): Promise<Server> {
  const azureFlags = [
    '--azure-credential=token-file',
    `--azure-token-file=${azure.tokenFile}`,
    `--azure-endpoint=${azure.endpoint}`,
    `--azure-ca-file=${azure.caFile}`,
  ];
  const flags = [
    '--port=0',
    `--state-namespace=${stateNamespace}`,
    `--kubeconfig=${kubeconfigPath}`,
    ...(dataDir ? [`--data-dir=${dataDir}`] : []),
    ...(withNodes ? ['--workload-access'] : []),
    ...(signIn ? ['--auth=proxy', '--trusted-proxy=127.0.0.1', '--cloud-scope=*'] : []),
  ];
  await using running = new AsyncDisposableStack();
  const startedAt = performance.now();
  const started = await startProcess(
    [
      process.execPath,
      '--inspect=127.0.0.1:0',
      entry,
      'serve',
      ...flags,
      ...(withAzure ? azureFlags : []),
    ],
    { env: {} },
  );
  running.defer(async () => {
    await started.stop('SIGKILL');
  });
  const { url } = started;
  const { headers } = ADMINISTRATOR;
  const items = async <Item>(path: string): Promise<Item[]> =>
    ((await (await fetch(`${url}/api/v1/${path}`, { headers })).json()) as { items: Item[] }).items;

  const isComplete = async (): Promise<boolean> => {
    if (!(await fetch(`${url}/readyz`)).ok) return false;
    const counts = (await items<Pool>('pools')).flatMap((pool) => Object.values(pool.instances));
    const instances = counts.reduce((sum, count) => sum + count, 0);
    return instances >= clusters.length * POOLS_PER_CLUSTER * POOL_SIZE;
  };
  await until('the complete fleet', isComplete, 50);
  const startMs = performance.now() - startedAt;

  const { send, close } = await connectInspector(/ws:\/\/\S+/.exec(started.output())?.[0] ?? '');
  running.defer(close);
  // A server that has crashed hangs, and does not say why, until its inspector has gone.
  started.printed(/Waiting for the debugger to disconnect/).then(
    () => {
      started.child.stderr?.pipe(process.stderr);
      close();
    },
    () => {},
  );
  const owned = running.move();
  return {
    url,
    startedAt,
    startMs,
    send,
    items,
    usage: () => evaluate<Usage>(send, USAGE),
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

/** A server collects the garbage of its first lists once, which is no part of a change's cost. */
export function untilStartUpIsOver(
  { startedAt, startMs }: Server,
  minuteSeconds: number,
): Promise<void> {
  return sleep(Math.max(startedAt + startMs + minuteSeconds * 500 - performance.now(), 0));
}

/** Only Azure knows the sizes that are running. */
export function untilAzureIsRead(server: Server): Promise<void> {
  const isRead = ({ running }: Pool): boolean => running.sizes.length > 0;
  return until('Azure', async () => (await server.items<Pool>('pools')).every(isRead), 2000);
}
