import { condition, oldCondition } from '../conditions.ts';
import { writeStatus } from '../generations.ts';
import { HEALTH_CHECK, LABEL, MACHINE } from '../kinds.ts';
import { amountOf, isReady } from '../machines.ts';
import { pausable } from '../pause.ts';
import { adopt } from '../relations.ts';

/** Counts, but replaces nothing, so that a broken machine stays to be looked at. */
export const healthCheckController = pausable(HEALTH_CHECK, (world, check, cluster) => {
  const { clusterName, selector, remediation, maxUnhealthy } = check.spec;
  adopt(world, check, cluster, 'owner');
  const wanted = Object.entries(selector.matchLabels ?? {});
  const targets = world
    .labelled(MACHINE, check.metadata.namespace, LABEL.cluster, clusterName)
    .filter(({ metadata }) => wanted.every(([key, value]) => metadata.labels?.[key] === value));
  const currentHealthy = targets.filter(isReady).length;
  const unhealthy = targets.length - currentHealthy;
  const limit = remediation?.triggerIf?.unhealthyLessThanOrEqualTo ?? maxUnhealthy ?? '100%';
  const headroom = amountOf(limit, targets.length, Math.floor) - unhealthy;
  const halted = headroom < 0 && {
    reason: 'TooManyUnhealthy',
    severity: 'Warning',
    message: `Remediation is not allowed, the number of not started or unhealthy machines exceeds maxUnhealthy (total: ${targets.length}, unhealthy: ${unhealthy}, maxUnhealthy: ${limit})`,
  };
  writeStatus(world, check, {
    both: {
      expectedMachines: targets.length,
      currentHealthy,
      remediationsAllowed: Math.max(headroom, 0),
      targets: targets.map(({ metadata }) => metadata.name).toSorted(),
    },
    oldConditions: [oldCondition('RemediationAllowed', halted)],
    conditions: [condition('RemediationAllowed', !halted, halted || {})],
  });
});
