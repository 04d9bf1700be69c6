import { describe, expect, test } from 'vitest';
import {
  cluster,
  condition,
  controlPlane,
  deployment,
  machine,
  machinePool,
  poolMachine,
} from '../testing/capi-fixtures.ts';
import { fleetOf, minutesAgo } from '../testing/fleet-of.ts';

const shop = (...objects) => fleetOf([...cluster(), controlPlane(), ...objects.flat()]);
const two = [machine('a'), machine('b')];

describe('counts', () => {
  test('come from the Machines, whatever the counters say', () => {
    const sick = machine('b', { status: { conditions: [condition('NodeReady', 'False', 1)] } });
    expect(shop(deployment(), machine('a'), sick).pool('shop-md').row).toMatchObject({
      desired: 2,
      ready: 1,
      health: 'degraded',
    });
  });

  test('come from the counters where there are no Machines, and an omitted counter is zero', () => {
    const status = { readyReplicas: undefined, upToDateReplicas: 1 };
    expect(shop(deployment({ status })).pool('shop-md').row).toMatchObject({
      ready: 0,
      outdated: 1,
      health: 'failed',
    });
  });

  test('are unknown while Cluster API cannot see the Nodes', () => {
    const blind = {
      status: { conditions: [condition('NodeReady', 'Unknown', 60, { reason: 'ConnectionDown' })] },
    };
    const fleet = shop(deployment(), machine('a', blind), machine('b', blind));
    expect(fleet.findings).toEqual([]);
    expect(fleet.pool('shop-md').instances.map(({ ready }) => ready)).toEqual([null, null]);
    expect(fleet.pool('shop-md').row.health).toBe('unknown');
  });

  test('a Machine that no controller has seen yet is joining', () => {
    const fresh = {
      ...machine('b', { metadata: { creationTimestamp: minutesAgo(0) } }),
      status: undefined,
    };
    expect(shop(deployment(), machine('a'), fresh).pool('shop-md').row).toMatchObject({
      ready: 1,
      health: 'rolling',
    });
  });
});

describe('outdated', () => {
  const outdated = (parts) => shop(deployment(parts), two).pool('shop-md').row.outdated;

  test('follows a roll time only once it has passed, and only for older sets', () => {
    const rollTimes = [minutesAgo(1), minutesAgo(-1), minutesAgo(600)];
    expect(rollTimes.map((after) => outdated({ spec: { rollout: { after } } }))).toEqual([2, 0, 0]);
  });

  test('follows the template', () => {
    expect(
      outdated({
        spec: { template: { spec: { version: 'v1.33.5', infrastructureRef: { name: 'bigger' } } } },
      }),
    ).toBe(2);
  });

  test("is unknown for a pool's Machines without Azure, which always claim to be up to date", () => {
    const claims = {
      status: { conditions: [condition('NodeReady', 'True'), condition('UpToDate', 'True')] },
    };
    expect(
      shop(machinePool(), poolMachine(1, claims), poolMachine(2, claims)).pool('shop-mp').row,
    ).toMatchObject({ ready: 2, outdated: null });
  });
});

describe('nothing is left out', () => {
  const pools = (fleet) =>
    fleet.projected[0].pools.map(({ row, instances }) => [row.name, instances.length]);

  test('Machines and MachineSets in no pool', () => {
    const [, set] = deployment();
    expect(
      pools(
        shop(
          set,
          two,
          machine('stray', {}, null),
          machine('other', {}, ['RKE2ControlPlane', 'rke']),
        ),
      ),
    ).toEqual([
      ['shop-cp', 0],
      ['shop-md-1', 2],
      ['rke', 1],
      ['Machines in no pool', 1],
    ]);
  });

  test('a pool whose Cluster is missing', () => {
    const fleet = fleetOf([...deployment(), ...two]);
    expect(fleet.clusters).toMatchObject([{ name: 'shop', ready: 2 }]);
    expect(fleet.findings.map(({ subject }) => subject)).toContain('Cluster shop');
  });

  test('a cluster on other infrastructure', () => {
    const docker = {
      apiGroup: 'infrastructure.cluster.x-k8s.io',
      kind: 'DockerCluster',
      name: 'shop',
    };
    const [object] = cluster({ spec: { infrastructureRef: docker, controlPlaneRef: null } });
    const fleet = fleetOf([object, machine('a', { spec: { providerID: 'docker:////a' } }, null)]);
    expect(fleet.clusters).toMatchObject([{ provider: 'capi', health: 'healthy', ready: 1 }]);
    expect(fleet.projected[0].pools[0].instances[0].vm.presence).toBe('not-applicable');
  });
});

test('equal names on two API servers have different ids', () => {
  const objects = [...cluster(), ...deployment()];
  const { clusters, pools } = fleetOf(objects, { elsewhere: { other: objects } });
  expect(new Set([...clusters, ...pools].map(({ id }) => id)).size).toBe(4);
});

test('ids never change, because bookmarks and records hold them', () => {
  const fleet = shop(deployment(), two);
  const { row, instances } = fleet.pool('shop-md');
  expect([row.clusterId, row.id, row.objectId, instances[0].id]).toMatchInlineSnapshot(`
    [
      "6fded8ed108f21b4f052",
      "cdafe71e0c742fa3ea2c",
      "5f602c4df66bd89c3e49",
      "5eed9df0e7cb413f25a8",
    ]
  `);
});
