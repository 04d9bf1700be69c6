import { column, conditionColumn, defineCrd } from '../../crds/define-crd.ts';
import {
  choice,
  countOrPercent,
  each,
  type Fields,
  flag,
  integer,
  list,
  object,
  text,
  timestamp,
} from '../../crds/schema.ts';
import {
  CLUSTER_NAME,
  COUNTERS,
  DELETION_TIMEOUTS,
  FAILURE,
  NODE_REFERENCE,
  observed,
  reference,
  REPLICA_COLUMNS,
  SELECTOR,
  TEMPLATE_METADATA,
} from './shared.ts';

const CORE = { group: 'cluster.x-k8s.io', version: 'v1beta2' };
const CLUSTER_COLUMN = column('Cluster', '.spec.clusterName');
const PHASE_COLUMN = column('Phase', '.status.phase');
const VERSION_COLUMN = column('Version', '.spec.template.spec.version');

const MACHINE_SPEC: Fields = {
  'clusterName!': CLUSTER_NAME,
  version: text(
    'The Kubernetes version, such as v1.33.5. In a MachineDeployment, a change replaces every machine.',
  ),
  'bootstrap!': object(
    {
      configRef: reference(
        'The configuration, or its template, that the start-up script is made from.',
      ),
      dataSecretName: text('The Secret that holds the finished start-up script.'),
    },
    'How a new machine joins the cluster.',
  ),
  'infrastructureRef!': reference(
    'The object, or its template, that describes the VM. Pointing a MachineDeployment at another replaces every machine.',
  ),
  failureDomain: text('The availability zone to run in.'),
  providerID: text("The VM's cloud id, copied from the infrastructure object."),
  minReadySeconds: integer('How long a machine must have been ready to count as available.'),
  deletion: DELETION_TIMEOUTS,
};

const TEMPLATE = object(
  { metadata: TEMPLATE_METADATA, 'spec!': object(MACHINE_SPEC, 'The spec of each Machine.') },
  'What each Machine is made from.',
);

const SET_SPEC: Fields = {
  'clusterName!': CLUSTER_NAME,
  replicas: integer('How many Machines to run.'),
  'selector!': SELECTOR,
  'template!': TEMPLATE,
  deletion: object(
    {
      order: choice(
        ['Random', 'Newest', 'Oldest'],
        'Which healthy Machine goes first. The default is Random.',
      ),
    },
    'How Machines are chosen when scaling down.',
  ),
};

const OLD_COUNTERS = each(integer(), 'readyReplicas', 'availableReplicas');
const INITIALIZATION = object(
  each(flag(), 'bootstrapDataSecretCreated', 'infrastructureProvisioned'),
);

const ROLLOUT = object(
  {
    after: timestamp('Once this time passes, every machine from before it is replaced.'),
    strategy: object(
      {
        'type!': choice(
          ['RollingUpdate', 'OnDelete'],
          'RollingUpdate replaces old machines by itself. OnDelete waits for you to delete each one.',
        ),
        rollingUpdate: object(
          {
            maxSurge: countOrPercent(
              'How many extra machines may run during a roll. A percentage rounds up. The default is 1.',
            ),
            maxUnavailable: countOrPercent(
              'How many machines may be missing during a roll. A percentage rounds down. The default is 0.',
            ),
          },
          'The pace of a rolling update.',
        ),
      },
      'How old machines give way to new ones.',
    ),
  },
  'When and how machines are replaced.',
);

export const MACHINE_CRDS = [
  defineCrd({
    ...CORE,
    kind: 'Machine',
    shortNames: ['ma'],
    description: 'One host that should become a Node.',
    spec: MACHINE_SPEC,
    status: {
      ...observed(FAILURE),
      phase: choice([
        'Pending',
        'Provisioning',
        'Provisioned',
        'Running',
        'Updating',
        'Deleting',
        'Deleted',
        'Failed',
        'Unknown',
      ]),
      initialization: INITIALIZATION,
      addresses: list(
        object({
          'type!': choice(['Hostname', 'ExternalIP', 'InternalIP', 'ExternalDNS', 'InternalDNS']),
          'address!': text(),
        }),
      ),
      nodeRef: object({ 'name!': text() }),
      nodeInfo: object(
        each(
          text(),
          'architecture!',
          'bootID!',
          'containerRuntimeVersion!',
          'kernelVersion!',
          'kubeProxyVersion!',
          'kubeletVersion!',
          'machineID!',
          'operatingSystem!',
          'osImage!',
          'systemUUID!',
        ),
      ),
      failureDomain: text(),
      ...each(timestamp(), 'lastUpdated', 'certificatesExpiryDate'),
      deletion: object(each(timestamp(), 'nodeDrainStartTime', 'waitForNodeVolumeDetachStartTime')),
    },
    columns: [
      CLUSTER_COLUMN,
      column('Node Name', '.status.nodeRef.name'),
      conditionColumn('Ready'),
      conditionColumn('UpToDate', 'Up-to-date'),
      PHASE_COLUMN,
      column('Version', '.spec.version'),
    ],
  }),
  defineCrd({
    ...CORE,
    kind: 'MachineSet',
    shortNames: ['ms'],
    description: 'A number of identical Machines: one revision of a MachineDeployment.',
    spec: SET_SPEC,
    status: {
      ...observed({ ...FAILURE, ...OLD_COUNTERS, fullyLabeledReplicas: integer() }),
      ...COUNTERS,
      selector: text(),
    },
    scalable: true,
    columns: [CLUSTER_COLUMN, ...REPLICA_COLUMNS, VERSION_COLUMN],
  }),
  defineCrd({
    ...CORE,
    kind: 'MachineDeployment',
    shortNames: ['md'],
    description: 'Worker Machines that are replaced gradually when their template changes.',
    spec: {
      ...SET_SPEC,
      paused: flag('Holds back rolls. Scaling carries on.'),
      rollout: ROLLOUT,
      remediation: object(
        { maxInFlight: countOrPercent('How many unhealthy machines may be replaced at once.') },
        'Limits on replacing unhealthy machines.',
      ),
    },
    status: {
      ...observed({
        ...OLD_COUNTERS,
        ...each(integer(), 'updatedReplicas', 'unavailableReplicas'),
      }),
      ...COUNTERS,
      selector: text(),
      phase: choice(['ScalingUp', 'ScalingDown', 'Running', 'Failed', 'Unknown']),
    },
    scalable: true,
    columns: [CLUSTER_COLUMN, ...REPLICA_COLUMNS, PHASE_COLUMN, VERSION_COLUMN],
  }),
  defineCrd({
    ...CORE,
    kind: 'MachinePool',
    shortNames: ['mp'],
    description: 'Workers that the cloud runs as one group, such as a scale set.',
    spec: {
      'clusterName!': CLUSTER_NAME,
      replicas: integer('How many instances to run.'),
      'template!': TEMPLATE,
      failureDomains: list(text(), 'The availability zones to spread instances over.'),
      providerIDList: list(text(), 'The cloud id of each instance. The controller overwrites it.'),
    },
    status: {
      ...observed({ ...FAILURE, ...OLD_COUNTERS, unavailableReplicas: integer() }),
      ...COUNTERS,
      initialization: INITIALIZATION,
      nodeRefs: list(NODE_REFERENCE),
      phase: choice([
        'Pending',
        'Provisioning',
        'Provisioned',
        'Running',
        'ScalingUp',
        'ScalingDown',
        'Scaling',
        'Deleting',
        'Failed',
        'Unknown',
      ]),
    },
    scalable: true,
    columns: [CLUSTER_COLUMN, ...REPLICA_COLUMNS, PHASE_COLUMN, VERSION_COLUMN],
  }),
];
