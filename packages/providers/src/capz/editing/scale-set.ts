import { awaiting, METADATA } from '../../capi/editing/metadata.ts';
import { followsCloud } from '../../capi/fields.ts';
import type { PoolDraft } from '../../core/draft.ts';
import { text } from '../../core/json.ts';
import { type FleetObject, versionOf } from '../../core/object.ts';
import { under } from '../../core/patterns.ts';
import { type Edit, type EditedPool, instancesOf, ownPools } from '../../editing/edit.ts';
import type { ImpactRule } from '../../editing/impact.ts';

export const TEMPLATE_IMPACT: ImpactRule[] = [
  ...METADATA,
  {
    paths: ['spec.template.spec'],
    verdict: 'rejected',
    reason: 'CAPZ refuses changes to a template. Save it as a copy, and point its pools at that.',
  },
];

/** v0.4 only updates the scale set's model, and so does any release while the count follows Azure. */
function surges(pool: FleetObject): boolean {
  return versionOf(pool) !== 'v1alpha3' && !followsCloud(pool);
}

export function rollsItself(pool: FleetObject, azure: FleetObject | undefined): boolean {
  return surges(pool) && text(azure, 'spec.orchestrationMode') !== 'Flexible';
}

function azurePoolOf({ objects }: PoolDraft): FleetObject | undefined {
  return objects.find(({ kind }) => kind === 'AzureMachinePool');
}

/** CAPZ adds its surge, removes as many old instances, and stops. */
const SURGES_ONCE: Pick<ImpactRule, 'verdict' | 'replaces'> = {
  verdict: 'needs-roll',
  replaces({ draft, next }: EditedPool) {
    const instances = instancesOf(draft);
    if (!surges(draft.object)) return 0;
    return instances === null ? null : Math.min((next ?? draft).pace?.surge ?? 1, instances);
  },
};

const leavesOld =
  (what: string) =>
  (edit: Edit): string =>
    ownPools(edit).every(({ draft }) => surges(draft.object))
      ? `CAPZ surges once, and then stops. The other instances keep the old ${what}.`
      : `CAPZ updates the scale set and replaces nothing, so every instance keeps the old ${what}.`;

export const SCALE_SET_IMPACT: ImpactRule[] = [
  ...METADATA,
  {
    paths: [
      'spec.roleAssignmentName',
      'spec.systemAssignedIdentityRole.name',
      'spec.template.disableVMBootstrapExtension',
    ],
    when: (_edit, { before }) => before !== undefined,
    verdict: 'rejected',
    reason: 'CAPZ refuses to change this once it is set.',
  },
  {
    paths: ['spec.template.image'],
    when: (edit) => ownPools(edit).every(({ draft }) => rollsItself(draft.object, edit.after)),
    verdict: 'replaces',
    reason: 'CAPZ replaces every instance on the old image.',
  },
  {
    paths: ['spec.template.image'],
    when: (edit) =>
      ownPools(edit).some(({ draft, next }) => surges(draft.object) && next?.pace?.unavailable),
    verdict: 'unknown',
    reason: 'CAPZ does not reliably roll a Flexible set, so some instances may keep the old image.',
  },
  { ...SURGES_ONCE, paths: ['spec.template.image'], reason: leavesOld('image') },
  { ...SURGES_ONCE, paths: ['spec.template.vmSize'], reason: leavesOld('size') },
  {
    paths: under('spec.template', ['osDisk', 'dataDisks', 'vmExtensions']),
    verdict: 'needs-roll',
    reason:
      'It reaches the scale set only along with an image, size or zone change. Existing instances keep the old setting.',
  },
  {
    paths: under('spec.template', ['networkInterfaces', 'subnetName', 'acceleratedNetworking']),
    verdict: 'needs-roll',
    outlastsRoll: true,
    reason:
      'CAPZ leaves network settings out of updates, so not even new instances get it. Create a new pool.',
  },
  {
    paths: ['spec.strategy'],
    when: (edit) => ownPools(edit).some(({ draft }) => surges(draft.object) && awaiting(draft) > 0),
    verdict: 'unknown',
    reason: 'Some instances are on an old image, and a new pace may let CAPZ replace them.',
  },
  {
    paths: ['spec.strategy'],
    verdict: 'in-place',
    reason: 'It sets the pace of rolls, and starts none.',
  },
  {
    paths: ['spec.providerID', 'spec.providerIDList'],
    verdict: 'reverted',
    reason: 'CAPZ writes this from Azure.',
  },
];

/** On the MachinePool, which is where a scale set's zones are set. */
export const ZONES: ImpactRule = {
  ...SURGES_ONCE,
  paths: ['spec.failureDomains'],
  when: (edit) => ownPools(edit).some(({ draft }) => azurePoolOf(draft)),
  reason: leavesOld('zones'),
};
