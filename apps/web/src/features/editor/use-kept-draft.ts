import { useEffect, useState } from 'react';
import type { DraftSlot, Keeping, Work } from '../../shared/edit/draft-store.ts';

/** Stores the work whenever it changes. The function stores it over another tab's draft. */
export function useKeptDraft(slot: DraftSlot, work: Work): [Keeping, () => void] {
  const [keeping, setKeeping] = useState<Keeping>({ state: 'empty' });
  useEffect(() => {
    const store = (): void =>
      setKeeping(work.yaml === work.base ? slot.discard() : slot.keep(work));
    store();
    addEventListener('storage', store);
    return () => removeEventListener('storage', store);
  }, [slot, work]);
  return [keeping, () => setKeeping(slot.keep(work, { replace: true }))];
}
