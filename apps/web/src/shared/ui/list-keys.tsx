import type { ReactNode } from 'react';
import { useRowKeys } from '../state/use-row-keys.ts';

/** The keys of the table with this label, and their legend. */
export function ListKeys({ table, canSelect }: { table: string; canSelect?: boolean }): ReactNode {
  useRowKeys(`table[aria-label="${table}"] a.name`);
  return (
    <p className="caption flex items-center justify-end gap-1.5 max-md:hidden">
      <kbd className="key">J</kbd> <kbd className="key">K</kbd> move
      <kbd className="key ml-2">Enter</kbd> open
      {canSelect && (
        <>
          <kbd className="key ml-2">X</kbd> select
        </>
      )}
    </p>
  );
}
