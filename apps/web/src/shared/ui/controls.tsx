import { Link } from '@tanstack/react-router';
import { ChevronDown, ListFilter } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { capitalise } from '../format/words.ts';
import { useUrlState } from '../state/url-state.ts';
import { isMeantForPage } from '../state/use-row-keys.ts';

interface TextFilterProps {
  label: string;
  hint: string;
  wide?: boolean;
  describedBy?: string;
}

export function TextFilter({ label, hint, wide, describedBy }: TextFilterProps): ReactNode {
  const [{ q = '' }, update] = useUrlState();
  // The URL follows a moment later, which would move the caret.
  const [typing, setTyping] = useState<string | null>(null);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== '/' || !isMeantForPage(event)) return;
      event.preventDefault();
      input.current?.focus();
    };
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  }, []);
  return (
    <span
      className={`relative flex w-full items-center sm:grow ${wide ? 'sm:w-80 sm:max-w-110' : 'sm:w-52 sm:max-w-80'}`}
    >
      <ListFilter size={14} className="absolute left-2.5 text-muted" />
      <input
        ref={input}
        aria-keyshortcuts="/"
        type="search"
        aria-label={label}
        aria-describedby={describedBy}
        placeholder={hint}
        value={typing ?? q}
        onChange={({ target }) => {
          setTyping(target.value);
          update({ q: target.value });
        }}
        onBlur={() => setTyping(null)}
        className={`field peer pl-8 text-ellipsis ${wide ? '' : 'h-6.5 border-line text-caption'}`}
      />
      {wide && !q && (
        <kbd
          aria-hidden
          className="key pointer-events-none absolute right-1.5 peer-focus:hidden max-md:hidden"
        >
          /
        </kbd>
      )}
    </span>
  );
}

interface MenuFilterProps {
  /** The key in the URL. */
  name: string;
  label?: string;
  options: string[];
}

export function MenuFilter({
  name,
  label = capitalise(name),
  options,
}: MenuFilterProps): ReactNode {
  const [state, update] = useUrlState();
  const value = state[name] ?? '';
  return (
    <span
      className={`button button-small relative outline-accent has-focus-visible:outline-2 ${value && 'border-accent text-accent'}`}
    >
      <span aria-hidden>{value ? `${label}: ${value}` : label}</span>
      <ChevronDown size={13} />
      <select
        aria-label={label}
        value={value}
        onChange={({ target }) => update({ [name]: target.value })}
        className="absolute inset-0 w-full cursor-pointer bg-surface text-ink opacity-0"
      >
        <option value="">All</option>
        {[...new Set([...options, value])].filter(Boolean).map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </span>
  );
}

interface SegmentedProps<Value> {
  label: string;
  options: Value[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Segmented<Value extends string>(props: SegmentedProps<Value>): ReactNode {
  return (
    <fieldset aria-label={props.label} className="flex rounded-md bg-raised p-0.5">
      {props.options.map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === props.value}
          onClick={() => props.onChange(option)}
          className="h-5.5 rounded-sm px-2.5 text-caption font-medium text-muted aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:ring aria-pressed:ring-line"
        >
          {capitalise(option)}
        </button>
      ))}
    </fieldset>
  );
}

/** The first tab is the one shown when the URL names none. */
export function Tabs({ tabs }: { tabs: Record<string, ReactNode> }): ReactNode {
  const [{ tab }] = useUrlState();
  const names = Object.keys(tabs);
  const current = names.find((name) => name.toLowerCase() === tab) ?? names[0] ?? '';
  return (
    <>
      <nav
        aria-label="Views"
        className="-mt-1 flex gap-2 overflow-x-auto max-sm:justify-between max-sm:text-caption sm:gap-5 shadow-[inset_0_-1px_var(--color-line)]"
      >
        {names.map((name, place) => (
          <Link
            key={name}
            to="."
            search={place === 0 ? {} : { tab: name.toLowerCase() }}
            activeOptions={{ exact: true }}
            resetScroll={false}
            aria-current={name === current ? 'page' : undefined}
            className={`border-b-2 py-2 font-medium -outline-offset-2 ${name === current ? 'border-accent' : 'border-transparent text-muted hover:text-ink'}`}
          >
            {name}
          </Link>
        ))}
      </nav>
      {tabs[current]}
    </>
  );
}

function isQuiet(count: string): boolean {
  return count === '0' || count === '?';
}

interface TallyFilterProps {
  name: string;
  tallies: { value: string; count: string; icon: ReactNode }[];
}

/** Totals that filter the list below them when pressed. */
export function TallyFilter({ name, tallies }: TallyFilterProps): ReactNode {
  const [state, update] = useUrlState();
  return (
    <fieldset aria-label={`Filter by ${name}`} className="-mx-2 flex flex-wrap gap-1">
      {tallies.map(({ value, count, icon }) => (
        <button
          key={value}
          type="button"
          aria-pressed={state[name] === value}
          onClick={() => update({ [name]: state[name] === value ? undefined : value })}
          className="flex h-6.5 items-center gap-1.5 rounded-md px-2 text-muted hover:bg-band aria-pressed:bg-raised aria-pressed:text-ink"
        >
          <span className={isQuiet(count) ? 'opacity-50 grayscale' : ''}>{icon}</span>
          <span className={isQuiet(count) ? '' : 'font-semibold text-ink'}>{count}</span> {value}
        </button>
      ))}
    </fieldset>
  );
}
