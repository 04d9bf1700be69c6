import { hasStatus } from '@rollcall/kube';
import type { EditRequest, Preview, Saved } from '@rollcall/model';
import { present } from '@rollcall/providers';
import type { ActivityLog } from '../activity/activity-log.ts';
import type { Recorder } from '../activity/recorder.ts';
import type { Documents } from '../objects/documents.ts';
import { ProblemError } from '../problem.ts';
import { type Plan, planEdit, refused } from './plan.ts';
import type { Reviewer } from './reviewer.ts';
import { send, type Sent, type Write } from './write.ts';

// Controllers write statuses all the time, and each write fails our guard. The merge is then redone.
const MOST_ATTEMPTS = 8;

/** A preview and a save make the same plan, and send the same requests but for the dry-run flag. */
export class Editor {
  readonly #documents: Documents;
  readonly #reviewer: Reviewer;
  readonly #activity: ActivityLog;

  constructor(documents: Documents, reviewer: Reviewer, activity: ActivityLog) {
    this.#documents = documents;
    this.#reviewer = reviewer;
    this.#activity = activity;
  }

  preview(id: string, request: EditRequest): Promise<Preview> {
    return retrying(async () =>
      this.#rehearse(await planEdit(id, request, this.#documents, this.#reviewer)),
    );
  }

  async save(id: string, request: EditRequest): Promise<Saved> {
    const recorder = this.#activity.recorder(request);
    try {
      return await retrying(async () =>
        this.#commit(await planEdit(id, request, this.#documents, this.#reviewer), recorder),
      );
    } catch (error) {
      await recorder.abandon(error);
      throw error;
    }
  }

  async #rehearse(plan: Plan): Promise<Preview> {
    const warnings: string[] = [];
    for (const write of plan.writes) {
      const sent = await this.#send(write, true);
      if ('rejections' in sent) return rejectedBy(plan, write, sent);
      warnings.push(...sent.warnings);
    }
    const unrecordable = present([this.#activity.obstacle()]).map((message) =>
      plan.locate('schema', { message, path: null }),
    );
    return { ...plan.preview, warnings, notices: [...plan.preview.notices, ...unrecordable] };
  }

  async #commit(plan: Plan, recorder: Recorder): Promise<Saved> {
    // Of several writes, none is made unless all would pass.
    assertValid(plan.writes.length > 1 ? await this.#rehearse(plan) : plan.preview);
    let { raw } = plan.opened;
    for (const write of plan.writes) {
      await recorder.intend(write, plan.review);
      const sent = await this.#send(write, false);
      if ('rejections' in sent)
        assertValid(rejectedBy(plan, write, sent), write === plan.writes[0]);
      else if (write.opened === plan.opened && write.verb === 'patch') raw = sent.raw;
      await recorder.succeed(write);
    }
    return { ...this.#documents.present(plan.opened, raw), unrecorded: recorder.failure };
  }

  #send(write: Write, dryRun: boolean): Promise<Sent> {
    return send(write, this.#documents.masks(write.opened, write.body), dryRun);
  }
}

function rejectedBy(
  { opened, preview, locate }: Plan,
  write: Write,
  { rejections }: Extract<Sent, { rejections: unknown }>,
): Preview {
  const { kind, name } = write.opened.object;
  const problems = rejections.map((rejection) =>
    locate(
      'dry-run',
      write.opened === opened
        ? rejection
        : { message: `${kind} ${name}: ${rejection.message}`, path: null },
    ),
  );
  return refused(preview, problems);
}

function assertValid(
  { valid, problems, conflicts }: Preview,
  nothingWritten: boolean = true,
): void {
  if (valid) return;
  const status = problems.some(({ stage }) => stage === 'conflict') ? 409 : 422;
  const outcome = nothingWritten
    ? 'Nothing was saved.'
    : 'Only part was saved. Activity shows which.';
  throw new ProblemError(status, `${outcome} ${problems[0]?.message}`, { problems, conflicts });
}

async function retrying<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (let attempts = 0; attempts < MOST_ATTEMPTS; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
    }
  }
  throw new ProblemError(409, 'The object keeps changing, so the edit was not saved. Try again.', {
    conflicts: [],
  });
}
