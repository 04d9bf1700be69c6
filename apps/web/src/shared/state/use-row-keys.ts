import { useEffect, useEffectEvent } from 'react';

function isMeantForRows({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const elsewhere =
    target instanceof Element &&
    target.closest('input:not([type=checkbox]), textarea, select, dialog');
  return !(elsewhere || ctrlKey || metaKey || altKey);
}

/**
 * J and K move the real focus among what `selector` finds, one in each row, so Enter needs no
 * handler. X ticks the row. `onCopy` gets the row on which C was pressed.
 */
export function useRowKeys(selector: string, onCopy?: (row: HTMLElement) => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!isMeantForRows(event)) return;
    const rows = [...document.querySelectorAll<HTMLElement>(selector)];
    const focused = rows.find((row) => row.closest('tr')?.contains(document.activeElement));
    const current = focused ?? rows.find((row) => row.ariaExpanded === 'true');
    const place = current ? rows.indexOf(current) : -1;
    const key = event.key.toLowerCase();
    if (key === 'j') rows[place + 1]?.focus();
    if (key === 'k') rows[Math.max(0, place - 1)]?.focus();
    if (key === 'x') current?.closest('tr')?.querySelector('input')?.click();
    if (key === 'c' && current) onCopy?.(current);
  });
  useEffect(() => {
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  }, []);
}
