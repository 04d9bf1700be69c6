import {
  type Cluster,
  DEFAULT_STAGES,
  EARLY_ENVIRONMENTS,
  type Pool,
  type RollPacing,
  type RollPlanRequest,
  type RollWindow,
  type StageRequest,
} from '@rollcall/model';
import { compileFilter, poolVocabulary } from '@rollcall/model/filter';
import { ProblemError } from '../../lib/problem.ts';
import type { StageRecord } from '../records/record-shapes.ts';
import { waveAt, waveStage } from '../records/waves.ts';
import { isTimeZone } from '../records/windows.ts';

export interface Candidate {
  row: Pool;
  cluster: Cluster;
  /** `--require-approval` covers what would be done to it. */
  needsApproval: boolean;
  /** Its change will come from Git, which can take as long as any gate. */
  isInGit?: boolean;
  /** Its turn replaces no node, as a Gardener patch upgrade does not. */
  keepsNodes?: boolean;
}

export interface Staged<One> {
  /** In the order in which they begin. */
  pools: { candidate: One; wave: number; usesOwnWindows: boolean }[];
  /** Undefined where nothing but the pacing is asked for. */
  stages: StageRecord[] | undefined;
}

type Asked = Pick<RollPlanRequest, 'stages' | 'notBefore' | 'windows' | 'pacing' | 'goal'>;

const FURTHEST_START_MS = 366 * 86_400_000;

function timeAsked(text: string | undefined, now: number): string | null {
  if (text === undefined) return null;
  const at = /T.+(Z|[+-]\d\d:?\d\d)$/i.test(text) ? Date.parse(text) : NaN;
  if (at < now + FURTHEST_START_MS) return new Date(at).toISOString();
  throw new ProblemError(422, '"notBefore" must be a time with its zone, at most a year ahead.');
}

function windowsAsked(windows: RollWindow[] | undefined): RollWindow[] | undefined {
  const wrong = windows?.find(({ timeZone }) => !isTimeZone(timeZone));
  if (!wrong) return windows;
  throw new ProblemError(
    422,
    `"${wrong.timeZone}" is not a time zone. Name one such as Europe/Amsterdam.`,
  );
}

function stagesAsked({ stages, goal, pacing = {} }: Asked): StageRequest[] | undefined {
  const hasWaves = pacing.canary !== undefined || pacing.waveSize !== undefined;
  if (stages && hasWaves)
    throw new ProblemError(
      422,
      'Give "stages", or "canary" and "waveSize" in "pacing", but not both.',
    );
  return stages ?? (goal && !hasWaves ? DEFAULT_STAGES : undefined);
}

const EARLY = Object.values(EARLY_ENVIRONMENTS).flat();

function likenessToProduction({ environment }: Cluster): number {
  return EARLY.includes(environment ?? '') ? EARLY.indexOf(environment ?? '') : EARLY.length;
}

function countsAsProduction(cluster: Cluster): boolean {
  return likenessToProduction(cluster) === EARLY.length;
}

/** Without the pools whose control plane has yet to be given a stage. */
function behindControlPlanes<One extends Candidate>(members: One[], left: One[]): One[] {
  const later = left.filter((one) => one.row.role === 'control-plane' && !members.includes(one));
  const waiting = new Set(later.map(({ cluster }) => cluster.id));
  return members.filter(({ cluster }) => !waiting.has(cluster.id));
}

function membersOf<One extends Candidate>(stage: StageRequest, left: One[]): One[] {
  const clusters = new Map(left.map(({ cluster }) => [cluster.id, cluster]));
  const { mistake, matches } = compileFilter(
    stage.filter ?? '',
    poolVocabulary((id) => clusters.get(id)),
  );
  if (mistake) throw new ProblemError(422, `The filter of a stage cannot be used. ${mistake}`);
  const matching = left.filter(({ row }) => matches(row));
  if (!stage.canary) return matching;
  // A cluster that gets no new node, or is unwell, would say little about the change.
  const renewed = new Set(matching.filter((one) => !one.keepsNodes).map((one) => one.cluster.id));
  const ranked = [...new Set(matching.map(({ cluster }) => cluster.id))]
    .map((id) => clusters.get(id) as Cluster)
    .sort(
      (a, b) =>
        Number(countsAsProduction(a)) - Number(countsAsProduction(b)) ||
        Number(renewed.has(b.id)) - Number(renewed.has(a.id)) ||
        likenessToProduction(a) - likenessToProduction(b) ||
        Number(b.health === 'healthy') - Number(a.health === 'healthy'),
    );
  const chosen = new Set(ranked.slice(0, stage.canary).map(({ id }) => id));
  return matching.filter(({ cluster }) => chosen.has(cluster.id));
}

export function stageName({ name, filter }: StageRequest, wave: number): string {
  return name?.trim() ?? (filter || `Stage ${wave + 1}`);
}

/** Sorts pools into stages. Within a stage they keep their order, and a stage that takes none is left out. */
export function stage<One extends Candidate>(
  candidates: One[],
  request: Asked,
  pacing: RollPacing,
  now: number,
): Staged<One> {
  const asked = stagesAsked(request);
  const groups: { asked: StageRequest; members: One[] }[] = [];
  if (asked) {
    let left = candidates;
    // A pool that no stage takes goes last, and keeps the last stage's gates rather than none.
    for (const one of [
      ...asked,
      { ...asked.at(-1), name: 'The rest', filter: '', canary: undefined },
    ]) {
      const matching = membersOf(one, left);
      const members = new Set(
        request.goal?.version ? behindControlPlanes(matching, left) : matching,
      );
      left = left.filter((candidate) => !members.has(candidate));
      // A mistake must not wait for the day on which the stage has a pool.
      timeAsked(one.notBefore, now);
      windowsAsked(one.windows);
      if (members.size > 0) groups.push({ asked: one, members: [...members] });
    }
  } else {
    const waves = Map.groupBy(candidates, (_one, place) => waveAt(place, pacing));
    groups.push(...[...waves.values()].map((members) => ({ asked: {}, members })));
  }
  const [start, windows = []] = [timeAsked(request.notBefore, now), windowsAsked(request.windows)];
  const stages = groups.map(({ asked: own, members }, wave): StageRecord => {
    const plain = waveStage(wave, pacing);
    const starts = [start, timeAsked(own.notBefore, now)].filter((one) => one !== null);
    return {
      name: asked ? stageName(own, wave) : plain.name,
      isCanary: asked ? own.canary !== undefined : plain.isCanary,
      concurrency: own.concurrency ?? plain.concurrency,
      soakSeconds: own.soakSeconds ?? plain.soakSeconds,
      notBefore: starts.sort().at(-1) ?? null,
      windows: own.windows ?? windows,
      needsApproval: Boolean(own.approval) || members.some(({ needsApproval }) => needsApproval),
      approval: null,
    };
  });
  const isPlain =
    !asked &&
    !candidates.some(({ isInGit }) => isInGit) &&
    stages.every((one) => !one.notBefore && !one.needsApproval && one.windows.length === 0);
  return {
    pools: groups.flatMap(({ asked: own, members }, wave) =>
      members.map((candidate) => ({ candidate, wave, usesOwnWindows: own.ownWindows ?? false })),
    ),
    stages: isPlain ? undefined : stages,
  };
}
