import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { type ScriptedServer, startScriptedServer } from './testing/scripted-server.ts';

const PRINT_TOKEN = `echo '{"status":{"token":"token-'$(grep -c . "$RUNS")'"}}'`;

/** Makes one request, answers each attempt in turn, and tells which tokens were sent. */
async function attempt({ client, next }: ScriptedServer, ...statuses: number[]) {
  const outcome = client.request({ path: '/apis' }).then(() => 'ok', String);
  const sent = [];
  for (const status of statuses) {
    const exchange = await next();
    sent.push(exchange.request.headers.authorization?.replace('Bearer ', ''));
    exchange.reply(status, {});
  }
  return { sent, outcome: await outcome };
}

async function withPlugin(script: string) {
  const server = await startScriptedServer();
  const runsFile = server.write('runs', '');
  server.write('login', `#!/bin/sh\necho $$ >> "$RUNS"\n${script}\n`);
  const env = [{ name: 'RUNS', value: runsFile }];
  server.signInAs({
    exec: { apiVersion: 'client.authentication.k8s.io/v1', command: './login', env },
  });
  const pids = () => readFileSync(runsFile, 'utf8').split('\n').filter(Boolean).map(Number);
  return { ...server, pids };
}

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('an expired token is named with its date, and signing in again recovers', async () => {
  const claims = Buffer.from(JSON.stringify({ exp: Date.UTC(2026, 10, 30) / 1000 }));
  const server = await startScriptedServer({ token: `e30.${claims.toString('base64url')}.x` });
  const { outcome } = await attempt(server, 401);
  expect(outcome).toContain('context "test" expired at 2026-11-30T00:00:00.000Z');
  expect(outcome).not.toContain('e30.');
  server.signInAs({ token: 'fresh' });
  await server.clock.advance(5000);
  expect(await attempt(server, 401, 200)).toMatchObject({ sent: { 1: 'fresh' }, outcome: 'ok' });
});

test('a rotated token replaces a rejected one without a failure', async () => {
  const server = await startScriptedServer({ token: 'old' });
  await attempt(server, 200);
  server.signInAs({ token: 'new' });
  expect(await attempt(server, 401, 200)).toEqual({ sent: ['old', 'new'], outcome: 'ok' });
});

test('a tokenFile outranks a token, and is read again as it rotates', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const server = await startScriptedServer({ token: 'inline', tokenFile: 'token' });
  server.write('token', 'one\n');
  expect((await attempt(server, 200)).sent).toEqual(['one']);
  server.write('token', 'two\n');
  vi.setSystemTime(Date.now() + 61_000);
  await server.clock.advance(61_000);
  expect((await attempt(server, 200)).sent).toEqual(['two']);
});

test('a missing tokenFile is named, and no anonymous request is made', async () => {
  const server = await startScriptedServer({ tokenFile: 'absent' });
  expect((await attempt(server)).outcome).toMatch(/context "test" failed: ENOENT.*absent/);
});

test('requests at the same time share one run of a plugin', async () => {
  const server = await withPlugin(PRINT_TOKEN);
  const attempts = await Promise.all([1, 2, 3, 4, 5].map(() => attempt(server, 200)));
  expect(attempts.flatMap(({ sent }) => sent)).toEqual(Array(5).fill('token-1'));
  await server.clock.advance(60_000);
  await attempt(server, 200);
  expect(server.pids()).toHaveLength(1);
});

test('a plugin is told that it may not prompt', async () => {
  const server = await withPlugin('echo "$KUBERNETES_EXEC_INFO" >&2; exit 1');
  expect((await attempt(server)).outcome).toContain(
    '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","spec":{"interactive":false}}',
  );
});

test('a run of rejections reruns a plugin once, and again only after a pause', async () => {
  const server = await withPlugin(PRINT_TOKEN);
  expect((await attempt(server, 401, 401)).sent).toEqual(['token-1', 'token-2']);
  for (let count = 0; count < 3; count++) await attempt(server, 401);
  expect(server.pids()).toHaveLength(2);
  await server.clock.advance(5000);
  expect((await attempt(server, 200)).sent).toEqual(['token-3']);
});

test.each([
  ['echo "Run az login" >&2; exit 1', 'failed: Run az login'],
  ['exit 3', 'ended with status 3 and said nothing'],
  ['echo hunter2', 'not an ExecCredential'],
  [`echo '{"token":"hunter2"}'`, 'not an ExecCredential'],
])('a plugin that runs `%s` is explained', async (script, cause) => {
  const { outcome } = await attempt(await withPlugin(script));
  expect(outcome).toMatch(/The credential plugin .*login of context "test"/);
  expect(outcome).toContain(cause);
  expect(outcome).not.toContain('hunter2');
});

test('a plugin that is not installed is named', async () => {
  const server = await startScriptedServer({ exec: { command: 'no-such-login-plugin' } });
  expect((await attempt(server)).outcome).toMatch(/no-such-login-plugin .* Is it installed/);
});

test('a hanging plugin is killed after a minute, and tried again later', async () => {
  const server = await withPlugin(`[ $(grep -c . "$RUNS") = 1 ] && exec sleep 600\n${PRINT_TOKEN}`);
  const hanging = attempt(server);
  await expect.poll(server.pids).toHaveLength(1);
  await server.clock.advance(60_000);
  expect((await hanging).outcome).toContain('no answer in 60 seconds');
  await expect.poll(() => isRunning(server.pids()[0])).toBe(false);
  await server.clock.advance(5000);
  expect((await attempt(server, 200)).sent).toEqual(['token-2']);
});

test('an abort does not wait for a hanging plugin, and closing kills it', async () => {
  const { client, pids } = await withPlugin('exec sleep 600');
  const stop = new AbortController();
  const answer = client.request({ path: '/apis', signal: stop.signal });
  await expect.poll(pids).toHaveLength(1);
  stop.abort(new Error('Stopped.'));
  await expect(answer).rejects.toThrow('Stopped.');
  await client.close();
  await expect.poll(() => isRunning(pids()[0])).toBe(false);
});
