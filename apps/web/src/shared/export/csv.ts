import { withoutInnerFormulas } from '@rollcall/model/csv-cell';
import { stringify } from 'csv-stringify/browser/esm/sync';

// Control characters, and those that reorder or break a line.
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu;

/** Object text is untrusted, so no cell may become a formula. An unknown value is an empty cell. */
export function toCsv(rows: object[], columns: string[]): string {
  const text = (value: string): string =>
    withoutInnerFormulas(value.replaceAll(UNPRINTABLE, ' ').trim());
  return stringify(rows, {
    header: true,
    columns,
    escape_formulas: true,
    // By default false would be an empty cell too.
    cast: {
      string: text,
      boolean: String,
      object: (list) => text(Object.values(list).join(' | ')),
    },
  });
}
