// The baseline of a cold start, run as `bare-list.ts KUBECONFIG PATH...`. It times only the lists.
import { KubeClient, type KubeContext, loadContexts } from '@rollcall/kube';

const [kubeconfig, ...paths] = process.argv.slice(2);
const client = new KubeClient(loadContexts({ kubeconfig })[0] as KubeContext);
const startedAt = performance.now();
const lists = await Promise.all(
  paths.map((path) =>
    client.request<{ items: unknown[] }>({
      path,
      query: { resourceVersion: '0' },
      silenceLimitMs: 120_000,
    }),
  ),
);
const elapsedMs = performance.now() - startedAt;
await client.close();
globalThis.gc?.();
console.log(
  JSON.stringify({
    elapsedMs,
    residentBytes: process.memoryUsage.rss(),
    peakBytes: process.resourceUsage().maxRSS * 1024,
    objects: lists.reduce((sum, { body }) => sum + body.items.length, 0),
  }),
);
