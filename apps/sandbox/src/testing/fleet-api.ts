import type { KubeClient } from '@rollcall/kube';

/** Short requests for the Cluster API and CAPZ objects of one namespace, in either generation. */
export class FleetApi {
  readonly #client: KubeClient;
  readonly #version: string;
  readonly #namespace: string;

  constructor(client: KubeClient, version: string, namespace: string) {
    this.#client = client;
    this.#version = version;
    this.#namespace = namespace;
  }

  async get(plural: string, name = ''): Promise<unknown> {
    return (await this.#client.request({ path: this.#path(plural, name) })).body;
  }

  async patch(plural: string, name: string, body: object): Promise<void> {
    const query = { fieldValidation: 'Strict' };
    await this.#client.request({ method: 'PATCH', path: this.#path(plural, name), query, body });
  }

  async delete(plural: string, name: string): Promise<void> {
    await this.#client.request({ method: 'DELETE', path: this.#path(plural, name) });
  }

  scale(plural: string, name: string, replicas: number): Promise<void> {
    return this.patch(plural, `${name}/scale`, { spec: { replicas } });
  }

  /** The default time is the next whole second, which is after every creation time so far. */
  roll(
    plural: string,
    name: string,
    time = Date.now() - (Date.now() % 1000) + 1000,
  ): Promise<void> {
    const after = new Date(time).toISOString();
    const spec = this.#version === 'v1beta2' ? { rollout: { after } } : { rolloutAfter: after };
    return this.patch(plural, name, { spec });
  }

  setPace(deployment: string, rollingUpdate: object): Promise<void> {
    const strategy = { rollingUpdate };
    const spec = this.#version === 'v1beta2' ? { rollout: { strategy } } : { strategy };
    return this.patch('machinedeployments', deployment, { spec });
  }

  #path(plural: string, rest: string): string {
    const prefix = plural === 'kubeadmcontrolplanes' ? 'controlplane.' : '';
    const api = plural.startsWith('azure')
      ? 'infrastructure.cluster.x-k8s.io/v1beta1'
      : `${prefix}cluster.x-k8s.io/${this.#version}`;
    return `/apis/${api}/namespaces/${this.#namespace}/${plural}/${rest}`;
  }
}
