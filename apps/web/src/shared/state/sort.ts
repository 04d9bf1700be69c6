/** In the URL, `sort=name` ascends and `sort=-name` descends. */
export function parseSort(sort = ''): { key: string; descending: boolean } {
  return { key: sort.replace(/^-/, ''), descending: sort.startsWith('-') };
}

/** Ascending, then descending, then the list's own order. */
export function nextSort(sort: string | undefined, key: string): string | undefined {
  if (sort === key) return `-${key}`;
  return sort === `-${key}` ? undefined : key;
}
