/** Stores an object as the API server would, but with none of its checks. `path` follows /registry/. */
export async function putInEtcd(etcdUrl: string, path: string, object: object): Promise<void> {
  const entry = {
    key: Buffer.from(`/registry/${path}`).toString('base64'),
    value: Buffer.from(JSON.stringify(object)).toString('base64'),
  };
  const response = await fetch(`${etcdUrl}/v3/kv/put`, {
    method: 'POST',
    body: JSON.stringify(entry),
  });
  const answer = await response.text();
  if (!response.ok) throw new Error(`etcd refused ${path}: ${answer}`);
}
