import type {
  CallOutcome,
  Instance,
  NodeAction,
  VmAnswer,
  VmState,
  WorkloadCall,
  WorkloadNode,
} from '@rollcall/model';
import { nodeNameOf } from '@rollcall/model/running';
import {
  type Check,
  type DesiredState,
  type LiveOwner,
  type Memo,
  type Original,
  refuse,
  type RollStep,
} from '../core/roll.ts';
import { block, blockOn, IDLE, UNDER_WAY } from '../core/roll-steps.ts';
import { MINUTE } from '../core/time.ts';
import { isDown } from './dead.ts';
import { vmRefOf } from '../rollcall/azure-ids.ts';

// An action is a fixed list of tasks, and the memo holds the place in it as `task`. For the node in
// hand it also holds:
//
//   cordoned    its Node, from just before a drain that may have cordoned it
//   before      when its VM's last operation had ended, just before the request, and `beforeAt`
//   readySince  when its Node had last become Ready, likewise
//   sentAt      when Azure was asked, with the `operation` if it named one
//   failure     why the action ends, once the cordon has been lifted

export interface Task {
  /** `release` lifts only the drain's own cordon. */
  stage: 'cordon' | 'uncordon' | 'drain' | 'boot' | 'rejoin' | 'release';
  original: Original;
}

export interface Turn {
  action: NodeAction;
  /** Undefined once all are done. */
  task: Task | undefined;
  /** Undefined where the task's node has gone. */
  instance: Instance | undefined;
  isLeaving: boolean;
  /** Why the node may not be taken out of service now. */
  danger: Check | null;
  acknowledged: readonly string[];
  live: LiveOwner;
  memo: Memo;
  desiredState: DesiredState;
}

/** How long Azure may take to show a request that it may have received. */
const DOUBT_MS = 2 * MINUTE;
/** Kubernetes notices a silent kubelet within 50 seconds, so a Node that is Ready after this is back. */
const NOTICED_MS = MINUTE;
/** It then fails rather than blocks, so that the pool is free for a replacement. */
const REJOIN_LIMIT_MS = 10 * MINUTE;
const BUSY = /^(Creating|Updating|Deleting|starting|stopping|deallocating)$/;

export function tasksOf(action: NodeAction, originals: readonly Original[]): Task[] {
  const each = (...stages: Task['stage'][]): Task[] =>
    originals.flatMap((original) => stages.map((stage) => ({ stage, original })));
  switch (action) {
    case 'cordon':
    case 'uncordon':
      return each(action);
    // No pod moves to a node that is next.
    case 'drain':
      return [...each('cordon'), ...each('drain')];
    // No member of a control plane is Ready until enough of them run.
    case 'start':
      return [...each('boot'), ...each('rejoin')];
    case 'restart':
      return each('drain', 'boot', 'rejoin', 'release');
  }
}

export function taskAt(tasks: Task[], memo: Memo): Task | undefined {
  return tasks[Number(memo.task ?? 0)];
}

export function nextStep(turn: Turn): RollStep {
  const { task, instance, memo, desiredState } = turn;
  if (!task) return UNDER_WAY;
  if (desiredState === 'cancel' || memo.failure) return giveBack(turn);
  if (desiredState === 'pause') return IDLE;
  if (memo.task === undefined) return remember(turn, { task: '0' });
  if (!instance || turn.isLeaving) {
    const message = `${task.original.name} ${instance ? 'is being' : 'has been'} removed from its pool by something other than this roll.`;
    // The cordon is now its owner's to keep.
    return remember(turn, { failure: message, cordoned: null });
  }
  const node = nodeNameOf(instance);
  switch (task.stage) {
    case 'cordon':
    case 'uncordon': {
      const isCordoned = task.stage === 'cordon';
      const note = `${isCordoned ? 'Cordoned' : 'Uncordoned'} ${node}`;
      return onNode({ type: 'set-cordon', node, isCordoned }, advance(turn, {}, note));
    }
    case 'drain':
      return drain(turn, instance, node);
    case 'boot':
      return boot(turn, instance, task.original);
    case 'rejoin':
      return rejoin(turn, instance, node);
    case 'release':
      return memo.cordoned
        ? onNode({ type: 'uncordon', node }, advance(turn, { cordoned: null }))
        : advance(turn);
  }
}

export function leftBehind(action: NodeAction, { task, cordoned }: Memo): string | null {
  if (action === 'drain' && task !== undefined) return 'The nodes that it cordoned stay cordoned.';
  return cordoned ? `${cordoned} may still be cordoned.` : null;
}

export function diskRefusal(vm: VmState | null): Check | null {
  const message =
    'Its OS disk is ephemeral, and was lost when the VM was deallocated, so it cannot be started.';
  return vm?.hasEphemeralDisk && vm.power === 'deallocated'
    ? refuse('ephemeral-disk', message)
    : null;
}

function giveBack(turn: Turn): RollStep {
  const { cordoned, failure } = turn.memo;
  const message = typeof failure === 'string' ? failure : null;
  if (!cordoned) return message ? { action: 'fail', message } : IDLE;
  const call = { type: 'uncordon', node: String(cordoned) } as const;
  // It must end, so it gives up where it would otherwise wait.
  return onNode(call, remember(turn, { cordoned: null }), (cause) => ({
    action: 'fail',
    message: message ?? cause,
  }));
}

function skipsDrain({ action, acknowledged }: Turn, instance: Instance): boolean {
  return action === 'restart' && isDown(instance) && acknowledged.includes('no-drain');
}

function drain(turn: Turn, instance: Instance, node: string): RollStep {
  const { action, memo, danger, acknowledged } = turn;
  if (action === 'restart' && danger) return blockOn(danger);
  if (skipsDrain(turn, instance)) return advance(turn);
  if (!memo.cordoned) return remember(turn, { cordoned: node }, `Draining ${node}`);
  // A cordon that stays is the user's, with nothing of the drain's left on it.
  const done =
    action === 'restart'
      ? advance(turn, {}, `Drained ${node}`)
      : onNode(
          { type: 'set-cordon', node, isCordoned: true },
          advance(turn, { cordoned: null }, `Drained ${node}`),
        );
  return onNode({ type: 'drain', node, acknowledged }, done);
}

function boot(turn: Turn, instance: Instance, original: Original): RollStep {
  const { action, live, memo } = turn;
  const { azure } = live;
  const name = nodeNameOf(instance);
  if (azure?.value?.type !== 'vm' || azure.stale) {
    const isPassing = live.serverTime - (azure?.asOf ?? -Infinity) < DOUBT_MS;
    return isPassing
      ? UNDER_WAY
      : block(`The VM of ${name} cannot be read. ${azure?.message ?? ''}`.trim());
  }
  const { vm, operation } = azure.value;
  if (!vm || (original.vmId && vm.vmId !== original.vmId))
    return giveUp(turn, `The VM of ${name} no longer exists.`);
  if (operation?.state === 'failed')
    return giveUp(turn, `Azure could not ${action} ${name}. ${operation.error}`);
  if (
    operation?.state === 'running' ||
    [vm.provisioning, vm.power].some((one) => BUSY.test(one ?? ''))
  )
    return UNDER_WAY;
  if (hasLanded(turn, azure.value) || (action === 'start' && vm.power === 'running')) {
    if (vm.power === 'running') {
      const sent = { before: null, beforeAt: null, sentAt: null, operation: null };
      return advance(turn, sent, `The VM of ${name} is running`);
    }
    return giveUp(turn, `Azure could not ${action} ${name}. ${vm.error ?? `It is ${vm.power}.`}`);
  }
  if (!memo.sentAt) return request(turn, instance, vm);
  return hasPassed(turn, 'sentAt', DOUBT_MS)
    ? giveUp(turn, `Azure shows no sign of the request to ${action} ${name}.`)
    : UNDER_WAY;
}

/** Whether an idle VM has had the request. It may have been sent just before a crash. */
function hasLanded(turn: Turn, { vm, operation }: VmAnswer): boolean {
  const { before, beforeAt, sentAt, operation: accepted } = turn.memo;
  if (operation?.state === 'succeeded') return true;
  const endedAt = vm?.changedAt ?? '';
  const mayBeOurs = sentAt || Date.parse(endedAt) - Number(beforeAt) < REJOIN_LIMIT_MS;
  if (typeof before === 'string' && endedAt !== before && mayBeOurs) return true;
  return Boolean(accepted) && hasPassed(turn, 'sentAt', DOUBT_MS);
}

function request(turn: Turn, instance: Instance, vm: VmState): RollStep {
  const { action, live, memo, danger } = turn;
  const node = nodeOf(turn, instance);
  const name = nodeNameOf(instance);
  if (action === 'restart') {
    if (danger) return blockOn(danger);
    // A node that came back, or that someone uncordoned, may have pods again.
    const isDrained = memo.cordoned && node?.unschedulable;
    if (!isDrained && !skipsDrain(turn, instance)) {
      if (!node) return block(live.workload?.message ?? `${name} has no Node to drain.`);
      return remember(turn, { task: String(Number(memo.task) - 1), before: null });
    }
  }
  const ref = vmRefOf(instance.vm.resourceId);
  const refusal = action === 'start' && diskRefusal(vm);
  if (refusal || !ref) return giveUp(turn, refusal ? refusal.message : `${name} has no VM.`);
  const now = String(live.serverTime);
  if (typeof memo.before !== 'string' || hasPassed(turn, 'beforeAt', DOUBT_MS)) {
    const readySince = node?.ready ? (node.since ?? '') : null;
    return remember(turn, { before: vm.changedAt ?? '', beforeAt: now, readySince });
  }
  const after = (outcome: CallOutcome): RollStep => {
    if (outcome.state !== 'refused') {
      const operation = outcome.state === 'accepted' ? outcome.reference : null;
      return remember(turn, { sentAt: now, operation }, `Asked Azure to ${action} ${name}`);
    }
    return outcome.code === 'Throttled' || outcome.status === 429
      ? UNDER_WAY
      : giveUp(turn, `Azure refused to ${action} ${name}. ${outcome.message}`);
  };
  return {
    action: 'azure',
    call: { type: action === 'start' ? 'start-vm' : 'restart-vm', ...ref },
    after,
  };
}

function rejoin(turn: Turn, instance: Instance, name: string): RollStep {
  const { readySince } = turn.memo;
  const node = nodeOf(turn, instance);
  // Just after a restart, a Node that is Ready may not have been missed yet.
  const isOldNews =
    typeof readySince === 'string' &&
    (node?.since ?? readySince) === readySince &&
    !hasPassed(turn, 'since', NOTICED_MS);
  if ((node?.ready ?? instance.node.ready) && !isOldNews)
    return advance(turn, { readySince: null }, `${name} is Ready`);
  if (!hasPassed(turn, 'since', REJOIN_LIMIT_MS)) return UNDER_WAY;
  return giveUp(
    turn,
    `The VM of ${name} has run for ${REJOIN_LIMIT_MS / MINUTE} minutes, and its Node is not Ready. Read its boot log, or replace it.`,
  );
}

function nodeOf({ live: { workload } }: Turn, { node }: Instance): WorkloadNode | undefined {
  return workload?.stale
    ? undefined
    : workload?.value?.nodes.find(({ name }) => name === node.name);
}

function onNode(
  call: WorkloadCall,
  next: RollStep,
  ifBlocked?: (cause: string) => RollStep,
): RollStep {
  return {
    action: 'workload',
    call,
    after(outcome) {
      if (outcome.state !== 'blocked') return outcome.state === 'done' ? next : UNDER_WAY;
      const { blocker } = outcome;
      return ifBlocked?.(blocker.message) ?? { action: 'block', message: blocker.message, blocker };
    },
  };
}

function hasPassed({ memo, live }: Turn, field: string, durationMs: number): boolean {
  return live.serverTime - Number(memo[field] ?? 0) >= durationMs;
}

function remember({ memo }: Turn, changes: Memo, note?: string): RollStep {
  return { action: 'remember', memo: { ...memo, ...changes }, ...(note && { note }) };
}

function advance(turn: Turn, changes: Memo = {}, note?: string): RollStep {
  const place = { task: String(Number(turn.memo.task) + 1), since: String(turn.live.serverTime) };
  return remember(turn, { ...changes, ...place }, note);
}

function giveUp(turn: Turn, failure: string): RollStep {
  return remember(turn, { failure });
}
