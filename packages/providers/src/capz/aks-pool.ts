import type { AzureAksCluster, AzureScaleSet } from '@rollcall/model';
import type { CapiPool } from '../capi/infrastructure.ts';
import { listedMembers } from '../capi/listed-members.ts';
import type { PoolDraft } from '../core/draft.ts';
import type { FindingDraft } from '../core/findings.ts';
import { count, flag, text } from '../core/json.ts';
import { type FleetObject, versionOf } from '../core/object.ts';
import { fact, section } from '../core/sections.ts';
import type { FleetView } from '../core/view.ts';
import { parseComputeId, portalLink } from '../rollcall/azure-ids.ts';
import { scaleSetVms } from '../rollcall/vm-side.ts';
import { describeAgentPool } from './describe.ts';
import { nodeNameOf } from './scale-set-pool.ts';
import { azureNameOf, embedded, type Site } from './site.ts';

export function isAksPool({ infrastructure }: CapiPool): boolean {
  return /^Azure(ASO)?ManagedMachinePool$/.test(infrastructure?.kind ?? '');
}

/** A MachinePool that is an AKS agent pool. AKS makes its scale set, and it has no Machines. */
export function aksPool(
  pool: CapiPool,
  site: Site,
  aks: AzureAksCluster | undefined,
  view: FleetView,
): CapiPool {
  const azure = pool.infrastructure?.target;
  const agentPool = embedded(azure, 'ManagedClustersAgentPool');
  const name =
    azureNameOf(agentPool) ?? text(azure, 'spec.name') ?? pool.infrastructure?.name ?? pool.name;
  const listed = listedMembers(pool.object, azure, nodeNameOf);
  const setName = parseComputeId(listed.members[0]?.providerId ?? null)?.scaleSet ?? null;
  const isOurs = ({ name: candidate, tags }: AzureScaleSet): boolean =>
    (tags['aks-managed-poolName'] ?? tags.poolName) === name ||
    candidate.toLowerCase() === setName?.toLowerCase();
  const vmSide = scaleSetVms(view, site.nodeGroup, setName, isOurs);
  const state = aks?.pools.find((candidate) => candidate.name === name);
  const stopped = aks?.power === 'stopped' || state?.power === 'stopped';
  const deallocates =
    (text(agentPool, 'spec.scaleDownMode') ?? text(azure, 'spec.scaleDownMode')) === 'Deallocate';
  return {
    ...pool,
    ...listed,
    description: `AKS node pool ${name}`,
    size: text(agentPool, 'spec.vmSize') ?? text(azure, 'spec.sku'),
    // No object names the image: AKS sets it on the scale set.
    image: vmSide.scaleSet?.image ?? null,
    replicaOwner: autoscaler(azure, agentPool) ?? pool.replicaOwner,
    reported: reportedByAks(pool, listed.members.length),
    paused: pool.paused || stopped,
    changing: pool.changing || /ing/.test(state?.provisioning ?? ''),
    vmSide: { ...vmSide, mayRest: stopped || deallocates },
    portalUrl: vmSide.scaleSet && portalLink(view.azurePortalUrl, vmSide.scaleSet.resourceId),
    sections: [
      section('In AKS', [
        fact('Node image version', state?.nodeImageVersion),
        fact('Kubernetes', state?.version),
        fact('State', state?.provisioning),
        fact('Power', state?.power),
        fact('Nodes', state?.count),
      ]),
      ...(azure ? describeAgentPool(azure) : []),
    ],
    findings: [...pool.findings, ...aksFailure(`AKS node pool ${name}`, state?.provisioning)],
    roll: 'Rollcall rolls MachineDeployments and KubeadmControlPlanes, and this is an AKS node pool.',
  };
}

export function aksFailure(
  subject: string,
  provisioning: string | null | undefined,
): FindingDraft[] {
  if (provisioning !== 'Failed') return [];
  return [
    {
      code: 'operation-failed',
      subject,
      since: null,
      message: `The last operation on ${subject} failed.`,
      evidence: 'provisioningState: Failed',
      nextStep:
        "Read the cause in the cluster's activity log in Azure, fix it, then reconcile the cluster.",
    },
  ];
}

function reportedByAks({ object, reported }: CapiPool, listed: number): PoolDraft['reported'] {
  // v0.4 lists each instance twice. v1beta2 calls every instance ready, unless its old counter is there.
  const trusted =
    versionOf(object) !== 'v1beta2' ||
    count(object, 'status.deprecated.v1beta1.readyReplicas') !== null;
  const ready = trusted || reported.total === 0 ? reported.ready : null;
  return { total: listed > 0 ? listed : reported.total, ready, outdated: null };
}

function autoscaler(azure: FleetObject | undefined, agentPool: unknown): PoolDraft['replicaOwner'] {
  const [min, max] = flag(agentPool, 'spec.enableAutoScaling')
    ? [count(agentPool, 'spec.minCount'), count(agentPool, 'spec.maxCount')]
    : [count(azure, 'spec.scaling.minSize'), count(azure, 'spec.scaling.maxSize')];
  return max === null
    ? null
    : { text: 'AKS autoscaler', note: `Min ${min ?? 0}, max ${max}`, objectId: azure?.id };
}
