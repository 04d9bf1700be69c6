import { expect, test } from 'vitest';
import { bareMachine } from '../launcher/testing/machine.ts';
import { findChromium, findKubectl } from './test-tools.ts';

function debianMachine(program: string) {
  const machine = { ...bareMachine(), isRoot: true };
  machine.script('apt-get', `[ "$1" = update ] || install "$0" "${machine.root}/bin/${program}"`);
  return machine;
}

test("Chromium comes from CHROME_PATH, then PATH, then Debian's package", async () => {
  const machine = debianMachine('chromium');
  const installed = await findChromium(machine);
  expect(installed).toBe(`${machine.root}/bin/chromium`);
  expect(await findChromium(machine)).toBe(installed);
  expect(machine.logged).toEqual(["Installing Debian's package chromium"]);
  machine.env.CHROME_PATH = machine.write('my-chrome');
  expect(await findChromium(machine)).toBe(machine.env.CHROME_PATH);
});

test("kubectl comes from PATH, then conda-forge, then Debian's package for root alone", async () => {
  const machine = debianMachine('kubectl');
  await expect(findKubectl({ ...machine, isRoot: false })).rejects.toThrow('needs root');
  machine.conda('conda', ['kubectl']);
  expect(await findKubectl(machine)).toContain('cache/kubernetes-client');
  const onPath = machine.script('kubectl', '');
  expect(await findKubectl(machine)).toBe(onPath);
  const withoutConda = debianMachine('kubectl');
  expect(await findKubectl(withoutConda)).toBe(`${withoutConda.root}/bin/kubectl`);
});
