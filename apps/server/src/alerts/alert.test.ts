import { expect, test } from 'vitest';
import { FAILURE_FIRES_MS, rollAlerts, sourceAlerts } from './alert.ts';

const ENDED = '2027-01-01T00:00:00Z';
const around = {
  url: 'https://ops.example',
  clusterRow: () => ({ team: 'data' }),
  poolRow: () => undefined,
};
const roll = (id, state, more = {}) => ({
  id,
  createdAt: ENDED,
  finishedAt: ENDED,
  pools: [
    {
      poolId: 'p',
      name: 'workers',
      clusterName: 'prod',
      state,
      message: 'No quota.',
      startedAt: ENDED,
      finishedAt: ENDED,
      ...more,
    },
  ],
});
const firing = (rolls, afterMs = 0) => rollAlerts(rolls, around, Date.parse(ENDED) + afterMs);

test('a failed roll fires for a day', () => {
  expect(firing([roll('a', 'failed')])).toMatchObject([
    {
      labels: {
        alertname: 'RollcallRollFailed',
        severity: 'critical',
        cluster: 'prod',
        team: 'data',
      },
      annotations: { description: 'No quota.' },
      generatorURL: 'https://ops.example/rolls/a',
    },
  ]);
  expect(firing([roll('a', 'failed')], FAILURE_FIRES_MS)).toEqual([]);
});

test('or until another roll of its pool has begun', () => {
  expect(firing([roll('b', 'pending', { startedAt: null }), roll('a', 'failed')])).toHaveLength(1);
  expect(firing([roll('b', 'running'), roll('a', 'failed')])).toEqual([]);
});

test.each([
  ['azure', 'Rollcall cannot read it'],
  ['history', 'Rollcall cannot keep its history'],
  ['alertmanager', 'Rollcall cannot send alerts to it'],
])('a failing %s connection is summed up as "%s"', (kind, summary) => {
  const [alert] = sourceAlerts([{ kind, name: 'it', state: 'failed' }], { url: '' });
  expect(alert.annotations.summary).toBe(summary);
});
