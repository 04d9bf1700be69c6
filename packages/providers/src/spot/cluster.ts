import type { OceanNode, OceanState, Reading, Witness } from '@rollcall/model';
import { aksTerms } from '../aks/health.ts';
import { hasNodes } from '../aks/vm-pool.ts';
import type { ClusterDraft, PoolDraft } from '../core/draft.ts';
import { stableId } from '../core/ids.ts';
import { present, text, textMap } from '@rollcall/model/json';
import { byName, type FleetObject, typeOf } from '../core/object.ts';
import { fact } from '../core/sections.ts';
import { type FleetView, isListed } from '../core/view.ts';
import { portalLink } from '../rollcall/azure-ids.ts';
import { readingWitness, witness } from '../rollcall/vm-side.ts';
import { locate } from './azure-side.ts';
import { crossplaneFindings, isPaused, type Trouble, troubleOf } from './crossplane.ts';
import { describeOcean } from './describe.ts';
import { pauseActions } from './editing/actions.ts';
import { groupPool, type OceanContext, strayPool } from './pool.ts';
import { describeRolls, rollFailure } from './rolls.ts';
import { allows, isGroup, OCEAN, oceanIdOf, settingsOf, spotIdOf } from './settings.ts';

export function projectOcean(view: FleetView): ClusterDraft | null {
  // Of several objects for one thing in Spot, the one that can change it speaks for it.
  const members = view
    .members()
    .toSorted((a, b) => Number(allows(b, 'Update')) - Number(allows(a, 'Update')));
  const groups = members.filter(isGroup);
  const oceans = members.filter((member) => !isGroup(member));
  const [ocean] = oceans;
  const anchor = ocean ?? groups[0];
  if (!anchor) return null;
  const oceanId = oceanIdOf(anchor);
  const reading = oceanId ? view.ocean(oceanId) : null;
  const { nodes = null, rolls = [] } = reading?.value ?? {};
  const site = locate(ocean, nodes ?? [], view);
  const name = ocean?.name ?? oceanId ?? 'no-ocean-cluster';
  const id = stableId(
    'cluster',
    anchor.server,
    typeOf(OCEAN),
    ...(ocean ? [name] : [null, oceanId]),
  );
  const silence = silenceOf(reading);
  const isCurrent = reading !== null && silence === null;
  const context = {
    clusterId: id,
    clusterName: name,
    ocean,
    anchor,
    site,
    rolls,
    isCurrent,
    hasNodes: hasNodes(id, view),
    silence,
    view,
  };
  const pools = poolsOf(groups, nodes, context);
  const [last] = rolls;
  const isOnPool = pools.some(({ findings }) =>
    findings.some(({ code }) => code === 'operation-failed'),
  );
  const pause: Trouble = ocean && isPaused(ocean) ? { health: 'paused', summary: 'Paused' } : null;
  const settings = ocean && settingsOf(ocean);
  return {
    id,
    name,
    object: anchor,
    provider: 'spot',
    providerLabel: 'Spot Ocean',
    region: text(settings, 'aksRegion'),
    // The OceanAks's own version is a template for nodes, and not the control plane's.
    version: site.aks?.version ?? null,
    aks: site.ref && { ...site.ref, state: site.aks },
    aksNodes: site.ref ? undefined : aksNodesOf(reading),
    ...aksTerms(site.aks, view),
    tags: { ...site.aks?.tags, ...textMap(settings, 'tags') },
    subscription: site.nodeGroup?.subscriptionId,
    // Pausing an OceanAks does not pause its groups.
    paused: false,
    status: (ocean && troubleOf(ocean)) ?? silence ?? pause,
    nodeWitness: nodeWitnessOf(oceanId, reading),
    kubeconfigSecret: null,
    portalUrl: site.aks ? portalLink(view.azurePortalUrl, site.aks.resourceId) : null,
    facts: [
      fact('Ocean cluster', oceanId ?? 'No id yet', {
        note: ocean ? undefined : absenceOf(anchor, view),
      }),
      fact('Region', text(settings, 'aksRegion')),
      fact('Kubernetes', site.aks?.version),
      fact('Nodes', isCurrent ? nodes?.length : null, {
        note: `${nodes?.filter(({ lifeCycle }) => lifeCycle === 'Spot').length} on spot VMs`,
      }),
    ],
    sections: [describeRolls(rolls), ...(ocean ? describeOcean(ocean) : [])],
    objects: oceans,
    tree: [
      ...oceans.map((object) => ({ object, parent: null })),
      ...groups.map((object) => ({ object, parent: ocean ?? null })),
    ],
    pools,
    actions: () => (ocean ? pauseActions(ocean) : []),
    findings: [
      ...oceans.flatMap((one) => crossplaneFindings(one, view)),
      ...(last?.status === 'FAILED' && !isOnPool ? [rollFailure(last, name)] : []),
    ],
  };
}

function poolsOf(
  groups: FleetObject[],
  nodes: OceanNode[] | null,
  context: OceanContext,
): PoolDraft[] {
  const nodesByGroup = Map.groupBy(nodes ?? [], ({ groupId }) => groupId);
  const objectsByGroup = Map.groupBy(groups, (group) => spotIdOf(group) ?? group.id);
  const known = [...objectsByGroup].map(([groupId, [group, ...twins]]) => {
    if (!group) return null;
    const listed = nodes && spotIdOf(group) ? (nodesByGroup.get(groupId) ?? []) : null;
    return groupPool(group, twins, listed, context);
  });
  const strays = [...nodesByGroup]
    .filter(([groupId]) => groupId === null || !objectsByGroup.has(groupId))
    .map(([groupId, own]) => strayPool(groupId, own, context));
  return [...present(known), ...strays.toSorted(byName)];
}

function aksNodesOf(reading: Reading<OceanState> | null): ClusterDraft['aksNodes'] {
  if (reading && !reading.value && !reading.message) return 'unread';
  const nodes = reading?.value?.nodes ?? [];
  const [nodeGroup] = present(nodes.map((node) => node.nodeGroup));
  const [subscriptionId = null] = present(nodes.map((node) => node.subscriptionId));
  return nodeGroup ? { subscriptionId, nodeGroup } : undefined;
}

function silenceOf(reading: Reading<OceanState> | null): Trouble {
  if (reading?.stale) return { health: 'unknown', summary: 'Spot not answering' };
  return reading && !reading.value ? { health: 'unknown', summary: 'Not read from Spot' } : null;
}

function nodeWitnessOf(oceanId: string | null, reading: Reading<OceanState> | null): Witness {
  const caption = 'As Spot reports it';
  if (reading) return readingWitness('Node', caption, reading);
  return oceanId
    ? witness(
        'Node',
        caption,
        'not-connected',
        'Spot is not connected. Start Rollcall with --spot-token-file to see nodes.',
      )
    : witness('Node', caption, 'unread', 'There is no Ocean cluster id to ask Spot about.');
}

function absenceOf({ server }: FleetObject, view: FleetView): string {
  const coverage = view.coverage(server, typeOf(OCEAN));
  return isListed(coverage) || coverage.state === 'not-served'
    ? 'It has no OceanAks object here'
    : 'OceanAks objects cannot be read';
}
