import type { Edit } from '../../editing/edit.ts';
import type { Claim } from '../../editing/owners.ts';

/** A composition that has set its label is recognised on every kind. */
export function controllerClaims({ before, view }: Pick<Edit, 'before' | 'view'>): Claim[] {
  // The edited text holds no owner references.
  const { owners } = view.get(before.server, before.type, before.namespace, before.name) ?? before;
  const owner = owners.find(({ controller }) => controller);
  if (!owner || before.labels['crossplane.io/composite']) return [];
  return [
    {
      name: owner.kind,
      message: `${owner.kind} ${owner.name} controls this object and overwrites an edit made here, so make the change there.`,
      reverts: true,
      objectId: null,
      path: null,
      covers: ([root]) => root === 'spec',
    },
  ];
}
