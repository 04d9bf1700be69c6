/** Keys and list positions from an object's root. */
export type FieldPath = readonly (string | number)[];

/**
 * Compiles dotted patterns, in which `*` is any one key or position and `**` any number of them.
 * A dot inside a key is written `\.`.
 */
export function pathMatcher(patterns: readonly string[]): (path: FieldPath) => boolean {
  const sources = patterns.map((pattern) =>
    pattern
      .split(/(?<!\\)\./)
      .map((segment) => {
        if (segment === '**') return '(?:\0[^\0]*)*';
        return segment === '*' ? '\0[^\0]*' : `\0${RegExp.escape(segment.replaceAll('\\.', '.'))}`;
      })
      .join(''),
  );
  const expression = new RegExp(`^(?:${sources.join('|')})$`);
  return (path) => expression.test(`\0${path.join('\0')}`);
}

/** As Kubernetes writes it: `spec.files[0].path`, with unusual keys in brackets. */
export function formatPath(path: FieldPath): string {
  return path
    .map((segment, index) => {
      if (typeof segment === 'number' || !/^[\w-]+$/.test(segment)) return `[${segment}]`;
      return index === 0 ? segment : `.${segment}`;
    })
    .join('');
}
