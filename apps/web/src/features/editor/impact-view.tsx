import type { Preview } from '@rollcall/model';
import type { ReactNode } from 'react';
import { Square } from '../../shared/ui/square.tsx';
import { changesSomething, describeImpact, VERDICTS } from './review.ts';

const MOST_SQUARES = 60;

export function ImpactView({ preview }: { preview: Preview }): ReactNode {
  const { impact, patch, valid } = preview;
  if (!valid && (impact.verdict !== 'rejected' || impact.fields.length === 0)) return null;
  if (valid && !changesSomething(preview)) {
    return (
      <p className="border-t px-5 py-4 text-muted">
        The draft changes no field, so there is nothing to send.
      </p>
    );
  }
  const { fields, replaces } = impact;
  return (
    <>
      <section aria-label="Impact" className="flex flex-col gap-1.5 border-t px-5 py-4">
        <h2 className="caption">Impact</h2>
        <p className="text-verdict font-semibold">{describeImpact(impact)}</p>
        {replaces !== null && replaces <= MOST_SQUARES && (
          <div className="flex flex-wrap gap-1 empty:hidden">
            {Array.from({ length: replaces }, (_, place) => (
              <Square key={place} look="old" size={20} />
            ))}
          </div>
        )}
      </section>
      <section aria-label="Fields sent" className="flex flex-col gap-2.5 border-t px-5 py-4">
        <h2 className="caption">
          {fields.length === 1
            ? 'Only this field is sent'
            : `Only these ${fields.length} fields are sent`}
        </h2>
        <ul className="flex flex-col gap-2.5">
          {fields.map(({ path, verdict, reason }) => (
            <li key={path}>
              <p className="flex items-baseline justify-between gap-3">
                <span className="quote">{path}</span>
                <span
                  data-tone={VERDICTS[verdict].tone}
                  className="shrink-0 text-caption font-medium text-tone"
                >
                  {VERDICTS[verdict].label}
                </span>
              </p>
              <p className="caption mt-0.5">{reason}</p>
            </li>
          ))}
        </ul>
        <details>
          <summary className="caption rounded-xs hover:text-ink">The patch</summary>
          <pre className="quote mt-2 rounded-md bg-raised px-2.5 py-1.5">
            {JSON.stringify(patch, null, 2)}
          </pre>
        </details>
      </section>
    </>
  );
}
