import type { Condition, Health } from '@rollcall/model';
import { present, text } from './json.ts';
import type { ConditionState } from './kept-conditions.ts';
import type { FleetObject } from './object.ts';

export type ObjectCondition = Omit<Condition, 'objectKind' | 'objectName'>;

/** An object's conditions from every API generation, one per type, the current generation's first. */
export function conditionsOf(object: FleetObject | null | undefined): ObjectCondition[] {
  const { states = [], since = [] } = object?.conditions ?? {};
  return states.map((state, place) => withSince(state, since[place]));
}

/** The first of these types that the object has. */
export function conditionOf(
  object: FleetObject | null | undefined,
  ...types: string[]
): ObjectCondition | undefined {
  if (!object) return undefined;
  const { states, since } = object.conditions;
  for (const type of types) {
    const place = states.findIndex((state) => state.type === type);
    if (place >= 0) return withSince(states[place] as ConditionState, since[place]);
  }
  return undefined;
}

function withSince(
  { type, status, health, reason, message }: ConditionState,
  since: string | null = null,
): ObjectCondition {
  return { type, status, health, reason, message, since };
}

export function conditionRows(objects: readonly FleetObject[]): Condition[] {
  return objects.flatMap((object) =>
    conditionsOf(object).map((condition) => ({
      objectKind: object.kind,
      objectName: object.name,
      ...condition,
    })),
  );
}

/** The controller's own words for a failure that it recorded. */
export function failureOf(object: FleetObject | null | undefined): string | null {
  const field = (name: string): string | null =>
    text(
      object,
      `status.failure${name}`,
      `status.deprecated.v1beta1.failure${name}`,
      `status.error${name}`,
    );
  return present([field('Reason'), field('Message')]).join(': ') || null;
}

/** What an object says about itself. Health is null where it says nothing. */
export function selfReport(object: FleetObject): { health: Health | null; message: string | null } {
  const failure = failureOf(object);
  if (failure) return { health: 'failed', message: failure };
  if (object.deletingSince) return { health: 'rolling', message: 'Deleting' };
  const summary = conditionOf(object, 'Ready', 'Available');
  if (!summary) return { health: null, message: null };
  const message = summary.health === 'healthy' ? null : (summary.message ?? summary.reason);
  return { health: summary.health, message };
}
