import { column, defineCrd } from '../../crds/define-crd.ts';
import {
  choice,
  countOrPercent,
  each,
  type Fields,
  flag,
  integer,
  list,
  object,
  type Schema,
  text,
  timestamp,
} from '../../crds/schema.ts';
import {
  CLUSTER_COLUMN,
  COUNTERS,
  DELETION_TIMEOUTS,
  FAILURE,
  observed,
  reference,
  REPLICA_COLUMNS,
  TEMPLATE_METADATA,
} from './shared.ts';

const BOOTSTRAP = { group: 'bootstrap.cluster.x-k8s.io', version: 'v1beta2' };

function flags(program: string): Schema {
  return list(
    object({ 'name!': text('The flag, without dashes in front.'), 'value!': text('Its value.') }),
    `Extra command-line flags for ${program}.`,
  );
}

const NODE_REGISTRATION = object(
  {
    name: text("The Node's name. It may be a cloud-init expression."),
    criSocket: text("The container runtime's socket."),
    kubeletExtraArgs: flags('the kubelet'),
    taints: list(
      object({
        'key!': text("The taint's key."),
        value: text("The taint's value."),
        'effect!': text('One of NoSchedule, PreferNoSchedule and NoExecute.'),
      }),
      'Taints that the Node registers with.',
    ),
  },
  'How the kubelet registers its Node.',
);

const FILE = object({
  'path!': text('Where to write it.'),
  owner: text('Its user and group, such as root:root.'),
  permissions: text('Its mode, as a quoted string such as "0644".'),
  encoding: choice(['base64', 'gzip', 'gzip+base64'], 'How the content is packed.'),
  content: text('Its text. Put anything secret in contentFrom.'),
  contentFrom: object(
    {
      'secret!': object(
        { 'name!': text("The Secret's name."), 'key!': text('The key within it.') },
        'A Secret in this namespace.',
      ),
    },
    'Takes the text from elsewhere.',
  ),
});

const CONFIG: Fields = {
  clusterConfiguration: object(
    {
      apiServer: object(
        {
          extraArgs: flags('kube-apiserver'),
          certSANs: list(text(), 'More names and addresses for its certificate.'),
        },
        'Settings of the API server.',
      ),
      controllerManager: object(
        { extraArgs: flags('kube-controller-manager') },
        'Settings of the controller manager.',
      ),
      scheduler: object({ extraArgs: flags('kube-scheduler') }, 'Settings of the scheduler.'),
      etcd: object(
        {
          local: object(
            { dataDir: text('The folder for its data.'), extraArgs: flags('etcd') },
            'Runs etcd on the control plane machines.',
          ),
        },
        "Where the cluster's state is kept.",
      ),
      imageRepository: text('The registry that control plane images come from.'),
    },
    'Settings of the control plane as a whole.',
  ),
  initConfiguration: object(
    { nodeRegistration: NODE_REGISTRATION },
    'Settings for the first control plane machine.',
  ),
  joinConfiguration: object(
    {
      nodeRegistration: NODE_REGISTRATION,
      discovery: object(
        {
          bootstrapToken: object(
            {
              token: text('The secret that lets a machine join. The controller fills it in.'),
              apiServerEndpoint: text('The host and port to join.'),
              caCertHashes: list(text(), "Fingerprints of the cluster's certificate authority."),
            },
            'Joins with a short-lived token.',
          ),
        },
        'How a new machine finds and trusts the cluster.',
      ),
    },
    'Settings for machines that join a running cluster.',
  ),
  files: list(FILE, 'Files to write before kubeadm runs.'),
  preKubeadmCommands: list(text(), 'Shell commands to run before kubeadm.'),
  postKubeadmCommands: list(text(), 'Shell commands to run after kubeadm.'),
  users: list(
    object({
      'name!': text('The login name.'),
      passwd: text('The hash of its password.'),
      sudo: text('Its sudo rule.'),
      sshAuthorizedKeys: list(text(), 'Public keys that may sign in as it.'),
    }),
    'Accounts to create on the machine.',
  ),
  format: choice(['cloud-config', 'ignition'], 'The language of the start-up script.'),
  verbosity: integer('How much kubeadm logs.'),
};

const ROLLOUT = object(
  {
    after: timestamp('Once this time passes, every machine from before it is replaced.'),
    before: object(
      {
        certificatesExpiryDays: integer(
          'Replace a machine whose certificates end within this many days.',
        ),
      },
      'Replaces machines ahead of a deadline.',
    ),
    strategy: object(
      {
        'type!': choice(['RollingUpdate'], 'Machines are replaced one at a time.'),
        rollingUpdate: object(
          {
            maxSurge: countOrPercent(
              '1 adds a machine before removing one. 0 removes first, and needs three replicas.',
            ),
          },
          'The order of each replacement.',
        ),
      },
      'How old machines give way to new ones.',
    ),
  },
  'When and how machines are replaced.',
);

export const KUBEADM_CRDS = [
  defineCrd({
    ...BOOTSTRAP,
    kind: 'KubeadmConfig',
    description: 'What the start-up script of a Machine or a MachinePool is made from.',
    spec: CONFIG,
    status: {
      ...observed(FAILURE),
      dataSecretName: text(),
      initialization: object({ dataSecretCreated: flag() }),
    },
    columns: [CLUSTER_COLUMN],
  }),
  defineCrd({
    ...BOOTSTRAP,
    kind: 'KubeadmConfigTemplate',
    description: 'The pattern for KubeadmConfigs. An edit reaches future Machines only.',
    spec: {
      'template!': object(
        { metadata: TEMPLATE_METADATA, spec: object(CONFIG, 'The spec of each KubeadmConfig.') },
        'What each KubeadmConfig is made from.',
      ),
    },
  }),
  defineCrd({
    group: 'controlplane.cluster.x-k8s.io',
    version: 'v1beta2',
    kind: 'KubeadmControlPlaneTemplate',
    description: "The pattern for the control planes of a ClusterClass's clusters.",
    spec: {
      'template!': object(
        {
          spec: object(
            { kubeadmConfigSpec: object(CONFIG, 'How its machines start.') },
            'The spec of each KubeadmControlPlane.',
          ),
        },
        'What each KubeadmControlPlane is made from.',
      ),
    },
  }),
  defineCrd({
    group: 'controlplane.cluster.x-k8s.io',
    version: 'v1beta2',
    kind: 'KubeadmControlPlane',
    shortNames: ['kcp'],
    description: "The Machines that run a cluster's API servers and etcd.",
    spec: {
      replicas: integer('How many machines to run. Keep it odd, so that etcd has a majority.'),
      'version!': text(
        'The Kubernetes version. A change replaces every machine, and may not skip a minor version.',
      ),
      'machineTemplate!': object(
        {
          metadata: TEMPLATE_METADATA,
          'spec!': object(
            {
              'infrastructureRef!': reference(
                'The template of the VMs. Pointing at another replaces every machine.',
              ),
              deletion: DELETION_TIMEOUTS,
            },
            'The spec of each Machine.',
          ),
        },
        'What each Machine is made from.',
      ),
      kubeadmConfigSpec: object(
        CONFIG,
        'How kubeadm sets up each machine. Most changes replace every machine.',
      ),
      rollout: ROLLOUT,
    },
    status: {
      ...observed({
        ...FAILURE,
        ...each(integer(), 'readyReplicas', 'updatedReplicas', 'unavailableReplicas'),
      }),
      ...COUNTERS,
      ...each(text(), 'selector', 'version'),
      initialization: object({ controlPlaneInitialized: flag() }),
    },
    scalable: true,
    columns: [CLUSTER_COLUMN, ...REPLICA_COLUMNS, column('Version', '.spec.version')],
  }),
];
