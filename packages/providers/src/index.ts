export { DEFAULT_POLICY, type Policy } from './core/policy.ts';
export { DELETE_MARK, isMarked } from './capi/one-by-one.ts';
export { conditionRows } from './core/conditions.ts';
export { type PoolDraft, wholeTree } from './core/draft.ts';
export {
  FAILS_REPLACEMENT,
  type FindingDraft,
  FINDING_TYPES,
  HOLDS_POOL,
  titleOf,
} from './core/findings.ts';
export { DAY, earliest } from './core/time.ts';
export { minorsAhead } from './core/versions.ts';
export { stableId } from './core/ids.ts';

export {
  at,
  count,
  flag,
  isRecord,
  type JsonRecord,
  list,
  present,
  record,
  text,
  textMap,
  time,
} from '@rollcall/model/json';
export {
  byName,
  type FleetObject,
  groupOf,
  objectId,
  type ObjectOrigin,
  type ObjectType,
  takeSecrets,
  toFleetObject,
  toObjectRow,
  toWholeObject,
  typeOf,
  versionOf,
} from './core/object.ts';
export { type FieldPath, formatPath } from './core/paths.ts';
export type { KindSpec } from './provider.ts';
export {
  type Check,
  type LiveOwner,
  type Memo,
  type Needs,
  needsOf,
  type Original,
  type OwnProgress,
  type PoolChange,
  type ProcedurePlan,
  refuse,
  type Right,
  type RollOrder,
  type RollProcedure,
  type RollStep,
  type DesiredState,
  warn,
} from './core/roll.ts';
export { controllerOf } from './core/controller-name.ts';
export { watchOnly } from './core/watch-only.ts';
export {
  isSecretPath,
  mapScalars,
  MASKED,
  MASKED_PATTERN,
  maskSecrets,
  type Scalar,
} from './core/secrets.ts';
export { sharedText } from './core/shared.ts';
export { mapMessages } from './core/messages.ts';
export { withFirstFailures } from './core/kept-conditions.ts';
export { maskerOf, SecretIndex } from './core/secret-index.ts';
export { type Secret, secretsIn } from './core/secret-values.ts';
export type { Coverage, Departure, FleetView, Part, Sighting } from './core/view.ts';
export { viewableShootOf } from './gardener/viewer-access.ts';
export { kindOf, KINDS, project, rootOf, STORED_KINDS } from './registry.ts';
export {
  AKS_CLUSTER,
  AKS_CLUSTER_TYPE,
  aksObjectName,
  aksOf,
  aksServerOf,
  subscriptionOfServer,
  toAksManifest,
} from './aks/kind.ts';
export type { ProjectedCluster, ProjectedPool, Projection } from './rollcall/assemble.ts';
export { resourceGroupId, vmRefOf } from './rollcall/azure-ids.ts';
export { instanceDetail, nodeConditions } from './rollcall/instance-detail.ts';
export { surelyReadAt } from './rollcall/vm-side.ts';
export { unreadableCluster } from './rollcall/unreadable.ts';
export { clusterDetail, poolDetail, poolWitnesses } from './rollcall/details.ts';
export { plural, someOf } from '@rollcall/model/words';
export { type QuickAction, setField } from './core/actions.ts';
export { type Change, changesBetween, keysOf, listKeyOf, ownField } from './editing/changes.ts';
export { type Edit, ownPools, type Violation } from './editing/edit.ts';
export { type Assessment, assessImpact, covering } from './editing/impact.ts';
export { type Overlay, valuesAt, withOverlays } from './editing/overlays.ts';
export { type Claim, claimsOn, gitOwnerOf, toOwner } from './editing/owners.ts';
export { editedPools, involves, isProduction, violationsOf } from './editing/review.ts';
