import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';

export interface HelpEntry {
  page: string;
  anchor: string;
}

/** Opens an entry of the manual. */
export function HelpLink({ page, anchor }: HelpEntry): ReactNode {
  return (
    <Link
      to="/help/$"
      params={{ _splat: page }}
      hash={anchor}
      className="link text-caption font-normal whitespace-nowrap"
    >
      What this means
    </Link>
  );
}
