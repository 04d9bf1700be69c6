import {
  byHealth,
  type Cluster,
  countByHealth,
  type Finding,
  type Host,
  type Instance,
  type Pool,
  sumKnown,
  type Witness,
} from '@rollcall/model';
import type { ClusterDraft, HostDraft, PoolDraft } from '../core/draft.ts';
import { due, FINDING_TYPES, type FindingDraft, severityOf, titleOf } from '../core/findings.ts';
import { stableId } from '../core/ids.ts';
import { present } from '../core/json.ts';
import { byName, type FleetObject, originOf } from '../core/object.ts';
import { allowedLag, minorsAhead } from '../core/versions.ts';
import type { FleetView } from '../core/view.ts';
import { callInstances, type Verdict } from './instances.ts';
import { indexNodes, type NodeIndex } from './join.ts';
import { countInstances, judgeFindings, judgePool } from './pool-health.ts';
import { imageLabel } from './sides.ts';
import { readingWitness, witness } from './vm-side.ts';

export interface ProjectedPool {
  row: Pool;
  draft: PoolDraft;
  instances: Instance[];
  findings: Finding[];
}

export interface ProjectedCluster {
  row: Cluster;
  draft: ClusterDraft;
  pools: ProjectedPool[];
  /** Its own, and those of its pools and instances. */
  findings: Finding[];
  nodeWitness: Witness;
}

export interface ProjectedHost {
  host: Host;
  findings: Finding[];
}

export type Projection = ProjectedCluster | ProjectedHost;

const STALE: Verdict = { health: 'unknown', summary: 'Source not answering' };

/** Turns a provider's draft into rows, by the same rules for every provider. */
export function assemble(draft: ClusterDraft, view: FleetView): ProjectedCluster {
  const reading = view.nodes(draft.id);
  const nodes = reading?.value && !reading.stale ? indexNodes(reading.value) : null;
  const pools = draft.pools.map((pool) => assemblePool(draft, pool, nodes, view));
  const rows = pools.map(({ row }) => row);
  const staleSince = view.staleSince();
  const total = (count: 'desired' | 'ready' | 'outdated'): number | null =>
    rows.length > 0 ? sumKnown(rows.map((row) => row[count])) : null;
  const row: Cluster = {
    id: draft.id,
    ...originOf(draft.object),
    name: draft.name,
    objectId: draft.object.id,
    provider: draft.provider,
    providerLabel: draft.providerLabel,
    ...(staleSince ? STALE : judgeCluster(draft, rows)),
    region: draft.region,
    version: draft.version,
    pools: rows.length,
    desired: total('desired'),
    ready: total('ready'),
    outdated: total('outdated'),
    instances: countByHealth(pools.flatMap(({ instances }) => instances)),
    staleSince,
  };
  const own = due(draft.findings).map((finding) =>
    toFinding(finding, draft.object, { clusterId: draft.id }),
  );
  const nodeWitness =
    reading && nodes
      ? readingWitness('Node', 'What joined the cluster', reading)
      : (draft.nodeWitness ?? witness('Node', 'As its owner reports it', 'live', reading?.message));
  return {
    row,
    draft,
    pools,
    findings: [...own, ...pools.flatMap((pool) => pool.findings)],
    nodeWitness,
  };
}

export function assembleHost(
  { host, object, findings }: HostDraft,
  view: FleetView,
): ProjectedHost {
  return {
    host: view.staleSince() ? { ...host, health: STALE.health, message: STALE.summary } : host,
    findings: due(findings).map((finding) =>
      toFinding(finding, object, { clusterId: host.clusterId }),
    ),
  };
}

function assemblePool(
  cluster: ClusterDraft,
  given: PoolDraft,
  nodes: NodeIndex | null,
  view: FleetView,
): ProjectedPool {
  const draft = {
    ...given,
    paused: given.paused || cluster.paused,
    findings: [...given.findings, ...skewFindings(given, cluster.version)],
  };
  const called = callInstances(cluster.id, draft, nodes, view);
  const instances = called.map(({ row }) => row).toSorted(byName);
  const counts = countInstances(draft, called);
  const staleSince = view.staleSince();
  const row: Pool = {
    id: draft.id,
    ...originOf(draft.object),
    name: draft.name,
    objectId: draft.object.id,
    clusterId: cluster.id,
    clusterName: cluster.name,
    provider: cluster.provider,
    providerLabel: cluster.providerLabel,
    role: draft.role,
    ...(staleSince ? STALE : judgePool(draft, called, counts, view)),
    region: cluster.region,
    version: draft.version,
    size: draft.size,
    image: imageLabel(draft.image ?? draft.vmSide.scaleSet?.image ?? null),
    running: runningOn(instances, draft),
    rollRefusal: typeof draft.roll === 'string' ? draft.roll : null,
    spareHosts: staleSince ? null : (draft.spareHosts ?? null),
    desired: draft.desired,
    ready: staleSince ? null : counts.ready,
    outdated: staleSince ? null : counts.outdated,
    instances: countByHealth(instances),
    staleSince,
  };
  const place = { clusterId: cluster.id, poolId: draft.id };
  const findings = [
    ...due(draft.findings).map((finding) => toFinding(finding, draft.object, place)),
    ...called.flatMap(({ row: { id }, findings: own }) =>
      own.map((finding) => toFinding(finding, draft.object, { ...place, instanceId: id })),
    ),
  ];
  return { row, draft, instances, findings };
}

function runningOn(instances: Instance[], { cloudVersions = [] }: PoolDraft): Pool['running'] {
  const distinct = (read: (instance: Instance) => string | null): string[] =>
    [...new Set(present(instances.map(read)))].sort();
  const versions = distinct(({ node, machine }) => node.version ?? machine.version);
  return {
    images: distinct(({ vm }) => present([vm.image, vm.imageVersion]).join(' ') || null),
    versions: versions.length > 0 ? versions : cloudVersions,
    sizes: distinct(({ vm }) => vm.size),
  };
}

function judgeCluster(draft: ClusterDraft, pools: Pool[]): Verdict {
  const candidates = present<Verdict>([
    judgeFindings(draft.findings),
    draft.paused && { health: 'paused', summary: 'Paused' },
    draft.status,
    ...pools,
  ]);
  const { health, summary } = candidates.toSorted((a, b) => byHealth(a.health, b.health))[0] ?? {
    health: 'healthy',
    summary: null,
  };
  return { health, summary };
}

function skewFindings(pool: PoolDraft, controlPlane: string | null): FindingDraft[] {
  const ahead = pool.role === 'worker' ? minorsAhead(pool.version, controlPlane) : null;
  const allowed = allowedLag(controlPlane);
  if (ahead === null || (ahead <= 0 && ahead >= -allowed)) return [];
  const fault = ahead > 0 ? 'newer than' : `more than ${allowed} minor versions behind`;
  const message = `${pool.name} is at ${pool.version}, ${fault} its control plane at ${controlPlane}.`;
  return [{ code: 'version-skew', subject: pool.name, object: pool.object, since: null, message }];
}

function toFinding(
  finding: FindingDraft,
  about: FleetObject,
  place: Partial<Pick<Finding, 'clusterId' | 'poolId' | 'instanceId'>>,
): Finding {
  const { clusterId = null, poolId = null, instanceId = null } = place;
  const { code, subject, since, message } = finding;
  const object = finding.object ?? about;
  return {
    id: stableId('finding', instanceId ?? poolId ?? clusterId, object.id, code, subject),
    ...originOf(object),
    code,
    severity: severityOf(finding),
    title: titleOf(finding),
    subject,
    clusterId,
    poolId,
    instanceId,
    objectId: object.id,
    since,
    message,
    evidence: finding.evidence ?? null,
    facts: finding.facts ?? [],
    nextStep: finding.nextStep ?? FINDING_TYPES[code].nextStep,
  };
}
