import { ENDPOINT, OLD_CONDITIONS, SELECTOR } from '../cluster-api/crds/shared.ts';
import { column, defineCrd, type KindDefinition } from '../crds/define-crd.ts';
import { each, type Fields, flag, list, object, type Schema, text } from '../crds/schema.ts';
import { group } from './kinds.ts';

function reference(description: string): Schema {
  return object(
    {
      apiVersion: text('Its API group and version.'),
      kind: text('Its kind.'),
      namespace: text('Its namespace.'),
      name: text('Its name.'),
    },
    description,
  );
}

function templateOf(spec: Fields): Fields {
  const fields = { 'spec!': object(spec, 'The spec of each object made from it.') };
  return { 'template!': object(fields, 'What is copied. An edit changes only later copies.') };
}

const CLUSTER: Fields = {
  controlPlaneEndpoint: { ...ENDPOINT, required: ['host', 'port'] },
  bundleLookupBaseRegistry: text('The registry from which hosts pull Kubernetes bundles.'),
};

const MACHINE: Fields = {
  selector: { ...SELECTOR, description: 'Picks the hosts that it may take. Unset, any will do.' },
  installerRef: reference('The template that says how Kubernetes is installed on the host.'),
  providerID: text("Names the host's Node. The controller fills it in."),
};

const BUNDLE: Fields = {
  'bundleRepo!': text('The repository that holds the bundles.'),
  'bundleType!': text('Which sort of bundle to install, such as k8s.'),
};

const HOST_INFO = object(each(text(), 'osname', 'osimage', 'architecture'));

const KINDS: Omit<KindDefinition, 'group' | 'version'>[] = [
  {
    kind: 'ByoCluster',
    shortNames: ['byoc'],
    description: 'The infrastructure of a cluster that runs on registered hosts.',
    spec: CLUSTER,
    status: { ready: flag(), conditions: OLD_CONDITIONS },
  },
  {
    kind: 'ByoClusterTemplate',
    shortNames: ['byoct'],
    description: 'What a ClusterClass makes ByoClusters from.',
    spec: templateOf(CLUSTER),
  },
  {
    kind: 'ByoMachine',
    shortNames: ['byom'],
    description: "A Machine's claim on one host.",
    spec: MACHINE,
    status: { ready: flag(), hostinfo: HOST_INFO, conditions: OLD_CONDITIONS },
  },
  {
    kind: 'ByoMachineTemplate',
    description: 'What a pool makes its ByoMachines from.',
    spec: templateOf(MACHINE),
  },
  {
    kind: 'ByoHost',
    shortNames: ['byoh'],
    description: 'A host, as its agent registered it.',
    spec: {
      bootstrapSecret: reference('The Secret with which it joins its cluster.'),
      installationSecret: reference('The Secret with the scripts that install Kubernetes.'),
      uninstallationScript: text('What the agent runs when the host is released.'),
    },
    status: {
      machineRef: reference('The ByoMachine that holds it.'),
      hostinfo: HOST_INFO,
      network: list(
        object({
          ...each(text(), 'macAddr!', 'networkInterfaceName'),
          ...each(flag(), 'connected', 'isDefault'),
          ipAddrs: list(text()),
        }),
      ),
      conditions: OLD_CONDITIONS,
    },
    columns: [
      column('OSName', '.status.hostinfo.osname'),
      column('OSImage', '.status.hostinfo.osimage'),
      column('Arch', '.status.hostinfo.architecture'),
    ],
  },
  {
    kind: 'K8sInstallerConfig',
    description: "How Kubernetes is installed on one ByoMachine's host.",
    spec: BUNDLE,
    status: { ready: flag(), installationSecret: reference('The Secret with its scripts.') },
  },
  {
    kind: 'K8sInstallerConfigTemplate',
    description: 'What K8sInstallerConfigs are made from.',
    spec: templateOf(BUNDLE),
  },
  {
    kind: 'BootstrapKubeconfig',
    description: 'Asks for a short-lived kubeconfig with which an agent can register its host.',
    spec: {
      'apiserver!': text("The management cluster's address, as https://host:port."),
      'certificate-authority-data!': text('Its certificate authority, as base64 of PEM.'),
      'insecure-skip-tls-verify': flag("Trusts the API server's certificate unchecked."),
    },
    status: { bootstrapKubeconfigData: text() },
  },
];

export const BYOH_CRDS = KINDS.map((kind) => defineCrd({ group, version: 'v1beta1', ...kind }));
