import { type ReactNode, useEffect, useState } from 'react';

/**
 * Adds a long list's items a step each frame, so that no one task blocks the page. Where the page is
 * about to scroll to something, a step of Infinity lays everything out first.
 */
export function Gradually({ step, children }: { step: number; children: ReactNode[] }): ReactNode {
  const [shown, setShown] = useState(step);
  if (step > shown) setShown(step);
  const isBehind = shown < children.length;
  useEffect(() => {
    if (!isBehind) return undefined;
    const frame = requestAnimationFrame(() => setShown(shown + step));
    return () => cancelAnimationFrame(frame);
  }, [isBehind, shown, step]);
  return children.slice(0, shown);
}
