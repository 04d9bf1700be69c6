import {
  type DisruptionBudget,
  budgetObstacle,
  consentsNeeded,
  fullName,
  mustLeave,
  type Node,
  type Obstacle,
  type Pod,
} from '@rollcall/kube';
import { type Check, type ProcedurePlan, refuse, someOf, warn } from '@rollcall/providers';
import { CONSEQUENCES } from './drain-blockers.ts';

export type Drainer = NonNullable<ProcedurePlan['drainer']>;

/** The nodes that would be drained, and what bears on their pods. */
export interface Survey {
  budgets: DisruptionBudget[];
  daemonSets: ReadonlySet<string>;
  nodes: { node: Node; pods: Pod[] }[];
}

const ALL_IS_WELL: Check = {
  code: 'budgets',
  level: 'ok',
  message: 'No PodDisruptionBudget blocks the eviction of a pod on these nodes.',
};

export function judgeDrains(survey: Survey, drainer: Drainer, controller: string): Check[] {
  const obstacles = survey.nodes
    .flatMap(({ pods }) => pods)
    .filter((pod) => mustLeave(pod, survey.daemonSets))
    .flatMap((pod) => budgetObstacle(pod, survey.budgets) ?? []);
  const checks = [
    ['budget-blocks', blocking(obstacles)],
    ['budgets-overlap', overlapping(obstacles)],
  ].flatMap(([code = '', problem]) => {
    if (!problem) return [];
    return drainer === 'forces'
      ? refuse(code, `${problem} ${controller} would remove the node anyway in the end.`)
      : warn(code, `${problem} The roll waits there until that changes.`);
  });
  return [
    ...(checks.length > 0 ? checks : [ALL_IS_WELL]),
    ...(drainer === 'rollcall' ? consentChecks(survey) : []),
  ];
}

function blocking(obstacles: Obstacle[]): string | undefined {
  const held = obstacles.filter((one) => one.type === 'budget');
  const names = [...new Set(held.map(({ budget }) => fullName(budget)))];
  if (names.length === 0) return undefined;
  const subject =
    names.length > 1
      ? `PodDisruptionBudgets ${someOf(names)} allow`
      : `PodDisruptionBudget ${names[0]} allows`;
  return `The ${subject} no eviction of ${someOf(held.map(({ pod }) => fullName(pod)))}.`;
}

function overlapping(obstacles: Obstacle[]): string | undefined {
  const pods = obstacles
    .filter((one) => one.type === 'several-budgets')
    .map(({ pod, budgets }) => `${fullName(pod)} (${budgets.map(fullName).join(', ')})`);
  if (pods.length === 0) return undefined;
  return `Kubernetes cannot evict a pod that several PodDisruptionBudgets cover: ${someOf(pods)}.`;
}

function consentChecks({ nodes, daemonSets }: Survey): Check[] {
  const needs = nodes.flatMap(({ node, pods }) => consentsNeeded(node, pods, daemonSets));
  return [...Map.groupBy(needs, ([consent]) => consent)].map(([consent, entries]) => {
    const names = entries.flatMap(([, pods]) => pods.map(fullName));
    return warn(consent, `${CONSEQUENCES[consent]}: ${someOf(names)}.`);
  });
}
