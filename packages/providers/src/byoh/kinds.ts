import type { KindSpec } from '../core/provider.ts';
import {
  describeBootstrapKubeconfig,
  describeByoCluster,
  describeByoMachine,
  describeHost,
  describeInstaller,
  describeTemplate,
} from './describe.ts';
import { GROUP } from './names.ts';

const base = { group: GROUP, versions: ['v1beta1'] };

export const MACHINE_KINDS: KindSpec[] = [
  { ...base, kind: 'ByoCluster', keep: ['spec', 'status.ready'], describe: describeByoCluster },
  { ...base, kind: 'ByoClusterTemplate', keep: [], describe: describeByoCluster },
  {
    ...base,
    kind: 'ByoMachine',
    keep: ['spec.selector', 'spec.providerID'],
    describe: describeByoMachine,
  },
  { ...base, kind: 'ByoMachineTemplate', keep: ['spec.template.spec'], describe: describeTemplate },
  { ...base, kind: 'K8sInstallerConfig', keep: [], describe: describeInstaller },
  {
    ...base,
    kind: 'K8sInstallerConfigTemplate',
    keep: ['spec.template.spec'],
    describe: describeInstaller,
  },
];

export const HOST_KINDS: KindSpec[] = [
  {
    ...base,
    kind: 'ByoHost',
    keep: ['status.machineRef', 'status.hostinfo', 'status.network'],
    secrets: ['spec.uninstallationScript'],
    readOnly:
      "Only a host's own agent and the provider's controller may change a ByoHost. Set labels with the agent's --label flag.",
    root: ({ id }) => id,
    describe: describeHost,
  },
  {
    ...base,
    kind: 'BootstrapKubeconfig',
    keep: [],
    secrets: ['status.bootstrapKubeconfigData'],
    describe: describeBootstrapKubeconfig,
  },
];
