import { Link, type LinkOptions } from '@tanstack/react-router';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { SearchBox } from '../search/search-box.tsx';
import { ConnectionStatus, StaleNotice } from './connection-status.tsx';

export interface Crumb {
  label: string;
  link: LinkOptions;
}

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
  return (
    <div className={`flex min-w-0 flex-1 flex-col ${fill ? 'lg:h-dvh' : ''}`}>
      <header className="sticky top-0 z-20 flex h-12 shrink-0 items-center gap-3 border-b bg-surface px-4 md:px-6 xl:[&>:last-child]:ml-auto">
        {/* Its least width centres the search box, which a long trail pushes aside. */}
        <nav
          aria-label="Breadcrumb"
          className="flex min-w-0 items-center gap-1.5 xl:min-w-[calc(50%-12.625rem)]"
        >
          {trail.map(({ label, link }, place) => (
            <span
              key={place}
              className="flex min-w-0 items-center gap-1.5 text-muted first:shrink-0 max-sm:not-nth-last-2:hidden"
            >
              <ChevronLeft size={14} className="sm:hidden" />
              <Link {...link} activeOptions={{ exact: true }} className="truncate hover:text-ink">
                {label}
              </Link>
              <ChevronRight size={14} className="max-sm:hidden" />
            </span>
          ))}
          <span aria-current="page" className="truncate font-medium max-sm:not-first:sr-only">
            {title}
          </span>
        </nav>
        <SearchBox />
        <ConnectionStatus />
      </header>
      <StaleNotice />
      <main className={`flex min-h-0 flex-1 flex-col ${fill ? '' : 'gap-4 p-4 md:px-6'}`}>
        {children}
      </main>
    </div>
  );
}

interface HeadingProps {
  title: string;
  badge?: ReactNode;
  note?: ReactNode;
  children?: ReactNode;
}

export function PageHeading({ title, badge, note, children }: HeadingProps): ReactNode {
  return (
    <div className="flex min-h-8 flex-wrap items-center justify-between gap-x-6 gap-y-2">
      <div className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1">
        <h1 className="text-title font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {badge}
        {note && <p className="wrap-anywhere text-muted">{note}</p>}
      </div>
      <div className="flex flex-wrap items-center gap-2 empty:hidden">{children}</div>
    </div>
  );
}

interface BlockProps {
  title: string;
  note?: ReactNode;
  /** Filters, which follow the heading. */
  tools?: ReactNode;
  /** What goes at the far end of the heading's line. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Block({ title, note, tools, aside, children }: BlockProps): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1.5">
        <h2 className="text-section font-semibold">{title}</h2>
        <span className="mr-3 text-muted">{note}</span>
        {tools}
        {aside && <div className="ml-auto flex items-center gap-2">{aside}</div>}
      </div>
      {children}
    </section>
  );
}
