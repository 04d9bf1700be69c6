import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeAccepted } from '../src/features/roll/check-words.ts';
import { helpFor, OWN_ENTRIES } from '../src/features/roll/progress/blocker-help.ts';
import { manualFiles, renderManual, ROOT } from './render.ts';

const pages = renderManual();

test.each([...Object.keys(OWN_ENTRIES), 'drain-blocked', undefined])(
  'the blocker %s links to a heading of the manual',
  (code) => {
    const { page, anchor } = helpFor(code);
    expect(pages.get(page).headings.map(({ id }) => id)).toContain(anchor);
  },
);

test('each check that the manual lists has a heading in words, and not its code', () => {
  const tables = manualFiles()
    .filter((file) => /^docs\/(rolls|providers\/)/.test(file))
    .flatMap((file) => readFileSync(join(ROOT, file), 'utf8').split('\n\n'))
    .filter((block) => /^\| \w+ \| Cause \|/.test(block));
  const codes = tables.join('\n').match(/(?<=^\| (`[\w-]+`, )*`)[\w-]+/gm);
  expect(codes.length).toBeGreaterThan(50);
  expect(codes.filter((code) => describeAccepted([code]).includes('warned of'))).toEqual([]);
});
