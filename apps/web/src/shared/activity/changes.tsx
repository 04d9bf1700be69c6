import type { FieldChange } from '@rollcall/model';
import type { ReactNode } from 'react';
import { fieldValue, plural } from '../format/words.ts';

const MOST_SHOWN = 3;

function Change({ change: { path, before, after } }: { change: FieldChange }): ReactNode {
  // The record of a refused or very large edit names its fields, but keeps no values.
  if (before === null && after === null) return <p className="quote">{path}</p>;
  return (
    <p className="quote">
      {path}{' '}
      <del data-tone="failed" className="rounded-sm bg-tint px-1 no-underline">
        {fieldValue(before)}
      </del>
      {' → '}
      <ins data-tone="healthy" className="rounded-sm bg-tint px-1 no-underline">
        {fieldValue(after)}
      </ins>
    </p>
  );
}

export function Changes({ changes }: { changes: FieldChange[] }): ReactNode {
  const lines = changes.map((change, place) => <Change key={place} change={change} />);
  return (
    <div className="flex flex-col gap-0.5 empty:hidden">
      {lines.slice(0, MOST_SHOWN)}
      {lines.length > MOST_SHOWN && (
        <details>
          <summary className="caption rounded-xs hover:text-ink">
            {plural(lines.length - MOST_SHOWN, 'more field')}
          </summary>
          {lines.slice(MOST_SHOWN)}
        </details>
      )}
    </div>
  );
}
