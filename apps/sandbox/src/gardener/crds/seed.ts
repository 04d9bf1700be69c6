import type { Crd } from '../../control-plane/install-crds.ts';
import { column, defineCrd } from '../../crds/define-crd.ts';
import {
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
import { EXTENSIONS, MCM } from '../kinds.ts';
import {
  CONDITIONS,
  freeForm,
  IMAGE,
  LAST_ERROR,
  LAST_OPERATION,
  POOL,
  secretReference,
  SIZE,
  SURGE,
  UNAVAILABLE,
} from './shared.ts';

const version = 'v1alpha1';

const extension = {
  group: EXTENSIONS,
  version,
  status: {
    observedGeneration: integer(),
    lastOperation: LAST_OPERATION,
    lastError: LAST_ERROR,
    providerStatus: freeForm('What the Azure extension made.'),
    state: freeForm('What the extension needs in order to move to another seed.'),
  },
  columns: [column('Type', '.spec.type'), column('Status', '.status.lastOperation.state')],
};

const EXTENSION_SPEC: Fields = {
  'type!': text('The cloud, which decides the extension that acts on it.'),
  'region!': text('The Azure region.'),
  'secretRef!': secretReference("The cloud's credentials."),
  providerConfig: freeForm("The Azure extension's settings, copied from the Shoot."),
};

const BUILT_ON = {
  infrastructureProviderStatus: freeForm("A copy of the Infrastructure's result."),
};

const MACHINE_SPEC: Fields = {
  class: object(
    { kind: text('MachineClass.'), name: text("The class's name.") },
    'What VM to make.',
  ),
  nodeTemplate: object(
    { metadata: freeForm('Labels and annotations.') },
    'What to put on the Node.',
  ),
  providerID: text("The VM's region and name, once it exists."),
};

const MACHINE_OPERATION = object({
  ...each(text(), 'type', 'state', 'description'),
  lastUpdateTime: timestamp(),
});

const REPLICAS: Fields = {
  replicas: integer('How many machines there should be.'),
  selector: object(
    { matchLabels: map(text(), 'Labels that they all have.') },
    'Which machines are its own.',
  ),
};

const TEMPLATE = object(
  {
    metadata: freeForm("Each machine's labels."),
    spec: object(MACHINE_SPEC, "Each machine's spec."),
  },
  'What its machines are made from.',
);

const COUNTERS: Fields = {
  ...each(integer(), 'observedGeneration', 'replicas', 'readyReplicas', 'availableReplicas'),
  failedMachines: list(object({ name: text(), lastOperation: MACHINE_OPERATION })),
};

const replicated = {
  group: MCM,
  version,
  scalable: true,
  columns: [
    column('Desired', '.spec.replicas', 'integer'),
    column('Ready', '.status.readyReplicas', 'integer'),
  ],
};

export const SEED_CRDS: Crd[] = [
  defineCrd({
    group: EXTENSIONS,
    version,
    kind: 'Cluster',
    scope: 'Cluster',
    description: "The seed's copy of what the garden knows of one shoot.",
    spec: {
      'shoot!': freeForm('A copy of the Shoot.'),
      'cloudProfile!': freeForm('A copy of its cloud profile.'),
      seed: freeForm('A copy of the Seed.'),
    },
  }),
  defineCrd({
    ...extension,
    kind: 'Infrastructure',
    shortNames: ['infra'],
    description: "A shoot's network in the cloud.",
    spec: EXTENSION_SPEC,
  }),
  defineCrd({
    ...extension,
    kind: 'ControlPlane',
    shortNames: ['cp'],
    description: "The cloud's own parts of a shoot's control plane.",
    spec: { ...EXTENSION_SPEC, ...BUILT_ON },
  }),
  defineCrd({
    ...extension,
    kind: 'Worker',
    description: "All of a shoot's worker pools.",
    spec: {
      ...EXTENSION_SPEC,
      ...BUILT_ON,
      'pools!': list(
        object({
          ...POOL,
          'maxSurge!': SURGE,
          'maxUnavailable!': UNAVAILABLE,
          'machineType!': SIZE,
          machineImage: IMAGE,
          kubernetesVersion: text("The kubelet's version."),
          'userDataSecretRef!': object(
            { name: text("The Secret's name."), 'key!': text('The key within it.') },
            'What a new machine runs in order to join.',
          ),
        }),
        'The pools, as the Shoot last asked for them.',
      ),
    },
  }),
  defineCrd({
    ...replicated,
    kind: 'MachineDeployment',
    shortNames: ['mcd'],
    description: "A pool's machines in one zone.",
    spec: {
      ...REPLICAS,
      strategy: object(
        {
          type: text('RollingUpdate.'),
          rollingUpdate: object({ maxSurge: SURGE, maxUnavailable: UNAVAILABLE }, 'The pace.'),
        },
        'How its machines are replaced.',
      ),
      'template!': TEMPLATE,
    },
    status: { ...COUNTERS, updatedReplicas: integer() },
  }),
  defineCrd({
    ...replicated,
    kind: 'MachineSet',
    shortNames: ['mcs'],
    description: 'The machines of a deployment that share one class.',
    spec: { ...REPLICAS, template: TEMPLATE },
    status: COUNTERS,
  }),
  defineCrd({
    group: MCM,
    version,
    kind: 'Machine',
    shortNames: ['mc'],
    description: 'One VM and its Node.',
    spec: MACHINE_SPEC,
    status: {
      currentStatus: object({ phase: text(), lastUpdateTime: timestamp() }),
      lastOperation: MACHINE_OPERATION,
      conditions: CONDITIONS,
    },
    columns: [
      column('Status', '.status.currentStatus.phase'),
      column('Node', '.metadata.labels.node'),
    ],
  }),
  withoutSpec(
    defineCrd({
      group: MCM,
      version,
      kind: 'MachineClass',
      plural: 'machineclasses',
      shortNames: ['mcc'],
      description: 'How to make a VM.',
      spec: {
        provider: text('The cloud.'),
        'providerSpec!': freeForm("The VM, in the cloud's own terms."),
        secretRef: secretReference('What a new machine runs in order to join.'),
      },
    }),
  ),
];

/** Moves the fields of the spec to the top of the object. */
function withoutSpec(crd: Crd): Crd {
  const versions = crd.spec.versions.map((entry) => {
    const whole = (entry as typeof entry & { schema: { openAPIV3Schema: Schema } }).schema
      .openAPIV3Schema;
    const { spec, ...envelope } = whole.properties ?? {};
    const properties = { ...envelope, ...spec?.properties };
    return {
      ...entry,
      schema: { openAPIV3Schema: { ...whole, properties, required: spec?.required } },
    };
  });
  return { ...crd, spec: { ...crd.spec, versions } };
}
