import type { Difference, OceanNode, OceanRoll, Section } from '@rollcall/model';
import { afterGraceFromOnset } from '../core/common-findings.ts';
import type { MemberDraft } from '../core/draft.ts';
import { type FindingDraft, graceOf } from '../core/findings.ts';
import { present } from '@rollcall/model/json';
import { reuseEach } from '../core/reuse.ts';
import { section } from '../core/sections.ts';
import { versionsDiffer } from '../core/versions.ts';
import type { FleetView } from '../core/view.ts';
import { type AzureSite, providerIdOf } from './azure-side.ts';
import { isRunning } from './rolls.ts';

export interface Surroundings {
  site: AzureSite;
  /** False while Spot's last answer is stale. */
  isCurrent: boolean;
  /** The cluster's own Nodes can be read, and they know better than Spot. */
  hasNodes: boolean;
  rolls: readonly OceanRoll[];
  view: FleetView;
}

export function readinessOf({ status, registration }: OceanNode): boolean | null {
  if (status === 'TRUE') return true;
  if (status === 'FALSE' || registration === 'Unregistered') return false;
  // As in Kubernetes, a Node whose kubelet has gone quiet is not ready.
  return status === 'UNKNOWN' && registration === 'Registered' ? false : null;
}

export function toMembers(
  nodes: readonly OceanNode[],
  version: string | null,
  around: Surroundings,
): MemberDraft[] {
  const { site, isCurrent, hasNodes, rolls, view } = around;
  const running = rolls.filter((roll) => isCurrent && isRunning(roll));
  const rolled = new Set(running.flatMap((roll) => roll.nodes.map(({ name }) => name)));
  const leavingSince = new Map(
    running.flatMap((roll) =>
      roll.nodes
        .filter(({ status }) => status === 'IN_PROGRESS')
        .map(({ name }) => [name, roll.updatedAt ?? roll.createdAt] as const),
    ),
  );
  return reuseEach(view, toMember, nodes, {
    ...site,
    isCurrent,
    hasNodes,
    version,
    rolled,
    leavingSince,
  });
}

interface Group extends AzureSite {
  isCurrent: boolean;
  hasNodes: boolean;
  version: string | null;
  /** The names of the nodes that a running roll covers. */
  rolled: Set<string>;
  leavingSince: Map<string, string | null>;
}

function toMember(node: OceanNode, group: Group, view: FleetView): MemberDraft {
  const { aks, nodeGroup, isCurrent, hasNodes, version, rolled, leavingSince } = group;
  const reported = isCurrent ? reportOf(node) : 'unknown';
  const runs = aks?.pools.find(({ name }) => name === node.poolName)?.version ?? null;
  const isDown = typeof reported === 'object' && reported.ready === false;
  const isExcused = leavingSince.has(node.name) || aks?.power === 'stopped';
  const differences = present<Difference>([
    rolled.has(node.name) && 'template',
    versionsDiffer(runs, version) && 'version',
  ]);
  return {
    name: node.name,
    machine: null,
    phase: null,
    version: null,
    message: null,
    providerId: providerIdOf(node.name, nodeGroup),
    isProviderIdDerived: true,
    vmName: null,
    zone: node.zone,
    addresses: present([node.address]),
    startedAt: node.createdAt,
    // An evicted VM leaves Azure before it leaves Spot's list, so a missing VM proves nothing.
    provisionedAt: null,
    deletingSince: leavingSince.get(node.name) ?? null,
    node: reported,
    differences: differences.length > 0 ? differences : null,
    findings: isDown && !isExcused && !hasNodes ? notReadyFindings(node, view) : [],
  };
}

function reportOf(node: OceanNode): MemberDraft['node'] {
  const { name, status, registration } = node;
  if (registration === 'Unregistered') return 'absent';
  const ready = readinessOf(node);
  const message = ready || !status ? null : `Spot reports its status as ${status}.`;
  return { name, ready, since: null, version: null, message };
}

// Spot does not say when a status changed.
function notReadyFindings({ name, status, createdAt }: OceanNode, view: FleetView): FindingDraft[] {
  if (!view.hasElapsed(createdAt, graceOf('vm-without-node'))) return [];
  return afterGraceFromOnset(view, {
    code: 'node-not-ready',
    subject: name,
    since: null,
    message: `Node ${name} is not ready.`,
    evidence: `nodeStatus: ${status}`,
  });
}

export function describeNodePools(nodes: readonly OceanNode[]): Section | null {
  const kinds = Map.groupBy(nodes, ({ poolName, size, lifeCycle }) =>
    [poolName, size, lifeCycle].join(),
  );
  return section('AKS node pools', [], {
    columns: ['Node pool', 'Size', 'Priced as', 'Nodes'],
    rows: [...kinds.keys()].toSorted().map((key) => {
      const alike = kinds.get(key) ?? [];
      const { poolName, size, lifeCycle } = alike[0] ?? {};
      return [poolName, size, lifeCycle === 'OnDemand' ? 'On-demand' : lifeCycle, alike.length];
    }),
  });
}
