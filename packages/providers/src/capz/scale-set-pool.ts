import type { Difference, ResourceGroupRef } from '@rollcall/model';
import { bareMember, type CapiMember, type CapiPool } from '../capi/infrastructure.ts';
import { graceOf } from '../core/findings.ts';
import { at, count, flag, text, texts } from '@rollcall/model/json';
import { isMarked } from '../capi/one-by-one.ts';
import { type FleetObject, ownerOfKind, versionOf } from '../core/object.ts';
import { reuseEach } from '../core/reuse.ts';
import type { FleetView } from '../core/view.ts';
import { parseComputeId, portalLink, resourceGroupId } from '../rollcall/azure-ids.ts';
import { scaleSetVms } from '../rollcall/vm-side.ts';
import { describeMachineSpec } from './describe.ts';
import { upgradeOf, worstPace } from './editing/scale-set.ts';
import { listedInstances } from './listed-instances.ts';
import { imageOf, isRecognisedImage, isWindows, machineSpecOf } from './machine-spec.ts';
import { POOL_MACHINE, scaleSetName } from './names.ts';
import { scaleSetFindings } from './scale-set-health.ts';
import type { Site } from './site.ts';

interface PoolImage {
  /** CAPZ can tell whether an instance runs it. */
  isRecognised: boolean;
}

/** A MachinePool backed by an AzureMachinePool, and so by a Uniform or Flexible scale set. */
export function scaleSetPool(
  { pool, site }: { pool: CapiPool; site: Site },
  view: FleetView,
): CapiPool {
  const azure = pool.infrastructure?.target;
  const spec = machineSpecOf(azure);
  const isLegacy = versionOf(pool.object) === 'v1alpha3';
  const id = parseComputeId(text(azure, 'spec.providerID'));
  const group: ResourceGroupRef | null = id
    ? { subscriptionId: id.subscriptionId, resourceGroup: id.resourceGroup }
    : site.nodeGroup;
  const name =
    id?.scaleSet ??
    scaleSetName(pool.infrastructure?.name ?? pool.name, isWindows(azure) && !isLegacy);
  const vmSide = scaleSetVms(view, group, name);
  const orchestration =
    vmSide.scaleSet?.orchestration ?? text(azure, 'spec.orchestrationMode') ?? 'Uniform';
  const setId =
    group &&
    `${resourceGroupId(group)}/providers/Microsoft.Compute/virtualMachineScaleSets/${name}`;
  const refined: CapiPool = {
    ...pool,
    description: `CAPZ MachinePool · ${orchestration} scale set`,
    size: text(spec, 'vmSize'),
    // Without a pinned image, CAPZ picks one for the Kubernetes version and records it in the status.
    image: imageOf(at(spec, 'image') ?? at(azure, 'status.image')),
    pace: azure && worstPace(pool.object, azure),
    upgrade: upgradeOf(pool.object, azure),
    vmSide,
    portalUrl: setId && portalLink(view.azurePortalUrl, setId),
    sections: azure ? describeMachineSpec(azure) : [],
    // This counts ready instances, which the MachinePool's own counter may not.
    reported: { ...pool.reported, ready: count(azure, 'status.replicas') ?? pool.reported.ready },
    findings: [...pool.findings, ...scaleSetFindings({ ...pool, vmSide }, name, view)],
    ...membersOf(pool, azure, isLegacy, view),
  };
  return {
    ...refined,
    doomed: refined.members.filter(({ machine }) => machine && isMarked(machine)),
  };
}

function membersOf(
  pool: CapiPool,
  azure: FleetObject | undefined,
  isLegacy: boolean,
  view: FleetView,
): Partial<CapiPool> {
  const image = {
    isRecognised: Boolean(azure && isRecognisedImage(at(machineSpecOf(azure), 'image'))),
  };
  if (pool.members.length > 0) {
    return {
      members: reuseEach(view, withImageDifference, pool.members, image),
      strays: azure && straysOf(pool, azure, image, view),
    };
  }
  // CAPZ before v1.12 makes no Machines, and v0.4 makes no object per instance at all.
  const poolMachines = azure && !isLegacy ? poolMachinesOf(azure, view) : [];
  if (poolMachines.length > 0)
    return { members: reuseEach(view, standInMember, poolMachines, image) };
  const listed = listedInstances(pool, view);
  return isLegacy || listed.members.length > 0 ? listed : {};
}

function poolMachinesOf({ server, namespace, name }: FleetObject, view: FleetView): FleetObject[] {
  return (namespace ? view.list(server, POOL_MACHINE, namespace) : []).filter(
    (one) => ownerOfKind(one, 'AzureMachinePool')?.name === name,
  );
}

/** The instances that CAPZ has long known of, and that Cluster API has made no Machine for. */
function straysOf(
  { members }: CapiPool,
  azure: FleetObject,
  image: PoolImage,
  view: FleetView,
): CapiMember[] {
  const known = Math.max(
    count(azure, 'status.replicas') ?? 0,
    texts(azure, 'spec.providerIDList').length,
  );
  // Listing them makes the cluster depend on its whole namespace, so the counts must give cause.
  if (known <= members.length) return [];
  const claimed = new Set(members.map(({ infrastructure }) => infrastructure?.name));
  return poolMachinesOf(azure, view)
    .filter(({ name, deletingSince }) => !claimed.has(name) && !deletingSince)
    .filter(({ createdAt }) => view.hasElapsed(createdAt, graceOf('vm-without-machine')))
    .map((object) => ({
      ...standInMember(object, image),
      machine: null,
      phase: null,
      findings: [
        {
          code: 'vm-without-machine',
          subject: object.name,
          object,
          since: object.createdAt,
          message: `${object.name} is in the scale set, but no Machine owns it.`,
          evidence: text(object, 'spec.providerID'),
          nextStep:
            "Cluster API should make a Machine for each AzureMachinePoolMachine. Read the MachinePool's conditions and the log of capi-controller-manager.",
        },
      ],
    }));
}

function withImageDifference(member: CapiMember, image: PoolImage): CapiMember {
  return { ...member, differences: imageDifference(member.infrastructure?.target, image) };
}

/** CAPZ's flag compares images only, and is left out when false. Where it cannot tell, only the VM can. */
function imageDifference(
  poolMachine: FleetObject | undefined,
  image: PoolImage,
): Difference[] | null {
  if (!text(poolMachine, 'status.provisioningState')) return null;
  if (flag(poolMachine, 'status.latestModelApplied')) return [];
  return image.isRecognised ? ['image'] : null;
}

function standInMember(poolMachine: FleetObject, image: PoolImage): CapiMember {
  const node = text(poolMachine, 'status.nodeRef.name');
  const version = text(poolMachine, 'status.version');
  const ready = flag(poolMachine, 'status.ready') ?? false;
  return {
    ...bareMember(poolMachine.name, text(poolMachine, 'spec.providerID')),
    machine: poolMachine,
    phase: text(poolMachine, 'status.provisioningState'),
    startedAt: poolMachine.createdAt,
    provisionedAt: poolMachine.createdAt,
    deletingSince: poolMachine.deletingSince,
    node: node ? { name: node, ready, version, since: null, message: null } : 'absent',
    differences: imageDifference(poolMachine, image),
  };
}
