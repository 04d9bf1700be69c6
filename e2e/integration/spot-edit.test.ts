import type { Draft, Preview } from '@rollcall/model';
import { editOf } from '@rollcall/providers/testing';
import { type Sandbox, startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parseDocument } from 'yaml';
import { systemClock } from '@rollcall/clock';
import { patch, read } from '../support/kube.ts';
import { manifestsIn, readManifest } from '../support/manifests.ts';
import { azureOf, type Rollcall, startRollcall } from '../support/rollcall.ts';
import { hasUpstream, upstreamPath } from '../support/upstream.ts';

it.skipIf(!hasUpstream)("upstream's examples have no errors", () => {
  const examples = manifestsIn('spot')
    .filter((path) => !path.includes('rest-openapi'))
    .flatMap((path) => readManifest(path))
    .filter(({ kind }) => kind.startsWith('OceanAks'));
  expect(examples).toHaveLength(4);
  for (const example of examples) {
    // From an empty spec, since a fault that an object already had is only a warning.
    const blank = { ...example, spec: {} };
    const { violations } = editOf([blank], blank, (copy) => (copy.spec = example.spec));
    expect(violations.filter(({ level }) => level === 'error')).toEqual([]);
  }
});

describe('in the sandbox', () => {
  let sandbox: Sandbox;
  let rollcall: Rollcall;
  let cluster: string;
  // Jumping ahead brings the next poll of Spot forward.
  let aheadMs = 0;
  const clock = { ...systemClock, now: () => Date.now() + aheadMs };
  const POLICY = 'updatePolicy.0';
  const SCOPE = `${POLICY}.rollConfig.0`;

  beforeAll(async () => {
    sandbox = await startSandbox({
      clusters: 6,
      only: ['spot'],
      stepMs: 50,
      crds: hasUpstream ? [upstreamPath('crds', 'spot')] : [],
    });
    const { endpoint, caFile, tokenFile } = sandbox.spot;
    rollcall = await startRollcall({
      kubeconfig: sandbox.kubeconfigPath,
      azure: azureOf(sandbox),
      spot: { endpoint, caFile, tokenFile },
      clock,
    });
    [{ name: cluster }] = await rollcall.api.list<any>('/objects?kind=OceanAks');
  });

  afterAll(async () => {
    await rollcall?.close();
    await sandbox?.stop();
  });

  const groupRow = (group: string) => rollcall.api.object('OceanAksVng', `${cluster}-${group}`);
  const live = async (group: string): Promise<any> => read(sandbox.client, await groupRow(group));

  function vms() {
    const { cloud } = sandbox.azure;
    return cloud
      .scaleSets()
      .filter(({ resourceGroup }) => resourceGroup.includes(`_${cluster}_`))
      .flatMap((set) =>
        cloud
          .instances(set)
          .map(({ instanceId }) => `${set.name}${instanceId.toString(36).padStart(6, '0')}`),
      );
  }

  /** Waits until Rollcall lists the nodes that exist, with no roll running. */
  async function seen() {
    const listed = async () => {
      aheadMs += 30_000;
      const names = ['general', 'batch', 'ungrouped'].map((pool) => `${cluster}-${pool}`);
      const instances = await Promise.all(names.map((name) => rollcall.api.instances(name)));
      const nodes = instances
        .flat()
        .filter(({ node }) => node.ready)
        .map(({ node }) => node.name);
      expect(new Set(nodes)).toEqual(new Set(vms()));
      return (await rollcall.api.cluster(cluster)).health;
    };
    await expect.poll(listed, { interval: 200 }).not.toBe('rolling');
  }

  async function edit(group: string, fields: Record<string, unknown>): Promise<Draft> {
    const { id } = await groupRow(group);
    const { yaml: base } = await rollcall.api.get<{ yaml: string }>(`/objects/${id}`);
    const document = parseDocument(base);
    for (const [path, value] of Object.entries(fields))
      document.setIn(['spec', 'forProvider', ...path.split('.')], value);
    return { objectId: id, base, yaml: String(document) };
  }

  async function action(group: string, name: string, values = {}): Promise<Draft> {
    const { id } = await rollcall.api.pool(`${cluster}-${group}`);
    return (await rollcall.api.send<Draft>('POST', `/pools/${id}/actions/${name}`, { values }))
      .body;
  }

  async function preview({ objectId, ...texts }: Draft): Promise<Preview> {
    return (await rollcall.api.send<Preview>('POST', `/objects/${objectId}/preview`, texts)).body;
  }

  /** Saves an edit to `general`, and finds that the sandbox replaces as many nodes as predicted. */
  async function expectSaved(draft: Draft, verdict: string, replaces: number) {
    const { objectId, ...texts } = draft;
    await seen();
    const before = vms();
    expect(await preview(draft)).toMatchObject({ problems: [], impact: { verdict, replaces } });
    expect((await rollcall.api.send('PUT', `/objects/${objectId}`, texts)).status).toBe(200);
    await expect
      .poll(async () => {
        const { metadata, spec, status } = await live('general');
        const { reason } = status.conditions.find(({ type }) => type === 'Synced');
        if (!metadata.annotations['crossplane.io/paused'])
          expect(status.atProvider).toMatchObject(spec.forProvider);
        return (reason === 'ReconcilePaused') === 'crossplane.io/paused' in metadata.annotations;
      })
      .toBe(true);
    const gone = () => before.filter((name) => !vms().includes(name));
    await expect.poll(gone).toHaveLength(replaces);
    await seen();
    expect(gone()).toHaveLength(replaces);
  }

  it('a node setting rolls its own group, and an unstarred one rolls nothing', async () => {
    await expectSaved(await edit('general', { osDiskSizeGb: 256 }), 'replaces', 4);
    await expectSaved(await edit('general', { 'filters.0.minVcpu': 8 }), 'needs-roll', 0);
  });

  it('scales', async () => {
    await expectSaved(await action('general', 'scale', { min: 5 }), 'in-place', 0);
    expect(await rollcall.api.pool(`${cluster}-general`)).toMatchObject({ ready: 5 });
  });

  it('changes the version, but not past the control plane', async () => {
    const { problems } = await preview(await action('general', 'version', { version: '1.99' }));
    expect(problems).toMatchObject([
      { path: 'spec.forProvider.kubernetesVersion', line: expect.any(Number) },
    ]);
    await expectSaved(await action('general', 'version', { version: 'v1.32' }), 'replaces', 5);
  });

  it('holds an edit while paused, and rolls on resuming', async () => {
    await expectSaved(await action('general', 'pause'), 'in-place', 0);
    await expectSaved(await edit('general', { 'labels.tier': 'gold' }), 'needs-roll', 0);
    await expectSaved(await action('general', 'resume'), 'replaces', 5);
  });

  it('rolls only what the scope names', async () => {
    const other = { [`${SCOPE}.vngIds`]: [(await live('batch')).status.atProvider.id] };
    await expectSaved(await edit('general', { ...other, osDiskSizeGb: 64 }), 'needs-roll', 2);
    const [first] = await rollcall.api.instances(`${cluster}-general`);
    const one = { [`${SCOPE}.vngIds`]: [], [`${SCOPE}.nodeNames`]: [first!.node.name] };
    await expectSaved(await edit('general', { ...one, osDiskSizeGb: 96 }), 'needs-roll', 1);
  });

  it('rolls nothing for a new policy, then the whole cluster for a new bound', async () => {
    const policy = { [`${SCOPE}.nodeNames`]: [], [`${POLICY}.conditionedRoll`]: false };
    await expectSaved(await edit('general', policy), 'in-place', 0);
    await expectSaved(await action('general', 'scale', { max: 21 }), 'replaces', 7);
  });

  it('names a controller that owns the group', async () => {
    const ownerReferences = [
      { apiVersion: 'example.org/v1', kind: 'XCluster', name: 'shop', uid: 'x', controller: true },
    ];
    await patch(sandbox.client, await groupRow('batch'), { metadata: { ownerReferences } });
    await expect
      .poll(async () => preview(await edit('batch', { maxCount: 9 })))
      .toMatchObject({ impact: { verdict: 'reverted' }, owners: [{ name: 'XCluster' }] });
  });
});
