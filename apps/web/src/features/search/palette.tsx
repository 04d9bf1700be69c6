/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events -- A select cannot hold these rows, and the combobox has the keys. */
import type { SearchHit, SearchResult } from '@rollcall/model';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { Search, X } from 'lucide-react';
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useState,
} from 'react';
import { get } from '../../shared/api/request.ts';
import { summariseTrouble } from '../sources/source-trouble.ts';
import { capitalise, count, dotted, plural } from '../../shared/format/words.ts';
import { useTopic } from '../../shared/stream/use-topic.ts';
import { CutName } from '../../shared/ui/cut-name.tsx';
import { useModal } from '../../shared/ui/dialog.tsx';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { certainHit, linkTo, placeOf } from './hits.ts';

const LONGEST_QUERY = 2000;

function Hit({ hit }: { hit: SearchHit }): ReactNode {
  const name = hit.nodeName ?? hit.name;
  return (
    <>
      <span className="flex h-5 items-center">
        <HealthIcon health={hit.health} size={15} />
      </span>
      <span className="min-w-0 flex-1">
        <span className="block font-medium wrap-anywhere">{name}</span>
        <span className="caption block sm:truncate">{dotted(placeOf(hit), hit.summary)}</span>
        {hit.matched !== name && (
          <span className="code block text-muted">
            <CutName name={hit.matched} />
          </span>
        )}
      </span>
      <span className="caption leading-5">
        {hit.type === 'instance' ? 'Node' : capitalise(hit.type)}
      </span>
    </>
  );
}

function describe({ items, total }: SearchResult): string {
  if (total === 0) return 'Nothing that you can see matches';
  return total > items.length
    ? `The best ${items.length} of ${count(total)} results`
    : plural(total, 'result');
}

export function Palette({ hint, onClose }: { hint: string; onClose: () => void }): ReactNode {
  const dialog = useModal();
  const listId = useId();
  const navigate = useNavigate();
  const trouble = summariseTrouble(useTopic('fleet', (fleet) => fleet.sources) ?? []);
  const [text, setText] = useState('');
  const [chosenId, choose] = useState<string>();
  // Enter came before the answer, as it does after a paste.
  const [enteredEarly, setEnteredEarly] = useState(false);
  // An alert repeats itself, and may name its node only at the end.
  const words = [...new Set(text.trim().split(/\s+/))].join(' ');
  const q = words.slice(0, LONGEST_QUERY);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['search', q],
    queryFn: ({ signal }) => get<SearchResult>(['search'], signal, { q }),
    enabled: q !== '',
    placeholderData: keepPreviousData,
  });
  const shown = q === '' ? undefined : data;
  const answer = isPlaceholderData ? undefined : shown;
  const hits = shown?.items ?? [];
  const active = hits.find(({ id }) => id === chosenId) ?? hits[0];
  const optionId = (hit: SearchHit): string => `${listId}-${hit.id}`;

  const open = (hit: SearchHit): void => {
    onClose();
    void navigate(linkTo(hit));
  };
  const awaited = enteredEarly && answer ? certainHit(answer) : undefined;
  const openAwaited = useEffectEvent(open);
  useEffect(() => {
    if (awaited) openAwaited(awaited);
  }, [awaited]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && active) {
      event.preventDefault();
      const next = hits.at((hits.indexOf(active) + step) % hits.length) ?? active;
      choose(next.id);
      document.getElementById(optionId(next))?.scrollIntoView({ block: 'nearest' });
    } else if (event.key === 'Enter') {
      // The same key press would otherwise go on to whatever gets the focus back.
      event.preventDefault();
      if (!answer) setEnteredEarly(true);
      else if (active) open(active);
    }
  };

  const cut = words.length > q.length && 'The text is too long, so its end was not searched';
  const idle = q === '' ? 'Type part of a name, or paste a line of an alert' : 'Searching…';
  return (
    <dialog
      ref={dialog}
      aria-label="Search"
      closedby="any"
      onCancel={onClose}
      className="mx-auto mt-2 w-160 max-w-[calc(100vw-1rem)] rounded-lg border border-edge bg-surface text-ink shadow-2xl backdrop:bg-night/55"
    >
      <div className="flex items-center gap-2.5 border-b pr-2 pl-4 has-[input:focus]:border-accent">
        <Search size={15} className="text-muted" />
        <input
          role="combobox"
          aria-label="Search the fleet"
          aria-autocomplete="list"
          aria-controls={listId}
          aria-expanded={hits.length > 0}
          aria-activedescendant={active && optionId(active)}
          autoCapitalize="off"
          autoComplete="off"
          spellCheck={false}
          placeholder={hint}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            choose(undefined);
            setEnteredEarly(false);
          }}
          onKeyDown={onKeyDown}
          className="h-11 min-w-0 flex-1 text-section outline-none placeholder:text-muted"
        />
        <button type="button" aria-label="Close" onClick={onClose} className="icon-button">
          <X size={15} />
        </button>
      </div>
      <div
        id={listId}
        role="listbox"
        tabIndex={-1}
        aria-label="Results"
        aria-busy={!answer}
        hidden={hits.length === 0}
        className="relative max-h-[65dvh] scroll-py-1.5 overflow-y-auto border-b p-1.5"
      >
        {hits.map((hit) => (
          <div
            key={hit.id}
            id={optionId(hit)}
            role="option"
            tabIndex={-1}
            aria-selected={hit === active}
            onPointerMove={() => choose(hit.id)}
            onClick={() => open(hit)}
            className="flex cursor-pointer gap-2.5 rounded-md px-2.5 py-1.5 aria-selected:bg-raised aria-selected:shadow-[inset_2px_0_var(--color-accent)]"
          >
            <Hit hit={hit} />
          </div>
        ))}
      </div>
      <div className="caption flex items-center gap-1.5 bg-band px-4 py-2">
        <output aria-label="Search status" className={`mr-auto ${error ? 'text-failed' : ''}`}>
          {error?.message ??
            (shown
              ? dotted(describe(shown), cut, trouble && `May be incomplete: ${trouble}`)
              : idle)}
        </output>
        <span aria-hidden className="flex shrink-0 items-center gap-1.5 max-md:hidden">
          <kbd className="key">↑</kbd> <kbd className="key">↓</kbd> move
          <kbd className="key ml-2">Enter</kbd> open
        </span>
      </div>
    </dialog>
  );
}
