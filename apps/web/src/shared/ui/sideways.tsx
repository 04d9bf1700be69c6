import { type ReactNode, useEffect, useRef } from 'react';

interface Props {
  /** Room for rows that are not drawn yet, so that what follows stays where it is. */
  leastHeight?: number;
  children: ReactNode;
}

/** Scrolls what is too wide, and is then a tab stop, so that the arrow keys can scroll it. */
export function Sideways({ leastHeight, children }: Props): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const box = ref.current;
    if (!box) return undefined;
    const observer = new ResizeObserver(() => {
      if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
      else box.removeAttribute('tabindex');
    });
    for (const element of [box, ...box.children]) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div
      ref={ref}
      style={{ minHeight: leastHeight }}
      className="relative overflow-x-auto -outline-offset-2"
    >
      {children}
    </div>
  );
}
