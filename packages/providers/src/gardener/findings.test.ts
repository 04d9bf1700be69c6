import { describe, expect, it } from 'vitest';
import { fleetOf, minutesAgo } from '../testing/index.ts';
import {
  cluster,
  condition,
  deployment,
  garden,
  machine,
  seed,
  shoot,
  worker,
} from '../testing/gardener-fixtures.ts';

const QUOTA = 'OperationNotAllowed: it results in exceeding approved Total Regional Cores quota';

const operating = (type: string, state: string, minutes: number, lastErrors: object[] = []) => ({
  status: {
    lastOperation: {
      type,
      state,
      description: 'Waiting for the workers',
      lastUpdateTime: minutesAgo(state === 'Failed' ? minutes : 0),
    },
    retryCycleStartTime: minutesAgo(minutes),
    lastErrors,
  },
});
const inPhase = (phase: string, minutes: number, description: string, more = {}) =>
  machine({
    metadata: more,
    status: {
      currentStatus: { phase, lastUpdateTime: minutesAgo(minutes) },
      lastOperation: { description },
      conditions: null,
    },
  });
const leaving = (minutes: number, description: string) =>
  seed(inPhase('Terminating', 0, description, { deletionTimestamp: minutesAgo(minutes) }));
const unreadyFor = (minutes: number) =>
  garden({ status: { conditions: [condition('EveryNodeReady', 'False', minutes)] } });
const frozen = (status: string) =>
  seed(deployment({ status: { conditions: [condition('Frozen', status, 40)] } }));
const denied = [{ description: 'Access denied', codes: ['ERR_INFRA_UNAUTHORIZED'] }];
const noQuota = [{ description: 'No room', codes: ['ERR_INFRA_QUOTA_EXCEEDED'] }];

const CASES: {
  code: string;
  of: string;
  raised: object[];
  cleared: object[];
  evidence: string | null;
  age?: number;
}[] = [
  {
    code: 'operation-failed',
    of: 'a Shoot',
    raised: garden(operating('Reconcile', 'Failed', 40, denied)),
    cleared: garden(operating('Reconcile', 'Succeeded', 40)),
    evidence: 'ERR_INFRA_UNAUTHORIZED\nAccess denied',
  },
  {
    code: 'operation-failed',
    of: 'a Shoot between retries',
    raised: garden(operating('Reconcile', 'Processing', 40, denied)),
    cleared: garden(operating('Reconcile', 'Error', 2, denied)),
    evidence: 'Access denied',
  },
  {
    code: 'operation-failed',
    of: "a seed's copy",
    raised: seed(cluster({ spec: { shoot: operating('Reconcile', 'Failed', 40) } })),
    cleared: [
      ...garden(),
      ...seed(cluster({ spec: { shoot: operating('Reconcile', 'Failed', 40) } })),
    ],
    evidence: 'Waiting for the workers',
  },
  {
    code: 'operation-failed',
    of: 'a Worker',
    raised: seed(worker(operating('Reconcile', 'Failed', 40))),
    cleared: seed(worker(operating('Reconcile', 'Processing', 40))),
    evidence: 'Waiting for the workers',
  },
  {
    code: 'quota-exceeded',
    of: 'a Shoot',
    raised: garden(operating('Reconcile', 'Error', 40, noQuota)),
    cleared: garden(operating('Reconcile', 'Succeeded', 40, noQuota)),
    evidence: 'No room',
  },
  {
    code: 'quota-exceeded',
    of: 'a Machine',
    raised: seed(inPhase('CrashLoopBackOff', 0, QUOTA, { creationTimestamp: minutesAgo(40) })),
    cleared: seed(),
    evidence: QUOTA,
  },
  {
    code: 'provisioning-stuck',
    of: 'a Shoot',
    raised: garden(operating('Create', 'Processing', 40)),
    cleared: garden(operating('Create', 'Processing', 10)),
    evidence: 'Waiting for the workers',
  },
  {
    code: 'provisioning-stuck',
    of: 'a Machine that Azure refuses',
    raised: seed(
      inPhase('CrashLoopBackOff', 0, 'InvalidParameter', { creationTimestamp: minutesAgo(6) }),
    ),
    cleared: seed(
      inPhase('CrashLoopBackOff', 0, 'InvalidParameter', { creationTimestamp: minutesAgo(1) }),
    ),
    evidence: 'InvalidParameter',
    age: 6,
  },
  {
    code: 'allocation-failed',
    of: 'a Machine that Azure has no room for',
    raised: seed(
      inPhase('CrashLoopBackOff', 0, 'SkuNotAvailable', { creationTimestamp: minutesAgo(1) }),
    ),
    cleared: seed(),
    evidence: 'SkuNotAvailable',
    age: 1,
  },
  {
    code: 'provisioning-stuck',
    of: 'a Machine whose Node never joins',
    raised: seed(inPhase('Pending', 38, 'Creating', { creationTimestamp: minutesAgo(40) })),
    cleared: seed(inPhase('Pending', 2, 'Creating', { creationTimestamp: minutesAgo(4) })),
    evidence: 'Creating',
  },
  {
    code: 'deletion-stuck',
    of: 'a Shoot',
    raised: garden({
      ...operating('Delete', 'Processing', 40),
      metadata: { deletionTimestamp: minutesAgo(40) },
    }),
    cleared: garden({
      ...operating('Delete', 'Processing', 5),
      metadata: { deletionTimestamp: minutesAgo(5) },
    }),
    evidence: 'Waiting for the workers',
  },
  {
    code: 'deletion-stuck',
    of: 'a Machine',
    raised: leaving(40, 'Drain successful. Initiate VM deletion'),
    cleared: leaving(10, 'Drain successful. Initiate VM deletion'),
    evidence: 'VM deletion',
  },
  {
    code: 'drain-blocked',
    of: 'a Machine',
    raised: leaving(40, 'Drain failed due to - a budget. Initiate node drain'),
    cleared: leaving(1, 'Initiate node drain'),
    evidence: 'a budget',
  },
  {
    code: 'node-not-ready',
    of: 'a Shoot',
    raised: unreadyFor(40),
    cleared: unreadyFor(1),
    evidence: 'EveryNodeReady is False',
  },
  {
    code: 'node-not-ready',
    of: 'a Machine whose Node went without a word',
    raised: seed(
      machine({
        status: {
          currentStatus: { phase: 'Unknown', lastUpdateTime: minutesAgo(40) },
          lastOperation: { description: 'Node object went missing' },
        },
      }),
    ),
    cleared: [...unreadyFor(1), ...seed()],
    evidence: 'went missing',
  },
  {
    code: 'terminal-failure',
    of: 'an update in place',
    raised: seed(
      machine({
        status: {
          currentStatus: { phase: 'InPlaceUpdateFailed', lastUpdateTime: minutesAgo(40) },
          lastOperation: { description: 'Timed out' },
        },
      }),
    ),
    cleared: seed(machine({ status: { currentStatus: { phase: 'InPlaceUpdating' } } })),
    evidence: 'Timed out',
  },
  {
    code: 'terminal-failure',
    of: 'a failed Machine with no owner',
    raised: seed(
      inPhase('Failed', 1, 'Timed out', {
        ownerReferences: null,
        creationTimestamp: minutesAgo(2),
      }),
    ),
    cleared: seed(inPhase('Failed', 1, 'Timed out', { creationTimestamp: minutesAgo(2) })),
    evidence: 'Timed out',
    age: 1,
  },
  {
    code: 'remediation-halted',
    of: 'a frozen deployment',
    raised: frozen('True'),
    cleared: frozen('False'),
    evidence: 'Frozen is True',
  },
  {
    code: 'reference-missing',
    of: 'a cloud profile',
    raised: garden({ spec: { cloudProfile: { kind: 'NamespacedCloudProfile' } } }),
    cleared: garden(),
    evidence: null,
    age: 600,
  },
  {
    code: 'reference-missing',
    of: 'a class',
    raised: seed().filter(({ kind }) => kind !== 'MachineClass'),
    cleared: seed(),
    evidence: null,
    age: 600,
  },
];

describe.each(CASES)('$code of $of', ({ code, raised, cleared, evidence, age = 40 }) => {
  it('is raised', () => {
    const { findings, clusters } = fleetOf(raised);
    expect(findings).toMatchObject([
      { code, since: minutesAgo(age), evidence: evidence && expect.stringContaining(evidence) },
    ]);
    expect(['failed', 'degraded']).toContain(clusters[0]?.health);
  });

  it('is cleared', () => {
    expect(fleetOf(cleared).findings).toEqual([]);
  });
});

it('is critical only once Gardener has stopped retrying', () => {
  const severityIn = (state: string) =>
    fleetOf(garden(operating('Reconcile', state, 40, denied))).findings[0]?.severity;
  expect([severityIn('Error'), severityIn('Failed')]).toEqual(['warning', 'critical']);
});

it('does not call a profile missing when profiles cannot be listed', () => {
  const coverage = { 'core.gardener.cloud/CloudProfile': 'unreadable' } as const;
  expect(fleetOf([shoot()], { coverage }).findings).toEqual([]);
});

describe("a rollout that outlasts the Worker's five minutes", () => {
  const waiting = {
    description:
      'failed while waiting for all machine deployments to be ready: Waiting until machines are available (4/5 desired machine(s) available)...',
  };
  const slow = (minutes: number, state = 'Error', errors: object[] = [waiting]) => {
    const { status } = operating('Reconcile', state, minutes, errors);
    const nodes = { ...condition('EveryNodeReady', 'False', 20), reason: 'NodesRollOutScalingUp' };
    return garden({ status: { ...status, conditions: [nodes] } });
  };
  const madeAgo = (minutes: number) =>
    seed(machine({ metadata: { creationTimestamp: minutesAgo(minutes) } }));

  it.each([
    ['between attempts', slow(60)],
    ['during an attempt', slow(60, 'Processing')],
    ['for hours, while Machines are made', [...slow(300), ...madeAgo(10)]],
    [
      'as the seed alone shows it',
      [
        ...madeAgo(10).filter(({ kind }) => kind !== 'Worker'),
        worker(operating('Reconcile', 'Error', 60, [waiting])),
      ],
    ],
  ])('is rolling %s', (_when, objects) => {
    const { clusters, findings } = fleetOf(objects);
    expect(clusters).toMatchObject([{ health: 'rolling', summary: 'Waiting for machines' }]);
    expect(findings).toEqual([]);
  });

  it.each([
    ['no Machine has been made for half an hour', [...slow(60), ...madeAgo(40)], 40],
    ['it has lasted two hours with no Machines in view', slow(130), 130],
    ['there is another error too', [...slow(40, 'Error', [waiting, ...denied]), ...madeAgo(1)], 40],
  ])('is failing when %s', (_when, objects, age) => {
    expect(fleetOf(objects).findings).toContainEqual(
      expect.objectContaining({ code: 'operation-failed', since: minutesAgo(age) }),
    );
  });
});

describe("a Shoot's conditions", () => {
  it('are critical, and all quoted, when its API server is down', () => {
    const conditions = ['APIServerAvailable', 'ControlPlaneHealthy'].map((type) =>
      condition(type, 'False', 45),
    );
    const { clusters, pools, findings } = fleetOf(
      garden({ status: { conditions: [...conditions, condition('EveryNodeReady', 'True')] } }),
    );
    expect([clusters[0]?.health, pools[0]?.health]).toEqual(['failed', 'unknown']);
    expect(findings).toMatchObject([
      {
        severity: 'critical',
        since: minutesAgo(45),
        evidence: expect.stringMatching(
          /APIServerAvailable is False[^]*ControlPlaneHealthy is False/,
        ),
      },
    ]);
  });

  it("and its seed's raise nothing at rest, though some rest at False", () => {
    const resting = (...types: string[]) => types.map((type) => condition(type, 'False'));
    const objects = seed(
      worker({ status: { conditions: resting('RollingUpdate') } }),
      deployment({
        status: {
          conditions: [condition('Progressing', 'True'), ...resting('Frozen', 'ReplicaFailure')],
        },
      }),
      machine({
        status: {
          conditions: [
            condition('Ready', 'True'),
            condition('SystemdUnitsReady', 'True'),
            ...resting('NetworkUnavailable', 'ClusterNetworkProblem', 'CorruptDockerOverlay2'),
          ],
        },
      }),
    );
    const { clusters, findings } = fleetOf([...garden(), ...objects]);
    expect([clusters[0]?.health, findings]).toEqual(['healthy', []]);
  });
});

it.each([
  ['Reconcile', 'Processing', {}],
  ['Migrate', 'Pending', {}],
  ['Reconcile', 'Succeeded', { hibernation: { enabled: true } }],
])('%s %s with %j makes no progress after an hour of silence', (type, state, spec) => {
  const codesAfter = (minutes: number) => {
    const lastOperation = { type, state, lastUpdateTime: minutesAgo(minutes) };
    const metadata = { managedFields: [{ manager: 'kubectl', time: minutesAgo(minutes) }] };
    return fleetOf(garden({ metadata, spec, status: { lastOperation } })).findings.map(
      ({ code }) => code,
    );
  };
  expect([codesAfter(50), codesAfter(70)]).toEqual([[], ['no-progress']]);
});

it("gives the figures of a Shoot's quota, where Azure's refusal has them", () => {
  const description = `${QUOTA}. Location: westeurope, Current Limit: 10, Current Usage: 8`;
  const [finding] = fleetOf(
    garden(operating('Reconcile', 'Error', 40, [{ description }])),
  ).findings;
  expect(finding?.facts).toEqual(
    expect.arrayContaining([
      { label: 'Limit', value: '10' },
      { label: 'In use', value: '8' },
    ]),
  );
});
