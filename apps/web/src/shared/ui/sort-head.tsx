import { ArrowDown, ArrowUp } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { nextSort, parseSort } from '../state/sort.ts';
import { useUrlState } from '../state/url-state.ts';

interface Props {
  title: string;
  sortKey: string;
  style: CSSProperties;
  className: string;
}

export function SortHead({ title, sortKey, style, className }: Props): ReactNode {
  const [{ sort }, update] = useUrlState();
  const { key, descending } = parseSort(sort);
  const sorted = key === sortKey;
  const [direction, Arrow] = descending
    ? (['descending', ArrowDown] as const)
    : (['ascending', ArrowUp] as const);
  return (
    <th scope="col" style={style} className={className} aria-sort={sorted ? direction : undefined}>
      <button
        type="button"
        onClick={() => update({ sort: nextSort(sort, sortKey) })}
        className={`relative rounded-xs hover:text-ink ${sorted ? 'text-ink' : ''}`}
      >
        {title}
        {sorted && (
          <Arrow
            size={12}
            className={`absolute top-0.5 ${style.textAlign === 'right' ? 'right-full' : 'left-full'}`}
          />
        )}
      </button>
    </th>
  );
}
