import {
  byHealth,
  type Cluster,
  type Finding,
  type Host,
  type Instance,
  type Pool,
  type Witness,
} from '@rollcall/model';
import {
  causes,
  due,
  FINDING_TYPES,
  type FindingDraft,
  type HealthSummary,
  isCause,
  severityOf,
  titleOf,
} from '../core/findings.ts';
import type { ClusterDraft, HostDraft, PoolDraft } from '../core/draft.ts';
import { stableId } from '../core/ids.ts';
import { present } from '@rollcall/model/json';
import { type FleetObject, type Origin, originOf } from '../core/object.ts';
import { reuse, reuseEach } from '../core/reuse.ts';
import type { FleetView } from '../core/view.ts';
import { assessPool, BEING_DELETED, type CalledPool, callPool } from './assess-pool.ts';
import { NOTHING_FAILING } from './condition-findings.ts';
import { type ClusterSetting, type Situation, situationOf } from './situation.ts';
import { judgeClusterConditions, judgeClusterSummaries } from './unexplained-conditions.ts';
import type { TroubledInstance } from './instances.ts';
import { indexNodes } from './join.ts';
import { labelsOf } from './labels.ts';
import { countInstances, judgeFindings } from './pool-health.ts';
import { clusterActivity } from './progress.ts';
import { imageLabel } from './sides.ts';
import { supportFindings, supportOf } from './support.ts';
import { clusterTotals, expectedOf, sumByHealth } from './totals.ts';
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
  /** Its Nodes should be read from the cluster itself, or from its cloud, and one of those is silent. */
  lacksNodes?: boolean;
}

export interface ProjectedHost {
  host: Host;
  findings: Finding[];
}

export type Projection = ProjectedCluster | ProjectedHost;

type ObjectRef = Pick<FleetObject, 'id'> & Origin;

const STALE: HealthSummary = { health: 'unknown', summary: 'Connection not answering' };

/** Turns a provider's draft into rows, by the same rules for every provider. */
export function assemble(given: ClusterDraft, view: FleetView): ProjectedCluster {
  const reading = view.nodes(given.id);
  const nodes = reading?.value && !reading.stale ? reuse(view, indexNodes, reading.value) : null;
  const situation = situationOf(given);
  const { cluster, failing, ...state } = situation;
  const setting: ClusterSetting = { ...cluster, ...state, excused: cluster.excused, nodes };
  const drafts = cluster.pools.map((pool) => ({
    draft: dataOf(pool),
    failing: failing.ofPools.get(pool.id) ?? [],
  }));
  const called = reuseEach(view, callPool, drafts, setting);
  const activity = clusterActivity(
    cluster,
    called.map((one) => one.activity),
    failing.ofCluster,
  );
  const judged = judgeClusterConditions(situation, activity, view);
  const clusterCauses = causes([...cluster.findings, ...judged.findings]);
  const pools = reuseEach(view, assemblePool, called, { ...setting, clusterCauses }).map(
    (pool, index) => {
      const { paused, findings } = pool.draft;
      return { ...pool, draft: { ...(cluster.pools[index] as PoolDraft), paused, findings } };
    },
  );
  const isExplained =
    clusterCauses.length > 0 || pools.some(({ findings }) => findings.some(isCause));
  const summed = isExplained ? NOTHING_FAILING : judgeClusterSummaries(situation, activity, view);
  const labels = labelsOf(cluster, view.policy);
  const draft = {
    ...cluster,
    environment: labels.environment,
    findings: [...cluster.findings, ...judged.findings, ...summed.findings],
  };
  const rows = pools.map(({ row }) => row);
  const staleSince = view.staleSince();
  const row: Cluster = {
    id: draft.id,
    ...originOf(draft.object),
    name: draft.name,
    objectId: draft.object.id,
    provider: draft.provider,
    providerLabel: draft.providerLabel,
    ...(staleSince
      ? STALE
      : judgeCluster(draft, situation, rows, [judged.meanwhile, summed.meanwhile])),
    region: draft.region,
    version: draft.version,
    ...labels,
    support: supportOf(draft, rows, view),
    upgrades: draft.upgrades ?? null,
    pools: rows.length,
    ...clusterTotals(rows),
    instances: sumByHealth(rows),
    staleSince,
  };
  const own = [...due(draft.findings), ...supportFindings(draft, rows, row.support)].map(
    (finding) => toFinding(finding, draft.object, { clusterId: draft.id }),
  );
  const nodeWitness =
    reading && nodes
      ? readingWitness('Node', 'What joined the cluster', reading)
      : (draft.nodeWitness ??
        witness('Node', 'As Cluster API reports it', 'live', reading?.message));
  return {
    row,
    draft,
    pools,
    findings: [...own, ...pools.flatMap((pool) => pool.findings)],
    nodeWitness,
    lacksNodes: (reading !== null && !nodes) || draft.nodeWitness?.state === 'stale',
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

/** Without what the rows do not show, so that a pool which has not changed compares equal. */
function dataOf(pool: PoolDraft): PoolDraft {
  const data = { ...pool, sections: [] };
  for (const key in data)
    if (typeof Reflect.get(data, key) === 'function') Reflect.set(data, key, undefined);
  return data;
}

function assemblePool(
  pool: CalledPool,
  cluster: ClusterSetting & { clusterCauses: readonly FindingDraft[] },
  view: FleetView,
): ProjectedPool {
  const { rows: instances, byHealth: healths, running } = pool.rollCall;
  const counts = countInstances(pool.draft, pool.rollCall);
  const { draft, troubled, verdict } = assessPool(
    cluster,
    pool,
    counts,
    cluster.clusterCauses,
    view,
  );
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
    ...(staleSince ? STALE : verdict),
    region: cluster.region,
    version: draft.version,
    size: draft.size,
    image: imageLabel(draft.image ?? draft.vmSide.scaleSet?.image ?? null),
    newestImage: draft.newestImage ?? null,
    running,
    rollRefusal: typeof draft.roll === 'string' ? draft.roll : null,
    spareHosts: staleSince ? null : (draft.spareHosts ?? null),
    desired: draft.desired,
    expected: expectedOf(draft.desired, instances.length, counts.ready),
    ready: staleSince ? null : counts.ready,
    outdated: staleSince ? null : counts.outdated,
    instances: healths,
    staleSince,
  };
  const place = { clusterId: cluster.id, poolId: draft.id };
  // Not the object itself, whose status changes with each of its instances.
  const about = { id: draft.object.id, ...originOf(draft.object) };
  const findings = [
    ...due(draft.findings).map((finding) => toFinding(finding, about, place)),
    ...reuseEach(view, findingsOf, troubled, { about }).flat(),
  ];
  return { row, draft, instances, findings };
}

function findingsOf(
  { row: { id: instanceId, clusterId, poolId }, findings }: TroubledInstance,
  { about }: { about: ObjectRef },
): Finding[] {
  return findings.map((finding) => toFinding(finding, about, { clusterId, poolId, instanceId }));
}

function judgeCluster(
  draft: ClusterDraft,
  { isDeleting }: Situation,
  pools: Pool[],
  meanwhile: (HealthSummary | null)[],
): HealthSummary {
  const candidates = present<HealthSummary>([
    judgeFindings(draft.findings),
    draft.paused && { health: 'paused', summary: 'Paused' },
    isDeleting ? BEING_DELETED : draft.status,
    ...pools,
    ...meanwhile,
  ]);
  const { health, summary } = candidates.toSorted((a, b) => byHealth(a.health, b.health))[0] ?? {
    health: 'healthy',
    summary: null,
  };
  if (!isDeleting || summary === BEING_DELETED.summary) return { health, summary };
  return { health, summary: `${BEING_DELETED.summary}: ${summary}` };
}

function toFinding(
  finding: FindingDraft,
  about: ObjectRef,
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
    ...(finding.command && { command: finding.command }),
  };
}
