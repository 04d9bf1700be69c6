import { RollPacing, type RollPlanRequest, RollRequest } from '@rollcall/model';
import { closest, distance } from 'fastest-levenshtein';
import { ProblemError } from '../problem.ts';

const MOST_SLIPS = 2;

/** Elsewhere an unknown field is ignored. Here it could turn one node into a pool, or skip a canary. */
export function refuseMisspellings(request: RollPlanRequest): void {
  check(request, Object.keys(RollRequest.properties), MOST_SLIPS);
  check(request.pacing ?? {}, Object.keys(RollPacing.properties), Infinity);
}

function check(given: object, known: string[], mostSlips: number): void {
  for (const name of Object.keys(given).filter((one) => !known.includes(one))) {
    const nearest = closest(name.slice(0, 50), known);
    if (distance(name.slice(0, 50), nearest) <= mostSlips)
      throw new ProblemError(400, `"${name}" is not a field here. Did you mean "${nearest}"?`);
  }
}
