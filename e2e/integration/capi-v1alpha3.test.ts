import { dirname } from 'node:path';
import type { KubeObject } from '@rollcall/kube';
import { type ControlPlane, installCrds, readCrds, startControlPlane } from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { patch, pathOf } from '../support/kube.ts';
import { readManifest } from '../support/manifests.ts';
import { type Rollcall, startRollcall } from '../support/rollcall.ts';
import { hasUpstream, upstreamPath } from '../support/upstream.ts';

const TEMPLATES = { vms: '', sets: '-machinepool', aks: '-aks' };
const SECRET = 'planted-client-secret';

describe.skipIf(!hasUpstream)('the v0.4.5 templates on the v1alpha3 CRDs', () => {
  let plane: ControlPlane;
  let rollcall: Rollcall;
  let objects: KubeObject[];

  beforeAll(async () => {
    plane = await startControlPlane();
    await installCrds(
      plane,
      await readCrds(['capi-v1alpha3', 'capz-v1alpha3'].map((set) => upstreamPath('crds', set))),
    );
    objects = Object.entries(TEMPLATES).flatMap(([name, suffix]) =>
      readManifest(`capi/capz-v0.4.5-cluster-template${suffix}.yaml`, {
        CLUSTER_NAME: name,
        AZURE_CLIENT_SECRET: SECRET,
        // AKS versions had no "v" then.
        ...(name === 'aks' && { KUBERNETES_VERSION: '1.33.5' }),
      }),
    );
    // Not strictly, because the templates set fields that their own CRDs prune.
    for (const body of objects) {
      const path = dirname(pathOf({ ...body, name: body.metadata.name, namespace: 'default' }));
      await plane.client.request({ method: 'POST', path, body });
    }
    rollcall = await startRollcall({ kubeconfig: plane.kubeconfigPath });
  });

  afterAll(async () => {
    await rollcall?.close();
    await plane?.stop();
  });

  it('shows three clusters, with the pools of both API groups', async () => {
    const pools = await rollcall.api.list<any>('/pools');
    expect(
      pools
        .map(
          ({ clusterName, provider, name, desired }) =>
            `${clusterName} ${provider} ${name} ${desired}`,
        )
        .toSorted(),
    ).toEqual([
      'aks aks agentpool0 2',
      'aks aks agentpool1 2',
      'sets capz sets-control-plane 3',
      'sets capz sets-mp-0 2',
      'vms capz vms-control-plane 3',
      'vms capz vms-md-0 2',
    ]);
    expect(await rollcall.api.sources()).toMatchObject([{ state: 'live' }]);
  });

  it('has a page for each object, without the credential in its azure.json', async () => {
    expect(JSON.stringify(objects)).toContain(SECRET);
    for (const { kind, metadata } of objects) {
      const page = await rollcall.api.get<any>(
        `/objects/${(await rollcall.api.object(kind, metadata.name)).id}`,
      );
      expect(page.sections, `${kind} ${metadata.name}`).not.toEqual([]);
      expect(JSON.stringify(page)).not.toContain(SECRET);
    }
  });

  it('counts each instance once when the controllers double the list', async () => {
    const set = 'aks-agentpool0-12345678-vmss';
    const ids = [0, 1].map(
      (id) =>
        `azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachineScaleSets/${set}/virtualMachines/${id}`,
    );
    const pool = await rollcall.api.object('MachinePool', 'agentpool0');
    const nodeRefs = [{ name: `${set}000000` }, { name: `${set}000001` }];
    await patch(plane.client, pool, { spec: { providerIDList: ['', '', ...ids] } });
    await patch(
      plane.client,
      pool,
      { status: { replicas: 4, readyReplicas: 2, nodeRefs } },
      'status',
    );
    await expect
      .poll(() => rollcall.api.pool('agentpool0'))
      .toMatchObject({ ready: 2, health: 'healthy' });
    expect((await rollcall.api.instances('agentpool0')).map(({ name }) => ({ name }))).toEqual(
      nodeRefs,
    );
  });
});
