import { type Key, type ReactElement, type ReactNode, useEffect, useState } from 'react';

interface Props {
  /** Where the page is about to scroll to something, Infinity lays everything out first. */
  step: number;
  children: ReactElement[];
}

/**
 * Draws at most `step` new items of a long list each frame, so that no one task blocks the page.
 * It draws from the top with no gaps, so an item is never pushed down by one that comes late.
 */
export function Gradually({ step, children }: Props): ReactNode {
  const [drawn, setDrawn] = useState<ReadonlySet<Key | null>>(new Set());
  const fresh = children.filter(({ key }) => !drawn.has(key));
  const tooMany = fresh[step];
  const shown = tooMany ? children.slice(0, children.indexOf(tooMany)) : children;
  useEffect(() => {
    if (fresh.length === 0 && drawn.size <= shown.length) return undefined;
    const frame = requestAnimationFrame(() => setDrawn(new Set(shown.map(({ key }) => key))));
    return () => cancelAnimationFrame(frame);
  });
  return shown;
}
