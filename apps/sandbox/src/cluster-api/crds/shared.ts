import { column, type Column } from '../../crds/define-crd.ts';
import {
  choice,
  each,
  type Fields,
  integer,
  list,
  map,
  object,
  type Schema,
  text,
  timestamp,
} from '../../crds/schema.ts';

export const CLUSTER_COLUMN = column(
  'Cluster',
  ".metadata.labels['cluster\\.x-k8s\\.io/cluster-name']",
);

export const REPLICA_COLUMNS: Column[] = [
  column('Desired', '.spec.replicas', 'integer'),
  column('Current', '.status.replicas', 'integer'),
  column('Ready', '.status.readyReplicas', 'integer'),
  column('Available', '.status.availableReplicas', 'integer'),
  column('Up-to-date', '.status.upToDateReplicas', 'integer'),
];

export const COUNTERS = each(
  integer(),
  'replicas',
  'readyReplicas',
  'availableReplicas',
  'upToDateReplicas',
);

/** Conditions as they were before v1beta2, and as infrastructure providers still write them. */
export const OLD_CONDITIONS = list(
  object({
    ...each(text(), 'type!', 'status!', 'severity', 'reason', 'message'),
    'lastTransitionTime!': timestamp(),
  }),
);

export const FAILURE = each(text(), 'failureReason', 'failureMessage');

export const NODE_REFERENCE = object(each(text(), 'apiVersion', 'kind', 'name', 'uid'));

export const CLUSTER_NAME = text('The Cluster that this belongs to. It cannot be changed.');

export const ENDPOINT = object(
  { host: text('Its DNS name or address.'), port: integer('Its TCP port.') },
  "Where the workload cluster's API server answers.",
);

export const TEMPLATE_METADATA = object(
  {
    labels: map(text(), 'Labels to set on each object made from the template.'),
    annotations: map(text(), 'Annotations to set on each object made from the template.'),
  },
  'Labels and annotations to pass on. Changing them replaces no machine.',
);

export const SELECTOR = object(
  {
    matchLabels: map(text(), 'Labels that a Machine must all carry.'),
    matchExpressions: list(
      object({
        'key!': text('The label to test.'),
        'operator!': text('One of In, NotIn, Exists and DoesNotExist.'),
        values: list(text(), 'The values for In and NotIn.'),
      }),
      'Tests that a Machine must all pass.',
    ),
  },
  'Picks the Machines that this object looks after.',
);

export const DELETION_TIMEOUTS = object(
  {
    nodeDrainTimeoutSeconds: integer(
      'How long to drain before deleting anyway. Unset or 0 waits for ever.',
    ),
    nodeVolumeDetachTimeoutSeconds: integer(
      'How long to wait for volumes to detach. Unset or 0 waits for ever.',
    ),
    nodeDeletionTimeoutSeconds: integer(
      'How long to keep trying to delete the Node. 0 tries for ever.',
    ),
  },
  'Limits on each stage of removing a machine. Changing them replaces no machine.',
);

export function reference(description: string): Schema {
  return object(
    {
      'apiGroup!': text('Its API group, without a version.'),
      'kind!': text('Its kind.'),
      'name!': text('Its name, in this namespace.'),
    },
    description,
  );
}

/** What every v1beta2 status holds, with the given fields kept for older readers. */
export function observed(deprecated: Fields = {}): Fields {
  return {
    observedGeneration: integer(),
    conditions: list(
      object({
        ...each(text(), 'type!', 'reason!', 'message!'),
        'status!': choice(['True', 'False', 'Unknown']),
        'lastTransitionTime!': timestamp(),
        observedGeneration: integer(),
      }),
    ),
    deprecated: object({ v1beta1: object({ conditions: OLD_CONDITIONS, ...deprecated }) }),
  };
}
