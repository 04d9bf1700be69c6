import type { Finding, Severity } from '@rollcall/model';
import { bySeverity } from '@rollcall/model/health';
import { earliest } from '../format/time.ts';
import { distinct, naturally } from '../format/words.ts';

type Gist = Pick<Finding, 'code' | 'title' | 'severity' | 'subject' | 'since' | 'clusterId'>;

export interface Cause<Member extends Gist = Finding> {
  id: string;
  code: string;
  title: string;
  severity: Severity;
  since: string | null;
  clusterIds: string[];
  /** Worst first, so the first can speak for the rest. */
  findings: [Member, ...Member[]];
}

/** Worst first, then the cause with the most findings. */
export function groupByCause<Member extends Gist>(findings: Member[]): Cause<Member>[] {
  const sorted = findings.toSorted(
    (a, b) => bySeverity(a.severity, b.severity) || naturally(a.subject, b.subject),
  );
  return [...Map.groupBy(sorted, ({ code, title }) => `${code} ${title}`)]
    .map(([id, group]): Cause<Member> => {
      const members = group as Cause<Member>['findings'];
      const { code, title, severity } = members[0];
      const since = earliest(members.map((finding) => finding.since));
      const clusterIds = distinct(members.map((finding) => finding.clusterId));
      return { id, code, title, severity, since, clusterIds, findings: members };
    })
    .toSorted(
      (a, b) =>
        bySeverity(a.severity, b.severity) ||
        b.findings.length - a.findings.length ||
        naturally(a.title, b.title),
    );
}
