import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRefusal } from '../api/permissions.ts';

/** Goes under a heading whose buttons are disabled, since a tooltip needs a mouse. */
export function RefusalNote({ id }: { id: string }): ReactNode {
  const refusal = useRefusal(id);
  return (
    refusal && (
      <p className="caption -mt-2.5 flex items-center gap-1.5 md:justify-end">
        <Lock size={13} /> {refusal}
      </p>
    )
  );
}
