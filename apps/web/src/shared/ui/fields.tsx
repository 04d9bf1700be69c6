import { Check } from 'lucide-react';
import type { ReactNode } from 'react';

interface FieldProps<Value = string> {
  value: Value;
  onChange: (value: Value) => void;
}

interface Named {
  label: string;
  help?: string | null;
}

function Labelled({ label, help, children }: Named & { children: ReactNode }): ReactNode {
  return (
    <label className="flex min-w-0 flex-col gap-1">
      <span className="caption">{label}</span>
      {children}
      {help && <span className="caption">{help}</span>}
    </label>
  );
}

export function TextField(props: FieldProps & Named & { placeholder?: string }): ReactNode {
  return (
    <Labelled {...props}>
      <input
        className="field"
        maxLength={1000}
        placeholder={props.placeholder}
        value={props.value}
        onChange={({ target }) => props.onChange(target.value)}
      />
    </Labelled>
  );
}

interface NumberProps extends Named {
  initial: number | undefined;
  placeholder?: string;
  /** Undefined when it is left blank, and NaN when it holds something else. */
  onChange: (value: number | undefined) => void;
}

export function NumberField({ initial, placeholder, onChange, ...named }: NumberProps): ReactNode {
  return (
    <Labelled {...named}>
      <input
        className="field"
        inputMode="decimal"
        autoComplete="off"
        placeholder={placeholder}
        defaultValue={initial}
        onChange={({ target }) => onChange(target.value.trim() ? Number(target.value) : undefined)}
      />
    </Labelled>
  );
}

export function ChoiceField(
  props: FieldProps & Named & { choices: { value: string; label: string }[] },
): ReactNode {
  return (
    <Labelled {...props}>
      <select
        className="field px-1.5"
        value={props.value}
        onChange={({ target }) => props.onChange(target.value)}
      >
        {props.choices.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </Labelled>
  );
}

export function SwitchField(props: FieldProps<boolean> & Named): ReactNode {
  return (
    <label className="col-span-full flex w-fit cursor-pointer items-start gap-2">
      <input
        type="checkbox"
        checked={props.value}
        onChange={({ target }) => props.onChange(target.checked)}
        className="mt-1 accent-accent"
      />
      <span>
        {props.label} {props.help && <span className="caption block">{props.help}</span>}
      </span>
    </label>
  );
}

export function ReasonField(props: FieldProps): ReactNode {
  return <TextField label="Reason, kept in Activity" {...props} />;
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
