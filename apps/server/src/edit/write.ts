import { KubeError } from '@rollcall/kube';
import { at, type Change, changesBetween, type JsonRecord } from '@rollcall/providers';
import type { Opened } from '../objects/documents.ts';
import type { Masks } from './masks.ts';
import { mergePatch } from './merge.ts';
import { type Rejection, rejectionsOf } from './rejection.ts';

/** One request to the API server. A preview and a save send the same one, but for the dry-run flag. */
export interface Write {
  /** The object that is patched, or that the new one is a copy of. */
  opened: Opened;
  verb: 'patch' | 'create';
  /** Its editable fields afterwards. Secrets are masked, but for any that the user has just typed. */
  next: JsonRecord;
  changes: Change[];
  /** The patch or the new object, with real secrets. For the API server only. */
  body: JsonRecord;
  /** Masked values that could not be put back. */
  faults: Rejection[];
}

export function toWrite(opened: Opened, verb: Write['verb'], next: JsonRecord): Write {
  const { current, masks } = opened;
  const { value: body, faults } = masks.restore(
    verb === 'patch' ? mergePatch(current, next) : next,
  );
  return { opened, verb, next, changes: changesBetween(current, next), body, faults };
}

export type Sent = { raw: JsonRecord; warnings: string[] } | { rejections: Rejection[] };

/** `typed` knows the secrets in the request, since a message may quote those as well as the object's. */
export async function send(
  { opened, verb, body }: Write,
  typed: Masks,
  dryRun: boolean,
): Promise<Sent> {
  const { source, object, raw: live, masks } = opened;
  const scrub = (message: string): string => typed.scrub(masks.scrub(message));
  const guard = {
    ...(body.metadata as JsonRecord),
    resourceVersion: at(live, 'metadata.resourceVersion'),
  };
  try {
    const { raw, warnings } = await (verb === 'patch'
      ? source.patch(object, { ...body, metadata: guard }, dryRun)
      : source.create(object, body, dryRun));
    return { raw, warnings: warnings.map(scrub) };
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    // Webhooks refuse with any status that they like.
    const isVerdict =
      [400, 422].includes(error.status) || /denied (the )?request/.test(error.message);
    if (!isVerdict)
      throw new KubeError(error.status, { reason: error.reason, message: scrub(error.message) });
    return {
      rejections: rejectionsOf(error).map(({ message, path }) => ({
        message: scrub(message),
        path,
      })),
    };
  }
}
