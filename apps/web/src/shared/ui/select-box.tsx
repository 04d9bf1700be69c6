import type { ReactNode } from 'react';

/** What is ticked in a list, by id. */
export interface Selection {
  ids: ReadonlySet<string>;
  set: (ids: ReadonlySet<string>) => void;
}

interface Props {
  label: string;
  /** One row, or all that match. */
  ids: string[];
  selection: Selection;
}

export function SelectBox({ label, ids, selection }: Props): ReactNode {
  const own = new Set(ids);
  const all = own.size > 0 && own.isSubsetOf(selection.ids);
  return (
    <label className="-mx-2 flex h-7 w-fit shrink-0 cursor-pointer items-center px-2">
      <input
        type="checkbox"
        aria-label={label}
        checked={all}
        ref={(box) => {
          if (box) box.indeterminate = !all && !own.isDisjointFrom(selection.ids);
        }}
        onChange={() =>
          selection.set(all ? selection.ids.difference(own) : selection.ids.union(own))
        }
        className="size-3.5 cursor-pointer accent-accent"
      />
    </label>
  );
}
