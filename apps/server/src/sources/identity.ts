import { hasStatus, type KubeClient, type KubeObject } from '@rollcall/kube';
import { present, text } from '@rollcall/providers';

/**
 * The UID of kube-system, which stays the same whatever the context is called and whichever tunnel
 * reaches it. Without the right to read that, the address must do.
 */
export async function identifyServer(client: KubeClient, signal: AbortSignal): Promise<string> {
  try {
    const { body } = await client.request<KubeObject>({
      path: '/api/v1/namespaces/kube-system',
      signal,
    });
    return text(body, 'metadata.uid') ?? addressOf(client);
  } catch (error) {
    if (hasStatus(error, 403, 404)) return addressOf(client);
    throw error;
  }
}

/** One private address is many clusters, when each is behind its own proxy or TLS name. */
export function addressOf({ context }: KubeClient): string {
  const { origin, pathname } = new URL(context.server);
  const { proxyUrl, tlsServerName } = context.load().getCurrentCluster() ?? {};
  // The rest of a proxy's URL can hold a password.
  const route = present([tlsServerName, URL.parse(proxyUrl ?? '')?.host]);
  return [`${origin}${pathname.replace(/\/$/, '')}`, ...route].join(' ');
}

/** Who the API server takes us for. Before Kubernetes 1.28 it cannot say, so the kubeconfig's name is used. */
export async function identifyUser(client: KubeClient, signal: AbortSignal): Promise<string> {
  const apiVersion = 'authentication.k8s.io/v1';
  const request = {
    path: `/apis/${apiVersion}/selfsubjectreviews`,
    body: { apiVersion, kind: 'SelfSubjectReview' },
  };
  const review = await client
    .request({ ...request, method: 'POST', signal })
    .catch((error: unknown) => {
      if (!hasStatus(error, 403, 404, 405)) throw error;
    });
  return (
    text(review, 'body.status.userInfo.username') ??
    client.context.load().getCurrentUser()?.name ??
    'unknown'
  );
}
