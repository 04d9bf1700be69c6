import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { httpsOnly } from '../format/words.ts';

interface Props {
  url: string | null | undefined;
  className: string;
  children: ReactNode;
}

/** Shows nothing unless the address is https. */
export function OutsideLink({ url, className, children }: Props): ReactNode {
  const href = httpsOnly(url);
  return (
    href && (
      <a href={href} target="_blank" rel="noopener noreferrer" className={className}>
        {children}
        <ArrowUpRight size={14} className="inline" />
      </a>
    )
  );
}
