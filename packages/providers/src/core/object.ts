import type { ObjectRow } from '@rollcall/model';
import { stableId } from './ids.ts';
import {
  at,
  count,
  flag,
  type JsonRecord,
  list,
  pick,
  present,
  text,
  textMap,
  time,
} from '@rollcall/model/json';
import { keepConditions, keepMaskedConditions, type KeptConditions } from './kept-conditions.ts';
import { mapMessages } from './messages.ts';
import type { FieldPath } from './paths.ts';
import type { StoredKind } from './stored-kind.ts';
import { maskerOf } from './secret-index.ts';
import { type Secret, secretsIn } from './secret-values.ts';
import { isSecretPath, mapScalars, MASKED, type Scalar } from './secrets.ts';
import { shared, sharedText } from './shared.ts';
import { latest } from './time.ts';

/** A group and kind, as in `cluster.x-k8s.io/Machine`. */
export type ObjectType = string;

export interface ObjectOrigin {
  sourceId: string;
  /** The API server's own identity, which ids derive from. */
  server: string;
}

export interface Owner {
  type: ObjectType;
  kind: string;
  name: string;
  uid: string | null;
  controller: boolean;
}

/** What the store keeps of an object: tidy metadata, and its kind's `keep` paths with secrets masked. */
export interface FleetObject extends ObjectOrigin {
  id: string;
  type: ObjectType;
  apiVersion: string;
  kind: string;
  name: string;
  namespace: string | null;
  uid: string | null;
  resourceVersion: string | null;
  generation: number | null;
  createdAt: string | null;
  /** The last write to anything but its status. */
  editedAt: string | null;
  deletingSince: string | null;
  labels: Record<string, string>;
  annotations: Record<string, string>;
  owners: Owner[];
  /** The field managers that have written anything but its status. */
  writers: string[];
  /** False until a controller has written a status. */
  hasStatus: boolean;
  /** Read these with `conditionsOf`. */
  conditions: KeptConditions;
}

// Failures, and the counters that v1beta2 deprecates, have the same homes in every kind.
const ALWAYS_KEPT = [
  ...['failureReason', 'failureMessage', 'readyReplicas', 'unavailableReplicas'].map(
    (field) => `status.deprecated.v1beta1.${field}`,
  ),
  'status.failureReason',
  'status.failureMessage',
  'status.observedGeneration',
];

// Beside the objects, where no response, record or log can pick them up.
const leftOut = new WeakMap<FleetObject, Secret[]>();

export function typeOf({ group, kind }: { group: string; kind: string }): ObjectType {
  return `${group}/${kind}`;
}

export function groupOf(apiVersion: string | null): string {
  return apiVersion?.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
}

export function versionOf({ apiVersion }: { apiVersion: string }): string {
  return apiVersion.slice(apiVersion.indexOf('/') + 1);
}

export function objectId(
  server: string,
  type: ObjectType,
  namespace: string | null,
  name: string,
): string {
  return stableId('object', server, type, namespace, name);
}

export function toFleetObject(
  raw: unknown,
  kind: StoredKind,
  { sourceId, server }: ObjectOrigin,
): FleetObject {
  const type = sharedText(typeOf(kind));
  const name = sharedText(text(raw, 'metadata.name') ?? '');
  const namespace = sharedText(text(raw, 'metadata.namespace'));
  const createdAt = time(raw, 'metadata.creationTimestamp');
  const edits = list(raw, 'metadata.managedFields').filter(
    (write) => text(write, 'subresource') !== 'status',
  );
  const editedAt = latest(edits.map((edit) => time(edit, 'time')));
  const fields = pick(raw, [...ALWAYS_KEPT, ...kind.keep]);
  const annotations = Object.entries(textMap(raw, 'metadata.annotations')).filter(
    ([key]) => !isSecretPath(kind, ['metadata', 'annotations', key]),
  );
  const tidy: FleetObject = {
    id: objectId(server, type, namespace, name),
    sourceId,
    server,
    type,
    apiVersion: sharedText(text(raw, 'apiVersion') ?? ''),
    kind: kind.kind,
    name,
    namespace,
    uid: sharedText(text(raw, 'metadata.uid')),
    resourceVersion: text(raw, 'metadata.resourceVersion'),
    generation: count(raw, 'metadata.generation'),
    createdAt,
    // Equal times then take one string.
    editedAt: editedAt === null || editedAt === createdAt ? createdAt : editedAt,
    writers: shared(present(edits.map((edit) => text(edit, 'manager')))),
    deletingSince: time(raw, 'metadata.deletionTimestamp'),
    labels: shared(textMap(raw, 'metadata.labels')),
    annotations: shared(Object.fromEntries(annotations)),
    owners: ownersOf(raw, kind),
    hasStatus: hasStatus(raw),
    conditions: keepMaskedConditions(raw, kind),
  };
  const kept = (value: Scalar, path: FieldPath): Scalar => {
    if (kind.secrets && isSecretPath(kind, path)) return MASKED;
    return typeof value === 'string' ? sharedText(value) : value;
  };
  Object.assign(tidy, mapScalars(fields, kept), kind.derive?.(raw));
  const secrets = secretsIn(kind, raw);
  if (secrets.length === 0) return tidy;
  const object = mapMessages(tidy, maskerOf(secrets));
  leftOut.set(object, secrets);
  return object;
}

/** The values that were masked in it. They are given once, to the store that takes the object. */
export function takeSecrets(object: FleetObject): Secret[] {
  const secrets = leftOut.get(object) ?? [];
  leftOut.delete(object);
  return secrets;
}

/** With every field, for a summary or a review. Masking it first is the caller's job. */
export function toWholeObject(
  raw: JsonRecord,
  kind: StoredKind,
  origin: ObjectOrigin,
): FleetObject {
  const { metadata, apiVersion, ...fields } = raw;
  return {
    ...fields,
    ...toFleetObject({ metadata, apiVersion }, kind, origin),
    hasStatus: hasStatus(raw),
    conditions: keepConditions(raw),
  };
}

function hasStatus(raw: unknown): boolean {
  return Object.keys(Object(at(raw, 'status')) as object).length > 0;
}

/** A list comes in order of name, so a pool's Machines follow one another and can share their owners. */
const lastOwners = new WeakMap<StoredKind, Owner[]>();

function ownersOf(raw: unknown, kind: StoredKind): Owner[] {
  const last = lastOwners.get(kind) ?? [];
  const references = present(list(raw, 'metadata.ownerReferences').map(toOwner));
  const owners = references.map(
    (owner) => last.find((one) => isSameOwner(one, owner)) ?? withSharedText(owner),
  );
  if (owners.length === last.length && owners.every((one, place) => one === last[place]))
    return last;
  lastOwners.set(kind, owners);
  return owners;
}

function toOwner(reference: unknown): Owner | null {
  const kind = text(reference, 'kind');
  const name = text(reference, 'name');
  if (!kind || !name) return null;
  return {
    type: typeOf({ group: groupOf(text(reference, 'apiVersion')), kind }),
    kind,
    name,
    uid: text(reference, 'uid'),
    controller: flag(reference, 'controller') === true,
  };
}

function isSameOwner(one: Owner, { uid, name, type, controller }: Owner): boolean {
  return one.uid === uid && one.name === name && one.type === type && one.controller === controller;
}

function withSharedText({ type, kind, name, uid, controller }: Owner): Owner {
  return {
    type: sharedText(type),
    kind: sharedText(kind),
    name: sharedText(name),
    uid: sharedText(uid),
    controller,
  };
}

export function ownerOfKind(object: FleetObject, kind: string): Owner | undefined {
  return object.owners.find((owner) => owner.kind === kind);
}

export type Origin = Pick<FleetObject, 'sourceId' | 'namespace' | 'kind'>;

export function originOf({ sourceId, namespace, kind }: Origin): Origin {
  return { sourceId, namespace, kind };
}

export function toObjectRow(object: FleetObject): ObjectRow {
  const { id, apiVersion, name, resourceVersion, createdAt } = object;
  return { id, ...originOf(object), apiVersion, name, resourceVersion, createdAt };
}

export function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : Number(a.name > b.name);
}

/** Controllers leave a zero out of the status, so once they have written one, missing means none. */
export function counter(object: FleetObject, ...paths: string[]): number | null {
  return count(object, ...paths) ?? (object.hasStatus ? 0 : null);
}
