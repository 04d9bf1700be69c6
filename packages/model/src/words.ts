/** The first few names, and how many are left out. */
export function someOf(names: readonly string[], shown: number = 5): string {
  const rest = names.length - shown;
  const more = rest > 0 ? ` and ${rest.toLocaleString('en-US')} more` : '';
  return `${names.slice(0, shown).join(', ')}${more}`;
}
