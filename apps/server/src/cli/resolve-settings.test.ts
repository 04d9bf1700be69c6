import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { readConfigFile } from './config-file.ts';
import { type Given, resolveSettings } from './resolve-settings.ts';
import type { CommandName } from './settings.ts';
import { sourceOptions } from './source-options.ts';

const resolve = (given: Partial<Given>, command: CommandName = 'serve') =>
  resolveSettings(command, { flags: {}, env: {}, ...given });
const fileOf = (values: Record<string, unknown>) => ({ path: '/etc/rollcall/config.yaml', values });

test('a flag beats a variable, which beats the file, which beats the default', () => {
  const [flags, env, file] = [{ port: '1' }, { ROLLCALL_PORT: '2' }, fileOf({ port: '3' })];
  expect(resolve({ flags, env, file }).port).toBe(1);
  expect(resolve({ env, file }).port).toBe(2);
  expect(resolve({ env: { ROLLCALL_PORT: '' }, file }).port).toBe(3);
  expect(resolve({ file: fileOf({ port: null }) }).port).toBe(7655);
  expect(resolve({ file: fileOf({ port: '' }) }).port).toBe(7655);
});

test('a variable can turn off a switch that the file turns on', () => {
  const file = fileOf({ readOnly: 'Yes' });
  expect(resolve({ file })['read-only']).toBe(true);
  expect(resolve({ file, env: { ROLLCALL_READ_ONLY: 'false' } })['read-only']).toBe(false);
});

test('a variable that is nearly ours is refused, and one that is not is left alone', () => {
  expect(() => resolve({ env: { ROLLCALL_READONLY: 'true' } })).toThrow(
    'Did you mean ROLLCALL_READ_ONLY?',
  );
  const env = {
    ROLLCALL_CACHE_DIR: '/cache',
    ROLLCALL_SERVICE_HOST: '10.0.0.1',
    ROLLCALL_FAIL_ON: 'info',
  };
  expect(resolve({ env })).toEqual(resolve({}));
});

test('the doctor reads every setting of serve', () => {
  const file = fileOf({ 'state-namespace': 'records', replicas: '3', context: 'one' });
  expect(resolve({ file }, 'doctor')).toEqual(resolve({ file }, 'serve'));
});

test('lists are replaced, not merged', () => {
  const file = fileOf({ context: 'one' });
  expect(resolve({ file }).context).toEqual(['one']);
  expect(resolve({ file, env: { ROLLCALL_CONTEXT: 'a, b,' } }).context).toEqual(['a', 'b']);
});

test('choices take any case, and a time any zone', () => {
  const flags = { output: 'JSON', 'as-of': '2026-03-01T03:30:00+0100' };
  const expected = { output: 'json', 'as-of': Date.UTC(2026, 2, 1, 2, 30) };
  expect(resolve({ flags }, 'report')).toMatchObject(expected);
});

test('paths in the file are relative to it', () => {
  const file = fileOf({ from_files: ['dump', '/abs'] });
  expect(resolve({ file })['from-files']).toEqual(['/etc/rollcall/dump', '/abs']);
});

test("one file serves every command: another command's keys are passed over", () => {
  const file = fileOf({ port: '1', output: 'csv' });
  expect(resolve({ file }, 'report')).toMatchObject({ port: 7655, output: 'csv' });
});

test.each<[Partial<Given>, string]>([
  [{ file: fileOf({ kubconfig: 'x' }) }, 'unknown key "kubconfig". Did you mean "kubeconfig"?'],
  [{ file: fileOf({ remarks: 'x' }) }, 'unknown key "remarks". The keys are the flags'],
  [{ file: fileOf({ readOnly: 'no', 'read-only': 'yes' }) }, 'sets "read-only" twice'],
  [{ file: fileOf({ port: ['1'] }) }, '"port" in /etc/rollcall/config.yaml must be a single value'],
  [{ file: fileOf({ context: [{}] }) }, 'must be a list of plain values'],
  [{ flags: { port: '65536' } }, '--port must be a whole number from 0 to 65535, not "65536"'],
  [{ flags: { namespace: ['Team A'] } }, 'must be a namespace name'],
  [{ flags: { namespace: ['a\u001b'] } }, String.raw`not "a\u001b"`],
  [{ flags: { 'base-path': '/a/../b' } }, 'must be a path such as /rollcall'],
  [{ flags: { 'as-of': '2026-03-01T02:30:00' } }, 'must be a time with its zone'],
  [{ flags: { 'as-of': '2026-13-01T02:30:00Z' } }, 'must be a time with its zone'],
  [{ env: { ROLLCALL_READ_ONLY: 'ture' } }, 'ROLLCALL_READ_ONLY must be true or false'],
  [{ env: { ROLLCALL_AZURE_CREDENTIAL: 'default' } }, 'must be one of cli,'],
])('refuses %j', (given, message) => {
  expect(() => resolve(given)).toThrow(message);
});

test.each([
  [{ 'from-files': ['x'], kubeconfig: 'y' }, '--from-files cannot be used with --kubeconfig'],
  [{ 'from-files': ['x'], context: ['y'] }, '--from-files cannot be used with --context'],
  [{ 'from-files': ['x'], 'workload-access': true }, 'cannot be used with --workload-access'],
  [{ 'as-of': '2026-03-01T02:30:00Z' }, '--as-of does nothing without --from-files'],
  [{ 'spot-account': 'act-1' }, '--spot-account does nothing without --spot-token-file'],
])('refuses the combination %j', async (flags, message) => {
  await expect(sourceOptions(resolve({ flags }))).rejects.toThrow(message);
});

describe('the config file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'rollcall-config-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  function read(content: string | Buffer) {
    writeFileSync(join(folder, 'config'), content);
    return readConfigFile(join(folder, 'config'));
  }

  test('keeps names as they were typed', async () => {
    const file = await read('context: [1.30, no, 007]');
    expect(resolve({ file }).context).toEqual(['1.30', 'no', '007']);
  });

  test.each([
    ['JSON', '{\n\t"port": 80, "readOnly": true, "kubeconfig": null\n}'],
    ['in lines that end in CR', '# Ours\rport: 80\rread-only: true\r'],
    ['UTF-16', Buffer.from('\uFEFFport: 80\r\nread-only: true\r\n', 'utf16le')],
  ])('may be %s', async (_name, content) => {
    const expected = { port: 80, 'read-only': true, kubeconfig: undefined };
    expect(resolve({ file: await read(content) })).toMatchObject(expected);
  });

  test('may be empty', async () => {
    expect((await read('# nothing\n')).values).toEqual({});
  });

  test('is refused with a line when it is broken, and when it is no mapping', async () => {
    await expect(read('port: 1\nport: 2\n')).rejects.toThrow(/cannot be read: .*line 2/);
    await expect(read('- port')).rejects.toThrow('must hold "key: value" pairs');
    await expect(read('host:\u00a0a\nport: 1\n')).rejects.toThrow('line 1, a no-break space');
    await expect(read('```yaml\nport: 1\n```\n')).rejects.toThrow('line 1, a Markdown fence');
    await expect(read('// Ours\n{\n  "port": 1\n}\n')).rejects.toThrow(
      'line 1, a comment must begin with #',
    );
  });
});
