import { byHealth, type SearchHit, type SearchResult } from '@rollcall/model';
import { entriesOf, type Entry, type Searchable } from './entries.ts';
import { matcherOf, vmNameIn, wordsOf } from './words.ts';

export const MOST_HITS = 20;
// Each word is a pass over every row, and a whole alert pasted by mistake has many.
const MOST_WORDS = 8;
const TYPES: SearchHit['type'][] = ['cluster', 'pool', 'instance', 'host'];

interface Match {
  entry: Entry;
  key: string;
  exact: boolean;
}

type Judge = (entry: Entry) => Match | null;

function byWords(words: string[]): Judge {
  const matchers = words.map(matcherOf);
  return (entry) => {
    let matched: string | undefined;
    for (const matches of matchers) {
      const key = entry.keys.keys().find(matches);
      if (key === undefined && !entry.context.some(matches)) return null;
      matched ??= key;
    }
    const whole = words.find((word) => entry.keys.has(word));
    const key = whole ?? matched;
    return key === undefined ? null : { entry, key, exact: words.length === 1 && key === whole };
  };
}

function byVmName(name: string): Judge {
  return (entry) =>
    entry.hit.type === 'instance' && entry.keys.has(name)
      ? { entry, key: name, exact: false }
      : null;
}

function compare(one: Match, other: Match): number {
  const [a, b] = [one.entry.hit, other.entry.hit];
  return (
    Number(other.exact) - Number(one.exact) ||
    TYPES.indexOf(a.type) - TYPES.indexOf(b.type) ||
    byHealth(a.health, b.health) ||
    Number(a.name > b.name) - Number(a.name < b.name) ||
    (a.id < b.id ? -1 : 1)
  );
}

/** Keeps only the best as it goes, since one letter can match the whole fleet. */
function collect(fleet: Searchable, judge: Judge): SearchResult {
  const best: Match[] = [];
  let total = 0;
  for (const entry of entriesOf(fleet)) {
    const match = judge(entry);
    if (!match) continue;
    total++;
    best.splice(best.findLastIndex((kept) => compare(kept, match) < 0) + 1, 0, match);
    if (best.length > MOST_HITS) best.pop();
  }
  const items = best.map(({ entry: { hit, keys }, key, exact }) => ({
    ...hit,
    matched: keys.get(key) ?? key,
    exact,
  }));
  return { items, total };
}

/** Exact matches first, then clusters, pools, instances and hosts, each worst first. */
export function search(fleet: Searchable, query: string): SearchResult {
  const words = wordsOf(query).slice(0, MOST_WORDS);
  const [first] = words;
  if (first === undefined) return { items: [], total: 0 };
  const result = collect(fleet, byWords(words));
  // A Node's provider ID can differ in form from its Machine's, as Gardener's do.
  const vmName = result.total === 0 && words.length === 1 && vmNameIn(first);
  return vmName ? collect(fleet, byVmName(vmName)) : result;
}
