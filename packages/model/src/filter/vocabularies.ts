import type { Activity } from '../activity.ts';
import type { Finding } from '../finding.ts';
import type { Cluster, Pool } from '../fleet.ts';
import { HEALTHS, SEVERITIES } from '../health.ts';
import type { HistoryEvent } from '../history.ts';
import type { Host } from '../host.ts';
import { SUPPORT_STATES } from '../support.ts';
import type { WallCluster } from '../wall.ts';
import { bareSize, bareVersion } from '../words.ts';
import {
  type Field,
  fieldsThrough,
  minorOnly,
  part,
  versionStart,
  type Vocabulary,
  whole,
} from './filter.ts';
import { withoutDot } from './query.ts';

type Read<Row> = Field<Row>['read'];

/** Finds a row's cluster by its id. */
export type ClusterOf = (id: string) => WallCluster | undefined;

export function clusterLookup(clusters: readonly Cluster[]): (id: string) => Cluster | undefined {
  const byId = new Map(clusters.map((cluster) => [cluster.id, cluster]));
  return (id) => byId.get(id);
}

export function versionField<Row>(read: Read<Row>): Field<Row> {
  return {
    read: (row) => read(row).map(bareVersion),
    matches: versionStart,
    mightMatch: minorOnly,
    respell: (wanted) => bareVersion(wanted) ?? wanted,
  };
}

/** A spec's image is shown with a dot between its name and its version. */
export function imageField<Row>(read: Read<Row>): Field<Row> {
  return { read, matches: part, respell: withoutDot };
}

/** Sizes are shown both with and without "Standard_". */
export function sizeField<Row>(read: Read<Row>): Field<Row> {
  return { read: (row) => read(row).flatMap((size) => [size, bareSize(size)]), matches: part };
}

export function yesOrNo<Row>(read: (row: Row) => boolean | null): Field<Row> {
  return {
    read: (row) => [read(row) === null ? null : read(row) ? 'yes' : 'no'],
    matches: whole,
    choices: ['yes', 'no'],
  };
}

const LABEL_FIELD: Field<Pick<Cluster, 'labels'>> = {
  read: ({ labels }) => Object.entries(labels).flatMap(([key, one]) => [`${key}=${one}`, key]),
  isAlwaysKnown: true,
  matches: whole,
};

/** A BYOH cluster has no region or subscription, which is not the same as an unknown one. */
export function isOnOwnHosts({ providerLabel }: Pick<Cluster, 'providerLabel'>): boolean {
  return providerLabel === 'BYOH';
}

function cloudField(
  key: 'region' | 'subscription',
  matches: Field<WallCluster>['matches'],
): Field<WallCluster> {
  return {
    read: (cluster) => (cluster[key] === null && isOnOwnHosts(cluster) ? [] : [cluster[key]]),
    isAlwaysKnown: true,
    matches,
  };
}

/** Whose a cluster is, and whether it is supported. */
const INHERITED_FIELDS: Record<string, Field<WallCluster>> = {
  env: { read: (cluster) => [cluster.environment], matches: whole },
  team: { read: (cluster) => [cluster.team], matches: whole },
  subscription: cloudField('subscription', (held, wanted) => held.startsWith(wanted)),
  label: LABEL_FIELD,
  has: {
    read: ({ environment, team }) => [environment && 'env', team && 'team'].filter(Boolean),
    isAlwaysKnown: true,
    matches: whole,
    choices: ['env', 'team'],
  },
  support: { read: ({ support }) => [support.state], matches: whole, choices: SUPPORT_STATES },
};

/** Where a cluster is and whose it is, as against what state it is in. */
export const PLACE_FIELDS: Record<string, Field<WallCluster>> = {
  ...INHERITED_FIELDS,
  provider: { read: (cluster) => [cluster.providerLabel], matches: part },
  region: cloudField('region', whole),
  namespace: { read: (cluster) => [cluster.namespace], matches: whole },
  cluster: { read: (cluster) => [cluster.name], matches: part },
};

export const ROLES = ['worker', 'control-plane'];

const STATE_FIELDS = {
  health: { read: (row) => [row.health], matches: whole, choices: HEALTHS },
  outdated: yesOrNo(({ outdated }) => (outdated === null ? null : outdated > 0)),
} satisfies Record<string, Field<WallCluster | Pool>>;

export const CLUSTER_VOCABULARY: Vocabulary<WallCluster> = {
  fields: {
    ...PLACE_FIELDS,
    ...STATE_FIELDS,
    version: versionField((cluster) => [cluster.version]),
  },
  words: ({ name, namespace, providerLabel, region, version, summary }) => [
    name,
    namespace,
    providerLabel,
    region,
    version,
    summary,
  ],
};

function running(trait: Pool['running']['incomplete'][number]): Read<Pool> {
  return ({ running: { [trait]: known, incomplete } }) =>
    incomplete.includes(trait) ? [...known, null] : known;
}

/** Version, image and size are those of the instances, whatever the spec asks for. */
export function poolVocabulary(clusterOf: ClusterOf): Vocabulary<Pool> {
  return {
    fields: {
      ...fieldsThrough(PLACE_FIELDS, (pool: Pool) => [clusterOf(pool.clusterId)]),
      ...STATE_FIELDS,
      version: versionField(running('versions')),
      image: imageField(running('images')),
      size: sizeField(running('sizes')),
      role: { read: (pool) => [pool.role], matches: whole, choices: ROLES },
    },
    words: (pool) => [
      pool.name,
      pool.clusterName,
      pool.namespace,
      pool.kind,
      pool.providerLabel,
      pool.region,
      pool.summary,
      pool.version,
      pool.size,
      pool.image,
      ...pool.running.images,
      ...pool.running.versions,
      ...pool.running.sizes,
    ],
  };
}

export function findingVocabulary(clusterOf: ClusterOf): Vocabulary<Finding> {
  const ownerOf = ({ clusterId }: Finding): WallCluster | undefined => clusterOf(clusterId ?? '');
  return {
    fields: {
      ...fieldsThrough(CLUSTER_VOCABULARY.fields, (finding: Finding) => [ownerOf(finding)]),
      code: { read: (finding) => [finding.code], matches: whole },
      severity: { read: (finding) => [finding.severity], matches: whole, choices: SEVERITIES },
    },
    words(finding) {
      const { title, code, subject, message, evidence } = finding;
      const cluster = ownerOf(finding);
      const ofCluster = cluster ? CLUSTER_VOCABULARY.words({ ...cluster, summary: null }) : [];
      return [title, code, subject, message, evidence, ...ofCluster];
    },
    hasColons: true,
  };
}

/** A host has labels of its own. */
export function hostVocabulary(clusterOf: ClusterOf): Vocabulary<Host> {
  return {
    fields: {
      ...fieldsThrough(INHERITED_FIELDS, (host: Host) => [clusterOf(host.clusterId ?? '')]),
      label: LABEL_FIELD,
    },
    words: (host) => [
      host.name,
      host.namespace,
      host.machineName,
      ...LABEL_FIELD.read(host),
      ...host.interfaces.flatMap(({ addresses, macAddress }) => [...addresses, macAddress]),
    ],
    hasColons: true,
  };
}

/** An entry has the fields that its clusters have now, and none once they are gone. */
export function activityVocabulary(clusterOf: ClusterOf): Vocabulary<Activity> {
  return {
    fields: fieldsThrough(INHERITED_FIELDS, (entry: Activity) => entry.clusterIds.map(clusterOf)),
    words: ({ name, kind, namespace, user, reason, changes }) => [
      name,
      kind,
      namespace,
      user,
      reason,
      ...changes.map(({ path }) => path),
    ],
    hasColons: true,
  };
}

/** Likewise for an event. */
export function historyVocabulary(clusterOf: ClusterOf): Vocabulary<HistoryEvent> {
  return {
    fields: {
      ...fieldsThrough(INHERITED_FIELDS, (event: HistoryEvent) => [
        clusterOf(event.clusterId ?? ''),
      ]),
      code: { read: ({ code }) => (code ? [code] : []), matches: whole, isAlwaysKnown: true },
      severity: {
        read: ({ severity }) => (severity ? [severity] : []),
        matches: whole,
        choices: SEVERITIES,
        isAlwaysKnown: true,
      },
    },
    words: ({ title, message, cluster, pool, instance, code, user }) => [
      title,
      message,
      cluster,
      pool,
      instance,
      code ?? null,
      user ?? null,
    ],
    hasColons: true,
  };
}
