import { useQuery } from '@tanstack/react-query';
import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Dialog } from '../../shared/ui/dialog.tsx';

const HINT = 'Cluster, pool, node, IP or provider ID';

function isShortcut(event: KeyboardEvent): boolean {
  const { ctrlKey, metaKey, shiftKey, altKey } = event;
  return (ctrlKey || metaKey) && !shiftKey && !altKey && event.key.toLowerCase() === 'k';
}

export function SearchBox(): ReactNode {
  const [open, setOpen] = useState(false);
  // Fetched once the page is up, so that a paste straight after Ctrl-K has somewhere to land.
  const { data: loaded, isError } = useQuery({
    queryKey: ['palette'],
    queryFn: async () => ({ Palette: (await import('./palette.tsx')).Palette }),
    staleTime: Infinity,
    gcTime: Infinity,
  });
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (!isShortcut(event) || event.defaultPrevented) return;
      event.preventDefault();
      // Leaving the page would lose what another dialog holds.
      if (!document.querySelector('dialog[open]')) setOpen(true);
    };
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  }, []);
  const close = (): void => setOpen(false);
  return (
    <>
      <button
        type="button"
        aria-haspopup="dialog"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
        className="flex h-7.5 shrink-0 items-center gap-2 rounded-md border bg-band px-2 text-muted hover:text-ink max-xl:ml-auto xl:w-95 xl:min-w-48 xl:shrink-99999 xl:pl-2.5"
      >
        <Search size={15} />
        <span className="sr-only">Search: </span>
        <span className="truncate max-xl:sr-only">{HINT}</span>
        <kbd aria-hidden className="key ml-auto shrink-0 bg-surface max-md:hidden">
          Ctrl K
        </kbd>
      </button>
      {open && loaded && <loaded.Palette hint={HINT} onClose={close} />}
      {open && isError && (
        <Dialog title="Search could not be loaded" onClose={close}>
          <div className="px-5 pt-2 pb-5">
            <button type="button" className="button" onClick={() => location.reload()}>
              Reload
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
