import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';

/** Opens the finding's entry in the manual. */
export function ExplainLink({ code }: { code: string }): ReactNode {
  return (
    <Link
      to="/help/$"
      params={{ _splat: 'findings' }}
      hash={code}
      className="link text-caption whitespace-nowrap"
    >
      What this means
    </Link>
  );
}
