import { spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AZURE_ACTIONS } from '@rollcall/azure';
import { SETTINGS } from '@rollcall/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { succeed } from '../support/process.ts';
import { toolPath } from '../support/tools.ts';

const ROOT = join(import.meta.dirname, '../..');
const textOf = (path) => readFileSync(join(ROOT, path), 'utf8');
const compose = toolPath('docker-compose');

test('the Azure roles hold the actions that the doctor asks for, and the reader only reads', () => {
  const [reader, roller, ...others] = ['reader', 'roller', 'scaler', 'upgrader', 'workloads'].map(
    (role) => JSON.parse(textOf(`deploy/azure/${role}.json`)).Actions,
  );
  expect([...reader, ...roller, ...others.flat()]).toEqual(Object.values(AZURE_ACTIONS).flat());
  expect(reader.filter((action) => !action.endsWith('/read'))).toEqual([]);
  // Such an action would change or remove a whole set, pool or cluster.
  expect(roller.filter((action) => /\*|\/(delete|write)$/.test(action))).toEqual([]);
});

// Docker gives a user that the image does not know the group 0.
test.skipIf(process.getuid() !== 0).each([
  { uid: 1000, gid: 1000 },
  { uid: 501, gid: 0 },
])("user $uid can write to the image's history folder", async (user) => {
  const parent = mkdtempSync(join(tmpdir(), 'rollcall-image-'));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  chmodSync(parent, 0o755);
  const command = /^RUN (install .*) \/var\/lib\/rollcall$/m.exec(textOf('deploy/Dockerfile'))[1];
  await succeed([...command.split(' '), join(parent, 'data')], { env: process.env });
  expect(spawnSync('/usr/bin/touch', [join(parent, 'data/history')], user).status).toBe(0);
});

describe.skipIf(!compose)('docker-compose.yml', () => {
  const config = (...args) =>
    succeed([compose, ...args], {
      cwd: ROOT,
      env: { PATH: process.env.PATH, HOME: '/nonexistent' },
    });

  test('starts the demo alone, unless the profile is named', async () => {
    expect(await config('config', '--services')).toBe('demo\n');
  });

  test('publishes on loopback, confines each container, and names real targets and flags', async () => {
    const { services } = parse(await config('--profile', 'cluster', 'config'));
    expect(Object.keys(services)).toEqual(['cluster', 'demo']);
    for (const {
      ports,
      read_only,
      cap_drop,
      build,
      command: [command, ...args],
    } of Object.values(services)) {
      // Compose 1 prints a port as text, and later releases as fields.
      expect(ports.map((port) => port.host_ip ?? port.split(':')[0])).toEqual(['127.0.0.1']);
      expect({ read_only, cap_drop }).toEqual({ read_only: true, cap_drop: ['ALL'] });
      expect(textOf(build.dockerfile.replace(ROOT, ''))).toContain(` AS ${build.target}\n`);
      for (const flag of args.filter((arg) => arg.startsWith('--')))
        expect(SETTINGS[flag.slice(2)]?.commands, flag).toContain(command);
    }
  });
});
