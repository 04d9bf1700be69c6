import type { ReactNode } from 'react';

/** Names differ at their ends, so one that does not fit loses its middle. */
export function CutName({ name, keep = 8 }: { name: string; keep?: number }): ReactNode {
  return (
    <span title={name} className="relative block">
      <span className="sr-only select-none">{name}</span>
      <span aria-hidden className="flex whitespace-pre">
        <span className="overflow-hidden text-ellipsis">{name.slice(0, -keep)}</span>
        <span>{name.slice(-keep)}</span>
      </span>
    </span>
  );
}
