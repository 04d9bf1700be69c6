import { defineCrd } from '../../crds/define-crd.ts';
import {
  choice,
  flag,
  integer,
  list,
  object,
  type Schema,
  text,
  timestamp,
} from '../../crds/schema.ts';
import { TEMPLATE_METADATA } from './shared.ts';

const REPLICAS = integer('How many machines to run. Left out, the pool keeps its own count.');

const ROLLOUT = object(
  { after: timestamp("The pool's roll time. Left out, the pool keeps its own.") },
  'When to replace its machines.',
);

const WORKER = {
  'name!': text('Its name within this topology.'),
  'class!': text("Which of the class's kinds of worker it is."),
  replicas: REPLICAS,
  metadata: TEMPLATE_METADATA,
};

function anything(description: string): Schema {
  return { 'x-kubernetes-preserve-unknown-fields': true, description };
}

function template(description: string, more: Record<string, Schema> = {}): Schema {
  const reference = {
    'apiVersion!': text('Its API group and version.'),
    'kind!': text('Its kind.'),
    'name!': text('Its name.'),
  };
  return object(
    { 'templateRef!': object(reference, 'The template to copy.'), ...more },
    description,
  );
}

export const TOPOLOGY = object(
  {
    'classRef!': object(
      { 'name!': text('Its name.') },
      'The ClusterClass that shapes this cluster.',
    ),
    'version!': text('The Kubernetes version. The control plane takes it first, then each pool.'),
    controlPlane: object(
      { replicas: REPLICAS, rollout: ROLLOUT },
      'Settings for the control plane.',
    ),
    variables: list(
      object({ 'name!': text('A variable of the class.'), 'value!': anything('Its value.') }),
      "Values for the class's patches.",
    ),
    workers: object(
      {
        machineDeployments: list(
          object({ ...WORKER, rollout: ROLLOUT }),
          'One entry for each MachineDeployment.',
        ),
        machinePools: list(object(WORKER), 'One entry for each MachinePool.'),
      },
      'The worker pools.',
    ),
  },
  "Generates the cluster's other objects, and undoes direct edits to the fields that it sets.",
);

const VARIABLE = object({
  'name!': text('Its name.'),
  'required!': flag('Whether every cluster must set it.'),
  'schema!': object(
    {
      'openAPIV3Schema!': object(
        {
          type: choice(['object', 'array', 'string', 'integer', 'number', 'boolean'], 'Its type.'),
          description: text('What it is for.'),
        },
        'In OpenAPI form.',
      ),
    },
    'The values that it may take.',
  ),
});

const SELECTOR = object(
  {
    'apiVersion!': text("The template's API group and version."),
    'kind!': text("The template's kind."),
    'matchResources!': object(
      {
        controlPlane: flag("The control plane's templates."),
        infrastructureCluster: flag("The infrastructure's template."),
      },
      'Where in the class the template is used.',
    ),
  },
  'The templates to change.',
);

const JSON_PATCH = object({
  'op!': choice(['add', 'replace', 'remove'], 'What to do.'),
  'path!': text('The field, as a JSON pointer.'),
  value: anything('A fixed value.'),
  valueFrom: object({ variable: text("The variable's name.") }, 'A value that the cluster gives.'),
});

const PATCH = object({
  'name!': text('Its name.'),
  enabledIf: text('A Go template. The patch applies where it gives true.'),
  definitions: list(
    object({ 'selector!': SELECTOR, 'jsonPatches!': list(JSON_PATCH, 'The changes, in order.') }),
    'What it changes.',
  ),
});

export const CLASS_CRD = defineCrd({
  group: 'cluster.x-k8s.io',
  version: 'v1beta2',
  kind: 'ClusterClass',
  plural: 'clusterclasses',
  shortNames: ['cc'],
  description: 'The templates, variables and patches that many clusters are generated from.',
  spec: {
    'infrastructure!': template('The network and load balancers.'),
    'controlPlane!': template('The control plane.', {
      machineInfrastructure: template('Its machines.'),
    }),
    workers: object(
      {
        machineDeployments: list(
          object({
            'class!': text('The name that a topology asks for it by.'),
            'bootstrap!': template('How its machines join.'),
            'infrastructure!': template('Its machines.'),
          }),
          'The kinds of MachineDeployment on offer.',
        ),
      },
      'The kinds of worker pool on offer.',
    ),
    variables: list(VARIABLE, 'What each cluster may set.'),
    patches: list(PATCH, 'How the variables change the templates.'),
  },
});
