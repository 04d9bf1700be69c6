import { expect, onTestFinished, test, vi } from 'vitest';
import { run } from './program.ts';
import { settingsFor, variableOf } from './settings.ts';

async function printed(stream, ...args) {
  const write = vi.spyOn(process[stream], 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const code = await run(['node', 'rollcall', ...args]);
  return { code, text: write.mock.calls.map(([text]) => text).join('') };
}

test.each(['serve', 'demo', 'report', 'doctor'])(
  '%s --help names every flag and variable, and its examples use real flags',
  async (command) => {
    const { code, text } = await printed('stdout', command, '--help');
    const names = [...settingsFor(command).map(([name]) => name), 'config'];
    expect(
      names.filter(
        (name) => !text.includes(`  --${name} `) || !text.includes(`[${variableOf(name)}]`),
      ),
    ).toEqual([]);
    expect(names).toEqual(
      expect.arrayContaining(text.split('Examples:')[1].match(/(?<=--)[a-z-]+/g)),
    );
    expect(code).toBe(0);
  },
);

test.each([
  ['serve --readonly', 'Did you mean --read-only?'],
  ['serve --azure-cred=cli', 'Did you mean --azure-credential?'],
  ['doctor --oidc-secret x', 'Did you mean --oidc-client-secret-file?'],
  ['report --confg x', 'Did you mean --config?'],
  ['demo --kubeconfig x', 'It goes after the command serve, report or doctor.'],
  ['serve --read-only=true', '--read-only is a switch, and takes no value.'],
  ['serve -port 80', 'There is no flag -port here. Did you mean --port?'],
  ['--seed 1', 'It goes after the command demo.'],
  ['--verison', 'Did you mean --version?'],
  ['sevre', 'Did you mean serve?'],
])('rollcall %s is told "%s"', async (line, hint) => {
  expect(await printed('stderr', ...line.split(' '))).toEqual({
    code: 2,
    text: expect.stringContaining(hint),
  });
});
