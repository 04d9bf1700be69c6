import {
  countOrPercent,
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

export function freeForm(description: string): Schema {
  return { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, description };
}

export function secretReference(description: string): Schema {
  return object(
    { name: text("The Secret's name."), namespace: text("The Secret's namespace.") },
    description,
  );
}

export const LAST_OPERATION = object({
  ...each(text(), 'type!', 'state!', 'description!'),
  'progress!': integer(),
  'lastUpdateTime!': timestamp(),
});

export const LAST_ERROR = object({ 'description!': text(), codes: list(text()) });

export const CONDITIONS = list(
  object({
    ...each(text(), 'type!', 'status!', 'reason', 'message'),
    lastTransitionTime: timestamp(),
  }),
);

export const IMAGE = object(
  { 'name!': text('An image of the cloud profile.'), 'version!': text('One of its versions.') },
  'The operating system. Changing it replaces the machines.',
);

export const SIZE = text('The VM size. Changing it replaces the machines.');
export const SURGE = countOrPercent('How many extra machines a roll may add.');
export const UNAVAILABLE = countOrPercent('How many machines a roll may take away at once.');

/** What a Shoot's pool and a Worker's have in common. */
export const POOL: Fields = {
  'name!': text('Unique in the shoot.'),
  'minimum!': integer('The fewest machines, shared out over the zones.'),
  'maximum!': integer('The most machines, shared out over the zones.'),
  updateStrategy: text('AutoRollingUpdate, or AutoInPlaceUpdate or ManualInPlaceUpdate.'),
  zones: list(text(), 'Availability zones. A pool without any gets a scale set.'),
  labels: map(text(), "Labels for the pool's Nodes."),
  volume: object(
    { type: text('The kind of managed disk.'), 'size!': text('A quantity, such as 100Gi.') },
    'The root disk. Changing it replaces the machines.',
  ),
  dataVolumes: list(
    object({
      'name!': text('Unique in the pool.'),
      type: text('The kind of managed disk.'),
      'size!': text('A quantity, such as 100Gi.'),
    }),
    'Further disks. Changing them replaces the machines.',
  ),
  providerConfig: freeForm("The Azure extension's WorkerConfig."),
};
