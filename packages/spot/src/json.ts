// Any field of a reply may be missing, null or of a newer shape.

export type Fields = Record<string, unknown>;

/** Undefined for broken JSON, since the parser's own error quotes the text. */
export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

export function fields(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

export function records(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fields) : [];
}

export function text(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? value : null;
}

export function number(value: unknown): number | null {
  return typeof value === 'number' ? value : null;
}

export function time(value: unknown): string | null {
  const epochMs = Date.parse(text(value) ?? '');
  return Number.isNaN(epochMs) ? null : new Date(epochMs).toISOString();
}
