import { Check } from 'lucide-react';
import type { ReactNode } from 'react';

interface FieldProps {
  value: string;
  onChange: (value: string) => void;
}

export function ReasonField({ value, onChange }: FieldProps): ReactNode {
  return (
    <label className="flex flex-col gap-1">
      <span className="caption">Reason, kept in Activity</span>
      <input
        className="field"
        maxLength={1000}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}

export function ConfirmNameField({
  name,
  value,
  onChange,
}: FieldProps & { name: string }): ReactNode {
  return (
    <label className="relative flex flex-col gap-1">
      <span className="caption">
        Type <strong className="font-semibold text-ink">{name}</strong> to confirm
      </span>
      <input
        className="field pr-8"
        autoComplete="off"
        spellCheck={false}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      {value.trim() === name && (
        <Check size={14} className="absolute right-2.5 bottom-2 text-healthy" />
      )}
    </label>
  );
}
