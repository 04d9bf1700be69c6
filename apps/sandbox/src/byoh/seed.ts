import {
  createCluster,
  createControlPlane,
  createDeployment,
  metadataAt,
  type PoolSeed,
} from '../cluster-api/seed.ts';
import { digest } from '../engine/random.ts';
import type { World } from '../engine/world.ts';
import type { Site } from '../seed/sites.ts';
import {
  BOOTSTRAP_KUBECONFIG,
  BYO_CLUSTER,
  BYO_HOST,
  BYO_MACHINE_TEMPLATE,
  INSTALLER_TEMPLATE,
} from './kinds.ts';

// Reserved domains, so that nothing can ever answer there.
const REGISTRY = 'registry.example/byoh-bundles';
const MANAGEMENT = 'https://management.example:6443';

const ROLES = [...Array<string>(4).fill('control-plane'), ...Array<string>(5).fill('worker')];

/** Three control-plane Machines and three workers, on hosts with one and two to spare. */
export function createHostCluster(world: World, site: Site): void {
  const { name, namespace } = site;
  for (const [index, role] of ROLES.entries()) registerHost(world, site, role, index + 1);
  issueKubeconfig(world, site);
  const bundle = { bundleRepo: REGISTRY, bundleType: 'k8s' };
  const { apiVersion, kind } = world.create(INSTALLER_TEMPLATE, metadataAt(site), {
    template: { spec: bundle },
  });
  const poolOf = (suffix: string, role: string): PoolSeed => {
    const spec = {
      selector: { matchLabels: { site: name, role } },
      installerRef: { apiVersion, kind, namespace, name },
    };
    const metadata = metadataAt(site, suffix);
    const infrastructure = world.create(BYO_MACHINE_TEMPLATE, metadata, { template: { spec } });
    return { suffix, replicas: 3, infrastructure };
  };
  const infrastructure = world.create(BYO_CLUSTER, metadataAt(site), {
    controlPlaneEndpoint: { host: `${name}.datacentre.example`, port: 6443 },
    bundleLookupBaseRegistry: REGISTRY,
  });
  const plane = createControlPlane(world, site, poolOf('control-plane', 'control-plane'));
  createCluster(world, site, infrastructure, plane);
  createDeployment(world, site, poolOf('workers', 'worker'));
}

function registerHost(world: World, site: Site, role: string, number: number): void {
  const name = `${site.name}-host-${number}`;
  const labels = { site: site.name, role };
  const host = world.create(BYO_HOST, { name, namespace: site.namespace, labels }, {});
  world.setStatus(host, {
    hostinfo: { osname: 'linux', osimage: 'Ubuntu 24.04.3 LTS', architecture: 'amd64' },
    network: [
      {
        networkInterfaceName: 'eno1',
        macAddr: `02${digest(name).toString('hex', 0, 5).replaceAll(/../g, ':$&')}`,
        ipAddrs: [`10.40.${digest(site.name)[0]}.${10 + number}/24`],
        connected: true,
        isDefault: true,
      },
    ],
  });
}

function issueKubeconfig(world: World, site: Site): void {
  const token = `${world.random.letters(6)}.${world.random.letters(16)}`;
  const request = world.create(BOOTSTRAP_KUBECONFIG, metadataAt(site, 'registration'), {
    apiserver: MANAGEMENT,
    'certificate-authority-data': Buffer.from('A simulated authority').toString('base64'),
  });
  const kubeconfig = {
    clusters: [{ name: 'management', cluster: { server: MANAGEMENT } }],
    users: [{ name: 'bootstrap', user: { token } }],
  };
  world.setStatus(request, { bootstrapKubeconfigData: JSON.stringify(kubeconfig) });
}
