import type { Pool, Support } from '@rollcall/model';
import { present, unique } from '@rollcall/model/json';
import { areVersionsSeen } from '@rollcall/model/running';
import { minorOf, SUPPORT_STATES } from '@rollcall/model/support';
import { bareVersion, someOf } from '@rollcall/model/words';
import type { ClusterDraft } from '../core/draft.ts';
import { factsOf, type FindingDraft } from '../core/findings.ts';
import { calendarSupport } from '../core/support.ts';
import { compareVersions } from '../core/versions.ts';
import type { FleetView } from '../core/view.ts';

const CALENDARS: Record<Support['calendar'], string> = {
  aks: "AKS's support",
  upstream: "The Kubernetes project's support",
  gardener: "The cloud profile's support",
};

/** Of some pools only the minor version is seen, and their spec then gives the patch. */
function versionsOf({ running, version }: Pool): (string | null)[] {
  if (running.versions.length === 0) return [version];
  return running.versions.map((one) => (bareVersion(one) === minorOf(version) ? version : one));
}

/** A cluster is as well supported as the worst of its control plane and its pools. */
export function supportOf(draft: ClusterDraft, pools: Pool[], view: FleetView): Support {
  const judge = (version: string | null): Support =>
    draft.support?.(version) ?? calendarSupport(view, 'upstream', version, false);
  const versions = present([draft.version, ...pools.flatMap(versionsOf)].map(bareVersion));
  const [worst] = unique(versions)
    .sort(compareVersions)
    .map(judge)
    .sort((a, b) => SUPPORT_STATES.indexOf(a.state) - SUPPORT_STATES.indexOf(b.state));
  // What is not known may be older than all that is.
  const isAllKnown = draft.version && !pools.some((pool) => mayRunOlder(pool, draft));
  return worst && (isAllKnown || worst.state === 'ended') ? worst : judge(null);
}

/** The version that it gives is an upgrade's target, and not every node has been seen to have it. */
function mayRunOlder(pool: Pool, { pools }: ClusterDraft): boolean {
  if (pool.expected === 0 || areVersionsSeen(pool)) return false;
  return pools.some(({ id, isVersionInDoubt }) => id === pool.id && isVersionInDoubt);
}

export function supportFindings(
  draft: ClusterDraft,
  pools: Pool[],
  { state, version, calendar, endsAt, lts }: Support,
): FindingDraft[] {
  if (state !== 'ended') return [];
  const behind = pools.filter((pool) => versionsOf(pool).map(bareVersion).includes(version));
  const where =
    bareVersion(draft.version) === version
      ? draft.name
      : `${someOf(behind.map(({ name }) => name))} in ${draft.name}`;
  return [
    {
      code: 'version-unsupported',
      subject: draft.name,
      since: endsAt,
      message: `Kubernetes ${version} runs on ${where}. ${lts ? "AKS's long-term support" : CALENDARS[calendar]} for it ended${endsAt ? ` on ${endsAt.slice(0, 10)}` : ''}.`,
      facts: factsOf({ 'Upgrades on offer': draft.upgrades?.join(', ') }),
    },
  ];
}
