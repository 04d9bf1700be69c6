import { hasStatus, KubeError } from '@rollcall/kube';
import type { EditRequest, Impact, ObjectDocument, Preview } from '@rollcall/model';
import {
  assessImpact,
  at,
  type FieldPath,
  type JsonRecord,
  maskSecrets,
  toFleetObject,
} from '@rollcall/providers';
import type { Fleet } from '../fleet/fleet.ts';
import type { Documents, Target } from '../objects/documents.ts';
import { ProblemError } from '../problem.ts';
import { prepareEdit } from './prepare.ts';
import { rejectionsOf } from './rejection.ts';

interface Outcome {
  preview: Preview;
  /** The object afterwards, or as it is if nothing was sent. */
  raw: JsonRecord;
}

// Controllers write statuses all the time, and each write fails our guard. The merge is then redone.
const MOST_ATTEMPTS = 8;

const REJECTED: Impact = { verdict: 'rejected', replaces: 0, fields: [] };

/** A preview and a save take the same path and send the same request, but for the dry-run flag. */
export class Editor {
  readonly #documents: Documents;
  readonly #fleet: Fleet;

  constructor(documents: Documents, fleet: Fleet) {
    this.#documents = documents;
    this.#fleet = fleet;
  }

  async preview(id: string, request: EditRequest): Promise<Preview> {
    return (await this.#submit(this.#writable(id), request, true)).preview;
  }

  async save(id: string, request: EditRequest): Promise<ObjectDocument> {
    const target = this.#writable(id);
    const { preview, raw } = await this.#submit(target, request, false);
    if (preview.valid) return this.#documents.present(target, raw);
    const { problems, conflicts } = preview;
    const status = problems.some(({ stage }) => stage === 'conflict') ? 409 : 422;
    throw new ProblemError(status, `Nothing was saved. ${problems[0]?.message}`, {
      problems,
      conflicts,
    });
  }

  #writable(id: string): Target {
    const target = this.#documents.target(id);
    if (target.readOnlyReason) throw new ProblemError(403, target.readOnlyReason);
    return target;
  }

  async #submit(target: Target, request: EditRequest, dryRun: boolean): Promise<Outcome> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#attempt(target, request, dryRun);
      } catch (error) {
        if (!hasStatus(error, 409)) throw error;
        if (attempt === MOST_ATTEMPTS) {
          throw new ProblemError(
            409,
            'The object keeps changing, so nothing was saved. Try again.',
            { conflicts: [] },
          );
        }
      }
    }
  }

  async #attempt(target: Target, request: EditRequest, dryRun: boolean): Promise<Outcome> {
    const { source, object, kind } = target;
    const { raw: live } = await source.read(object);
    const masks = this.#documents.masks(target, live);
    const edit = prepareEdit(request, live, masks);
    const { problems, conflicts, changed } = edit;
    const common = { conflicts, patch: maskSecrets(kind, edit.patch), warnings: [] };
    if (problems.length > 0)
      return { raw: live, preview: { ...common, valid: false, problems, impact: REJECTED } };
    if (changed.length === 0) {
      return {
        raw: live,
        preview: { ...common, valid: true, problems, impact: this.#impact(target, [], live, live) },
      };
    }
    // A message may quote a secret that the object holds, or one that the user has just typed.
    const typed = this.#documents.masks(target, edit.patch);
    const scrub = (message: string): string => typed.scrub(masks.scrub(message));
    const metadata = {
      ...(edit.patch.metadata as JsonRecord),
      resourceVersion: at(live, 'metadata.resourceVersion'),
    };
    try {
      const { raw, warnings } = await source.patch(object, { ...edit.patch, metadata }, dryRun);
      const impact = this.#impact(target, changed, live, raw);
      return {
        raw,
        preview: { ...common, valid: true, problems, impact, warnings: warnings.map(scrub) },
      };
    } catch (error) {
      if (!(error instanceof KubeError) || error.status === 409) throw error;
      // Webhooks refuse with any status that they like.
      const isVerdict =
        [400, 422].includes(error.status) || /denied (the )?request/.test(error.message);
      if (!isVerdict) throw new KubeError(error.status, { message: scrub(error.message) });
      const rejections = rejectionsOf(error).map(({ message, path }) =>
        edit.locate('dry-run', { message: scrub(message), path }),
      );
      return {
        raw: live,
        preview: { ...common, valid: false, problems: rejections, impact: REJECTED },
      };
    }
  }

  #impact(
    { object, kind }: Target,
    changed: FieldPath[],
    before: JsonRecord,
    after: JsonRecord,
  ): Impact {
    const pools = this.#fleet
      .clustersWith(object)
      .flatMap((cluster) => cluster.pools)
      .filter(({ draft }) => draft.objects.some(({ id }) => id === object.id))
      .map(({ draft }) => ({ draft, instances: draft.members.length || draft.reported.total }));
    return assessImpact(kind, changed, {
      before: toFleetObject(before, kind, object),
      after: toFleetObject(after, kind, object),
      pools,
    });
  }
}
