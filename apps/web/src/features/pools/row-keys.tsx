import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { useCopy } from '../../shared/ui/copy-button.tsx';

function isMeantForRows({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const elsewhere =
    target instanceof Element &&
    target.closest('input:not([type=checkbox]), textarea, select, dialog');
  return !(elsewhere || ctrlKey || metaKey || altKey);
}

/** The roll call's keys, and their legend. They move the real focus, so Enter needs no handler. */
export function RowKeys({ canSelect }: { canSelect: boolean }): ReactNode {
  const [outcome, copy] = useCopy();
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!isMeantForRows(event)) return;
    const rows = [...document.querySelectorAll<HTMLElement>('[data-instance]')];
    const focused = rows.find((row) => row.parentElement?.contains(document.activeElement));
    const current = focused ?? rows.find((row) => row.ariaExpanded === 'true');
    const place = current ? rows.indexOf(current) : -1;
    const key = event.key.toLowerCase();
    if (key === 'j') rows[place + 1]?.focus();
    if (key === 'k') rows[Math.max(0, place - 1)]?.focus();
    if (key === 'x') current?.parentElement?.querySelector('input')?.click();
    if (key === 'c' && current?.dataset.instance) copy(current.dataset.instance);
  });
  useEffect(() => {
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  }, []);
  return (
    <p className="caption mt-1 flex items-center justify-end gap-1.5 max-md:hidden">
      <output className="mr-2 font-medium text-ink">{outcome}</output>
      <kbd className="key">J</kbd> <kbd className="key">K</kbd> move
      <kbd className="key ml-2">Enter</kbd> expand
      {canSelect && (
        <>
          <kbd className="key ml-2">X</kbd> select
        </>
      )}
      <kbd className="key ml-2">C</kbd> copy full name
    </p>
  );
}
