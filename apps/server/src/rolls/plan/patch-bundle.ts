import type { GitFile, GitOwner, PatchBundle } from '@rollcall/model';
import { describeGitOwner } from '@rollcall/model/stage-words';
import { type JsonRecord, list, present, text } from '@rollcall/model/json';
import type { PoolChange } from '@rollcall/providers';
import pMap from 'p-map';
import { changeOf, componentOf, type ObjectChange } from '../../edits/review/kustomize.ts';
import type { Write } from '../../edits/review/write.ts';
import type { PoolInCluster } from '../../fleet/fleet.ts';
import { type Acting, apiServerOf } from '../gateways/acting.ts';
import { locate } from '../gateways/git-location.ts';
import { describeChange, type Drafted, withDraft } from './carried-change.ts';

export interface GitTurn {
  pool: PoolInCluster;
  change: PoolChange;
  owner: GitOwner;
  stage: string;
}

type Proposal = Pick<Drafted, 'action'> & { writes: Write[] };
type Entry = PatchBundle['owners'][number]['pools'][number];

const READS_AT_ONCE = 8;

/** One kustomize Component for each turn, in their order, made from the objects as they are now. */
export async function patchBundle(acting: Acting, turns: GitTurn[]): Promise<PatchBundle> {
  const proposed = await pMap(
    turns,
    async (turn) => ({
      ...turn,
      proposal: await withDraft(
        acting,
        turn.pool,
        turn.change,
        async ({ action, request, editor }) => ({
          action,
          writes: await editor.writesForGit(request.objectId, request),
        }),
      ),
    }),
    { concurrency: READS_AT_ONCE },
  );
  const groups = Map.groupBy(proposed, ({ pool, owner }) =>
    JSON.stringify([pool.row.sourceId, owner]),
  );
  const files: GitFile[] = [];
  const merged = new Map<string, JsonRecord>();
  const entryOf = (turn: (typeof proposed)[number]): Entry => {
    const { pool, change, owner, stage, proposal } = turn;
    const { id: poolId, name: own, clusterName } = pool.row;
    const name = own.startsWith(clusterName) ? own : `${clusterName} ${own}`;
    const without = (note: string): Entry => ({ poolId, name, stage, folder: null, note });
    if (typeof proposal === 'string') return without(proposal);
    if (proposal.writes.length === 0) return without('Its change has arrived.');
    const component = componentOf(afterEarlier(proposal, change, merged));
    if (!component)
      return without(
        `Its patch would hold a secret, so there is none. Set ${describeChange(change)} by hand, in a copy of the template if it has one.`,
      );
    // The value keeps the folder apart from one that an earlier roll left in the repository.
    const folder = `${slug(owner.tool, owner.namespace, owner.name)}/${slug(pool.row.namespace, name, change.value)}`;
    files.push(...component.map((file) => ({ ...file, path: `${folder}/${file.path}` })));
    return { poolId, name, stage, folder, note: versionNote(proposal.writes) };
  };
  const owners = await pMap(
    groups.values(),
    async (group) => {
      const { pool, owner } = group[0] as GitTurn;
      const pools = group.map(entryOf);
      const { client } = apiServerOf(acting, pool.draft.object);
      return { ...owner, ...(await locate(client, owner)), pools };
    },
    { concurrency: READS_AT_ONCE },
  );
  return { owners, files: [{ path: 'README.md', content: readme(owners) }, ...files] };
}

/** The pools of a topology or a Shoot share one object, so each patch builds on those before it. */
function afterEarlier(
  { action, writes }: Proposal,
  { value }: PoolChange,
  merged: Map<string, JsonRecord>,
): ObjectChange[] {
  return writes.map((write) => {
    const change = changeOf(write);
    const { id } = write.opened.object;
    if (write.verb !== 'patch' || id !== action.target.id) return change;
    const before = merged.get(id);
    const after = before ? structuredClone(before) : change.after;
    const values = action.inputs.map((input, place) => [input.name, place ? input.value : value]);
    if (before) action.apply(after, Object.fromEntries(values) as Record<string, string>);
    merged.set(id, after);
    return { ...change, before: before ?? change.before, after };
  });
}

/** A field can be elsewhere in another version of the same kind. */
function versionNote(writes: Write[]): string | null {
  const notes = writes.flatMap(({ opened: { raw, object } }) =>
    list(raw, 'metadata.managedFields')
      .filter((entry) => /^(kustomize-controller|argocd)/.test(text(entry, 'manager') ?? ''))
      .map((entry) => text(entry, 'apiVersion'))
      .filter((applied) => applied !== object.apiVersion)
      .map(
        (applied) =>
          `The patch is for ${object.apiVersion}, and the repository has ${applied}. Check its paths.`,
      ),
  );
  return notes[0] ?? null;
}

function slug(...parts: (string | null)[]): string {
  return present(parts)
    .join('-')
    .toLowerCase()
    .replaceAll(/[^a-z0-9.]+/g, '-');
}

function readme(owners: PatchBundle['owners']): string {
  const sections = owners.map((owner) => {
    const { repository, revision, path, note, pools } = owner;
    const facts = present([
      repository && `- Repository: ${repository}`,
      revision && `- Revision: ${revision}`,
      path && `- Path: ${path}`,
      note && `- ${note}`,
    ]);
    const steps = pools.map(
      (pool, place) =>
        `${place + 1}. ${pool.name}, in ${pool.stage}: ${present([pool.folder && `\`${pool.folder}\``, pool.note]).join(' ')}`,
    );
    return [`## ${describeGitOwner(owner)}`, facts.join('\n'), steps.join('\n')].join('\n\n');
  });
  return `${[
    '# Patches for a roll',
    'Each folder is a kustomize Component. When the roll waits for a pool, copy its folder beside the kustomization.yaml that Flux or Argo CD builds, add it at the end of `components` there, and merge. A merge takes effect at once, whatever stage the roll has reached.',
    ...sections,
  ].join('\n\n')}\n`;
}
