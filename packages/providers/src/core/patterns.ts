// Builders of the dotted patterns that `pathMatcher` compiles.

export function under(prefix: string, fields: readonly string[]): string[] {
  return fields.map((field) => `${prefix}.${field}`);
}

export function annotationPattern(key: string): string {
  return `metadata.annotations.${key.replaceAll('.', '\\.')}`;
}

/** Whether a pattern could match anything beneath this dotted path. */
export function reachesInto(pattern: string, path: string): boolean {
  const segments = pattern.split('.');
  const departure = path
    .split('.')
    .findIndex((key, index) => ![key, '*'].includes(segments[index] ?? ''));
  return departure < 0 || segments[departure] === '**';
}
