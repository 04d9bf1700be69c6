import type { ReactNode } from 'react';

const KEPT = 10;

/** Names differ at their ends, so one that does not fit loses its middle. */
export function CutName({ name }: { name: string }): ReactNode {
  return (
    <span title={name} className="relative block">
      <span className="sr-only select-none">{name}</span>
      <span aria-hidden className="flex w-[calc(round(down,100%,1ch)+0.5px)] whitespace-pre">
        <span className="overflow-hidden text-ellipsis">{name.slice(0, -KEPT)}</span>
        <span>{name.slice(-KEPT)}</span>
      </span>
    </span>
  );
}
