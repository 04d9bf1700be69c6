import { factsOf, type FindingDraft } from './findings.ts';
import { unique } from '@rollcall/model/json';

interface Hold {
  pods: string[];
  why: string;
}

type Explanation = Pick<FindingDraft, 'message' | 'facts' | 'nextStep'>;

// Cluster API v1.9 and later, in both API versions: `* Pods ns/a, ns/b, ... (2 more): why`.
const CLUSTER_API_LINE = /^\s*\* Pods? ([^:\n]+): (.+)$/gm;
const REFUSED = /violate the pod's disruption budget/;
const BUDGET_NAME = /The disruption budget (\S+) ([^,\n]+)/;

// The machine controller manager names a budget only if it can never be met.
const GARDENER_BUDGET = /evicting pod "([^"]+)": pod disruption budget ([^/\s]+)\/(\S+) is miscon/g;
const GARDENER_POD = /error evicting pod (\S+\/\S+) from node/g;

/** What a controller's message says is holding up the drain of a node. */
export function explainDrain(node: string, message: string | null): Explanation {
  const text = message ?? '';
  const holds = [...text.matchAll(CLUSTER_API_LINE)].map(([, pods = '', why = '']) => ({
    pods: pods.split(', '),
    why,
  }));
  const stalled = `The drain of ${node} is not finishing`;
  const refused = holds.filter(({ why }) => REFUSED.test(why));
  if (refused.length > 0) {
    const states = refused.flatMap(({ why }) => BUDGET_NAME.exec(why)?.[2] ?? []);
    return byBudget(stalled, podsOf(refused), refused.flatMap(budgetsOf), unique(states));
  }
  const hopeless = [...text.matchAll(GARDENER_BUDGET)];
  if (hopeless.length > 0) {
    return byBudget(
      stalled,
      hopeless.map(([, pod, namespace]) => `${namespace}/${pod}`),
      hopeless.map(([, , namespace, name]) => `${namespace}/${name}`),
      ['allows no eviction, even with every pod healthy'],
    );
  }
  for (const [pattern, fault, nextStep] of OTHER_HOLDS) {
    const pods = podsOf(holds.filter(({ why }) => pattern.test(why))).join(', ');
    if (pods) {
      return { message: `${stalled}: ${pods} ${fault}.`, facts: factsOf({ Pod: pods }), nextStep };
    }
  }
  const pods = unique([...text.matchAll(GARDENER_POD)].map(([, pod]) => pod)).join(', ');
  return pods
    ? { message: `${stalled}: ${pods} cannot be evicted.`, facts: factsOf({ Pod: pods }) }
    : {
        message: `${stalled}.`,
        nextStep: `The message names no pod. List the pods on ${node}, and look for a PodDisruptionBudget that allows no eviction.`,
      };
}

const OTHER_HOLDS: [pattern: RegExp, fault: string, nextStep: string][] = [
  [
    /more than one PodDisruptionBudget/,
    'cannot be evicted under more than one PodDisruptionBudget',
    "Change the PodDisruptionBudgets' selectors so that only one matches each pod.",
  ],
  [
    /^failed to evict/,
    'cannot be evicted',
    'Fix the cause in the message. The eviction is retried.',
  ],
  [
    /^deletionTimestamp set/,
    'will not terminate',
    "Look for a finalizer or a long termination grace period on the pod, and check the Node's kubelet.",
  ],
  [
    /^waiting for completion/,
    'must run to completion',
    'Wait for the pod, or delete it. Its drain label or a MachineDrainRule asks for the wait.',
  ],
];

function podsOf(holds: Hold[]): string[] {
  return holds.flatMap(({ pods }) => pods);
}

/** The message leaves out a budget's namespace, which is that of its pods. */
function budgetsOf({ pods, why }: Hold): string[] {
  const name = BUDGET_NAME.exec(why)?.[1];
  const named = pods.filter((pod) => pod.includes('/'));
  return name ? named.map((pod) => `${pod.split('/')[0]}/${name}`) : [];
}

function byBudget(
  stalled: string,
  pods: string[],
  budgets: string[],
  states: string[],
): Explanation {
  const [pod, budget] = [unique(pods).join(', '), unique(budgets).join(', ')];
  const named = budget ? `PodDisruptionBudget ${budget}` : 'a PodDisruptionBudget';
  return {
    message: `${stalled}: evicting ${pod} would violate ${named}.`,
    facts: factsOf({ Pod: pod, PodDisruptionBudget: budget, Budget: states.join('; ') }),
    nextStep: `Add or repair replicas until ${budget || 'the PodDisruptionBudget'} allows a disruption, or relax it. The drain then goes on by itself.`,
  };
}
