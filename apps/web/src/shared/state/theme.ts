import { useSyncExternalStore } from 'react';

export type Theme = 'light' | 'dark';

// app/theme-before-paint.ts reads this key.
const STORAGE_KEY = 'rollcall-theme';

function subscribe(listener: () => void): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document.documentElement, { attributeFilter: ['data-theme'] });
  return () => observer.disconnect();
}

export function useTheme(): Theme {
  return useSyncExternalStore(subscribe, () =>
    document.documentElement.dataset.theme === 'dark' ? 'dark' : 'light',
  );
}

/** Choosing the system's own theme goes back to following the system. */
export function chooseTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  const isSystems = matchMedia(`(prefers-color-scheme: ${theme})`).matches;
  try {
    if (isSystems) localStorage.removeItem(STORAGE_KEY);
    else localStorage.setItem(STORAGE_KEY, theme);
  } catch {
    // Storage is blocked, so the choice lasts as long as the page.
  }
}
