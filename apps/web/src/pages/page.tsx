import { Link } from '@tanstack/react-router';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { SearchBox } from '../features/search/search-box.tsx';
import { ConnectionStatus, StaleNotice } from '../features/sources/connection-status.tsx';
import type { Crumb } from '../shared/ui/crumb.ts';

interface PageProps {
  title: string;
  trail?: Crumb[];
  /** The page lays itself out edge to edge, in the window's height. */
  fill?: boolean;
  children: ReactNode;
}

export function Page({ title, trail = [], fill, children }: PageProps): ReactNode {
  const windowTitle = [
    title,
    ...trail
      .slice(1)
      .map(({ label }) => label)
      .toReversed(),
    'Rollcall',
  ].join(' · ');
  useEffect(() => {
    document.title = windowTitle;
  }, [windowTitle]);
  // Names differ at their ends, so one that does not fit loses its middle.
  const cutAt = /^\S{20,}$/.test(title) ? -6 : title.length;
  return (
    <div className={`flex min-w-0 flex-1 flex-col ${fill ? 'lg:h-dvh' : ''}`}>
      <header className="sticky top-0 z-20 flex h-12 shrink-0 items-center gap-3 border-b bg-surface px-4 md:px-6 xl:[&>:last-child]:ml-auto">
        {/* Its width centres the search box, which a long trail pushes aside. Trouble needs the room. */}
        <nav
          aria-label="Breadcrumb"
          className="flex min-w-0 items-center gap-1.5 xl:min-w-[calc(50%-12.625rem)] [header:has([data-trouble])>&]:min-w-0"
        >
          {trail.map(({ label, link }, place) => (
            <span
              key={place}
              className="flex min-w-0 items-center gap-1.5 text-muted max-w-44 first:shrink-0 max-lg:not-nth-last-2:hidden"
            >
              <ChevronLeft size={14} className="sm:hidden" />
              <Link {...link} activeOptions={{ exact: true }} className="truncate hover:text-ink">
                {label}
              </Link>
              <ChevronRight size={14} className="max-sm:hidden" />
            </span>
          ))}
          <span
            aria-current="page"
            className="flex min-w-12 shrink-9999 font-medium whitespace-nowrap max-sm:not-first:sr-only"
          >
            <span className="truncate">{title.slice(0, cutAt)}</span>
            {title.slice(cutAt)}
          </span>
        </nav>
        <SearchBox />
        <ConnectionStatus />
      </header>
      <StaleNotice />
      <main
        id="content"
        className={`flex min-h-0 flex-1 flex-col ${fill ? '' : 'gap-4 p-4 md:px-6'}`}
      >
        {children}
      </main>
    </div>
  );
}
