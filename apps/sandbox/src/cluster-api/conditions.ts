export interface Condition {
  type: string;
  status: string;
  reason?: string | undefined;
  message?: string | undefined;
  severity?: string | undefined;
  observedGeneration?: number | undefined;
  lastTransitionTime?: string;
}

export type Problem = Pick<Condition, 'reason' | 'message' | 'severity'>;

const SEVERITIES = ['Error', 'Warning', 'Info'];

/** The style before v1beta2: True says no more, and False says why and how badly. */
export function oldCondition(type: string, problem?: Problem | false): Condition {
  if (!problem) return { type, status: 'True' };
  const { reason, message, severity = 'Info' } = problem;
  return { type, status: 'False', severity, reason, message };
}

export function problemIn(
  conditions: readonly Condition[] | undefined,
  type: string,
): Problem | undefined {
  return conditions?.find((condition) => condition.type === type && condition.status === 'False');
}

/** Leads with a Ready condition that repeats the worst of the others. */
export function withSummary(conditions: Condition[]): Condition[] {
  const [worst] = SEVERITIES.flatMap((level) =>
    conditions.filter(({ severity }) => severity === level),
  );
  return [oldCondition('Ready', worst), ...conditions];
}

/** The v1beta2 style. By default the reason is the type, or the type after "Not". */
export function condition(
  type: string,
  holds: boolean,
  { reason, message }: Problem = {},
): Condition {
  return {
    type,
    status: holds ? 'True' : 'False',
    reason: reason ?? (holds ? type : `Not${type}`),
    message: message ?? '',
  };
}
