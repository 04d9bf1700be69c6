import { stringify } from 'csv-stringify/sync';
import { printable } from './printable.ts';
import { placesIn, type Report } from './report.ts';

const COLUMNS = [
  'type',
  'namespace',
  'cluster',
  'pool',
  'provider',
  'health',
  'summary',
  'version',
  'desired',
  'ready',
  'outdated',
  'severity',
  'code',
  'subject',
  'since',
  'message',
  'evidence',
  'nextStep',
  'id',
];

/** One row for each cluster, pool and finding, told apart by `type`. */
export function toCsv(report: Report): string {
  const placeOf = placesIn(report);
  const rows = [
    ...report.clusters.map((row) => ({ ...row, type: 'cluster', cluster: row.name })),
    ...report.pools.map((row) => ({
      ...row,
      type: 'pool',
      cluster: row.clusterName,
      pool: row.name,
    })),
    ...report.findings.map((row) => {
      const { cluster, pool } = placeOf(row);
      const names = { cluster: cluster?.name, pool: pool?.name, provider: cluster?.provider };
      return { ...row, ...names, type: 'finding', summary: row.title };
    }),
  ];
  return stringify(rows, {
    header: true,
    columns: COLUMNS,
    escape_formulas: true,
    // Some spreadsheets split on semicolons, or trim a cell before they look for a formula.
    quoted_match: ';',
    cast: { string: (text) => printable(text.trim()) },
  });
}
