import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Setting, SETTINGS } from './settings.ts';

const PAGE = join(import.meta.dirname, '../../../../docs/configuration.md');
const START = '<!-- Generated from the settings table. -->';

function settingsTable() {
  const rows = Object.entries<Setting>(SETTINGS).map(([name, setting]) => [
    `\`--${[name, setting.argument].join(' ').trim().replaceAll('|', '\\|')}\``,
    setting.commands.join(', '),
    setting.default ? `\`${setting.default as string}\`` : '',
    `${setting.help.replaceAll(/--[a-z-]+/g, '`$&`')}.${setting.repeatable ? ' Repeatable.' : ''}`,
  ]);
  const headings = ['Flag', 'Commands', 'Default', 'Meaning'];
  return [headings, headings.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |\n`);
}

test('docs/configuration.md lists every setting (update it with vitest -u)', async () => {
  const [prose] = readFileSync(PAGE, 'utf8').split(START);
  const page = `${prose}${START}\n\n${settingsTable().join('')}`;
  await expect(page).toMatchFileSnapshot(PAGE);
});
