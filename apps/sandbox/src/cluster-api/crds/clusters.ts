import { column, conditionColumn, defineCrd } from '../../crds/define-crd.ts';
import {
  choice,
  countOrPercent,
  each,
  flag,
  integer,
  list,
  object,
  type Schema,
  text,
} from '../../crds/schema.ts';
import {
  CLUSTER_NAME,
  COUNTERS,
  ENDPOINT,
  FAILURE,
  observed,
  reference,
  SELECTOR,
} from './shared.ts';
import { CLASS_CRD, TOPOLOGY } from './topology.ts';

const CORE = { group: 'cluster.x-k8s.io', version: 'v1beta2' };
const TOTALS = object({ ...COUNTERS, desiredReplicas: integer() });

function ranges(description: string): Schema {
  return object(
    { 'cidrBlocks!': list(text(), 'Address ranges, such as 10.96.0.0/12.') },
    description,
  );
}

export const CLUSTER_CRDS = [
  CLASS_CRD,
  defineCrd({
    ...CORE,
    kind: 'Cluster',
    shortNames: ['cl'],
    description: 'A Kubernetes cluster, tying together its infrastructure and its control plane.',
    spec: {
      paused: flag(
        'Stops every controller from acting on this cluster and all that belongs to it.',
      ),
      clusterNetwork: object(
        {
          apiServerPort: integer('The port that the API server listens on. The default is 6443.'),
          pods: ranges('Where Pods get their addresses.'),
          services: ranges('Where Services get their addresses.'),
          serviceDomain: text('The DNS suffix of Services, usually cluster.local.'),
        },
        'The networks inside the cluster.',
      ),
      topology: TOPOLOGY,
      controlPlaneEndpoint: ENDPOINT,
      controlPlaneRef: reference('The object that runs the control plane.'),
      infrastructureRef: reference('The object that provides the network and the load balancers.'),
    },
    status: {
      ...observed(FAILURE),
      phase: choice(['Pending', 'Provisioning', 'Provisioned', 'Deleting', 'Failed', 'Unknown']),
      initialization: object(each(flag(), 'infrastructureProvisioned', 'controlPlaneInitialized')),
      controlPlane: TOTALS,
      workers: TOTALS,
      failureDomains: list(object({ 'name!': text(), controlPlane: flag() })),
    },
    columns: [
      conditionColumn('Available'),
      column('CP Desired', '.status.controlPlane.desiredReplicas', 'integer'),
      column('CP Available', '.status.controlPlane.availableReplicas', 'integer'),
      column('W Desired', '.status.workers.desiredReplicas', 'integer'),
      column('W Available', '.status.workers.availableReplicas', 'integer'),
      column('Phase', '.status.phase'),
    ],
  }),
  defineCrd({
    ...CORE,
    kind: 'MachineHealthCheck',
    shortNames: ['mhc', 'mhcs'],
    description: 'Says when a Machine counts as unhealthy and should be replaced.',
    spec: {
      'clusterName!': CLUSTER_NAME,
      'selector!': SELECTOR,
      checks: object(
        {
          nodeStartupTimeoutSeconds: integer(
            'How long a Machine may go without a Node. 0 turns this check off.',
          ),
          unhealthyNodeConditions: list(
            object({
              'type!': text("The Node's condition, such as Ready."),
              'status!': text('The status that is bad: True, False or Unknown.'),
              'timeoutSeconds!': integer('How long it must last.'),
            }),
            'Any one of these makes a Machine unhealthy.',
          ),
        },
        'What counts as unhealthy.',
      ),
      remediation: object(
        {
          triggerIf: object(
            {
              unhealthyLessThanOrEqualTo: countOrPercent(
                'With more unhealthy Machines than this, none is replaced.',
              ),
              unhealthyInRange: text(
                'Replace only while the unhealthy count is in this range, such as [1-3].',
              ),
            },
            'A brake for failures that new machines would not cure.',
          ),
        },
        'When unhealthy Machines are replaced.',
      ),
    },
    status: {
      ...observed(),
      ...each(integer(), 'expectedMachines', 'currentHealthy', 'remediationsAllowed'),
      targets: list(text()),
    },
    columns: [
      column('Cluster', '.spec.clusterName'),
      column('Replicas', '.status.expectedMachines', 'integer'),
      column('Healthy', '.status.currentHealthy', 'integer'),
    ],
  }),
];
