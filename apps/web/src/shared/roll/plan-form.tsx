import type { Roll, RollPlan, RollRequest } from '@rollcall/model';
import { useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { type ReactNode, useRef, useState } from 'react';
import { problemOf, send } from '../api/request.ts';
import { distinct } from '../format/words.ts';
import { DialogButtons } from '../ui/dialog.tsx';
import { ConfirmNameField, ReasonField } from '../ui/fields.tsx';
import { Notice } from '../ui/notice.tsx';
import { CheckLine, LEVELS } from './check-line.tsx';
import { checkKey, isRefused, obstacleTo, warningsOf } from './consent.ts';
import { PlanSummary } from './plan-summary.tsx';

/** The same request always carries the same key, so that sending it twice starts one roll. */
function useIdempotencyKey(): (request: RollRequest) => string {
  const keys = useRef(new Map<string, string>());
  return (request) => {
    const body = JSON.stringify(request);
    // randomUUID is missing from pages that are not served securely.
    const key = keys.current.get(body) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
    keys.current.set(body, key);
    return key;
  };
}

interface Props {
  poolId: string;
  plan: RollPlan;
  replan: () => Promise<unknown>;
  close: ReactNode;
}

export function PlanForm({ poolId, plan, replan, close }: Props): ReactNode {
  const [accepted, setAccepted] = useState<ReadonlySet<string>>(new Set());
  const [reason, setReason] = useState('');
  const [typedName, setTypedName] = useState('');
  const navigate = useNavigate();
  const keyOf = useIdempotencyKey();
  const start = useMutation({
    mutationFn: (request: RollRequest) =>
      send<Roll>('POST', ['rolls'], request, { headers: { 'idempotency-key': keyOf(request) } }),
    onSuccess: ({ id }) => navigate({ to: '/rolls/$id', params: { id } }),
    onError: (error) => problemOf(error).checks && replan(),
  });
  const obstacle = obstacleTo(plan, { accepted, reason, typedName });
  const checks = Object.keys(LEVELS).flatMap((level) =>
    plan.checks.filter((check) => check.level === level),
  );
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const acknowledge = distinct(warningsOf(plan).map(({ code }) => code));
        start.mutate({ poolIds: [poolId], reason: reason.trim(), acknowledge });
      }}
    >
      <div className="flex flex-col gap-4 px-5 py-4">
        {plan.pools.map(
          (pool) => pool.steps.length > 0 && <PlanSummary key={pool.poolId} plan={pool} />,
        )}
        <ul aria-label="Checks" className="flex flex-col gap-1.5">
          {checks.map((check) => (
            <CheckLine key={checkKey(check)} check={check}>
              {check.level === 'warn' && !isRefused(plan) && (
                <label className="flex h-5 shrink-0 cursor-pointer items-center gap-1.5 font-medium">
                  <input
                    type="checkbox"
                    aria-label={`Accept: ${check.message}`}
                    checked={accepted.has(checkKey(check))}
                    onChange={() =>
                      setAccepted(accepted.symmetricDifference(new Set([checkKey(check)])))
                    }
                    className="accent-accent"
                  />
                  Accept
                </label>
              )}
            </CheckLine>
          ))}
        </ul>
        {!isRefused(plan) && <ReasonField value={reason} onChange={setReason} />}
        {!isRefused(plan) && plan.confirmName !== null && (
          <ConfirmNameField name={plan.confirmName} value={typedName} onChange={setTypedName} />
        )}
        {start.error && (
          <Notice tone="failed" title="The roll was not confirmed">
            {start.error.message}
          </Notice>
        )}
      </div>
      <DialogButtons>
        <output className="caption mr-auto self-center">{obstacle}</output>
        {close}
        <button
          type="submit"
          className="button button-filled"
          disabled={obstacle !== null || start.isPending}
        >
          Start roll
        </button>
      </DialogButtons>
    </form>
  );
}
