import { duration } from '@rollcall/model/words';
import type { GroupState, InstanceState, Names, NewEvent, State } from './observation.ts';

/** Each value as it was last known, so that losing sight of it and finding it again is no change. */
export interface Known {
  ready?: boolean;
  image?: string;
  desired?: number;
  version?: string;
  /** When a finding opened, or an instance stopped being Ready. */
  troubleSince?: number;
}

export interface Happening extends Pick<
  NewEvent,
  'type' | 'title' | 'message' | 'code' | 'severity'
> {
  /** It may tell of any object in the cluster. */
  needsWhole?: boolean;
}

const NOUNS = { cluster: 'Cluster', pool: 'Pool', instance: 'Node' } as const;

function nameOf({ instance, pool, cluster }: Names): string {
  return instance ?? pool ?? cluster ?? '';
}

export function arrival(names: Names, state: State, message: string = ''): Happening {
  if (state.kind === 'finding') {
    const { code, severity, title, subject } = state;
    const said = message.includes(subject) ? message : `${subject}: ${message}`;
    return { type: 'finding-opened', title, message: said, code, severity, needsWhole: true };
  }
  const title = `${NOUNS[state.kind]} added`;
  return { type: `${state.kind}-added`, title, message: `${nameOf(names)} appeared.` };
}

export function departure(names: Names, state: State, known: Known, at: number): Happening {
  if (state.kind === 'finding') {
    const { code, severity, title, subject } = state;
    const message = `${subject}: cleared after ${duration(at - (known.troubleSince ?? at))}.`;
    return { type: 'finding-closed', title, message, code, severity, needsWhole: true };
  }
  const title = `${NOUNS[state.kind]} removed`;
  return { type: `${state.kind}-removed`, title, message: `${nameOf(names)} has gone.` };
}

/** What is news in a row that is still there, and what is known of it from now on. */
export function changes(
  names: Names,
  state: State,
  known: Known,
  at: number,
): { happenings: Happening[]; known: Known } {
  if (state.kind === 'finding') return { happenings: [], known: { troubleSince: at, ...known } };
  return state.kind === 'instance'
    ? instanceChanges(nameOf(names), state, known, at)
    : groupChanges(nameOf(names), state, known);
}

function differs<Value>(before: Value | undefined, after: Value | null): boolean {
  return before !== undefined && after !== null && before !== after;
}

function instanceChanges(
  name: string,
  { health, ready, image }: InstanceState,
  known: Known,
  at: number,
): ReturnType<typeof changes> {
  const happenings: Happening[] = [];
  let { troubleSince } = known;
  // One that is being removed stops counting as ready while its Node is still Ready.
  const isLeaving = health === 'rolling' && !ready;
  if (differs(known.ready, ready) && !isLeaving) {
    const back = troubleSince ? `is Ready again after ${duration(at - troubleSince)}` : 'is Ready';
    happenings.push(
      ready
        ? { type: 'instance-ready', title: 'Node Ready', message: `${name} ${back}.` }
        : {
            type: 'instance-not-ready',
            title: 'Node not Ready',
            message: `${name} stopped being Ready.`,
          },
    );
    troubleSince = ready ? undefined : at;
  }
  if (differs(known.image, image)) {
    const message = `${name} went from ${known.image} to ${image}.`;
    happenings.push({ type: 'image-changed', title: 'Image changed', message, needsWhole: true });
  }
  return {
    happenings,
    known: { ready: ready ?? known.ready, image: image ?? known.image, troubleSince },
  };
}

function groupChanges(
  name: string,
  { kind, desired, version }: GroupState,
  known: Known,
): ReturnType<typeof changes> {
  const happenings: Happening[] = [];
  // A cluster's count is the sum of its pools', which have events of their own.
  if (kind === 'pool' && differs(known.desired, desired)) {
    const title = Number(desired) > Number(known.desired) ? 'Scaled out' : 'Scaled in';
    const message = `${name} went from ${known.desired} to ${desired} nodes desired.`;
    happenings.push({ type: 'scaled', title, message });
  }
  if (differs(known.version, version)) {
    const message = `${name} went from ${known.version} to ${version}.`;
    happenings.push({ type: 'version-changed', title: 'Version changed', message });
  }
  return {
    happenings,
    known: { desired: desired ?? known.desired, version: version ?? known.version },
  };
}
