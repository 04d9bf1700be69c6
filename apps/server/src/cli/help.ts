import { closest } from 'fastest-levenshtein';
import { type CommandName, settingsFor } from './settings.ts';

/** The first to match a setting's name is its heading. */
const HEADINGS: [RegExp, string][] = [
  [/^(kubeconfig|context|namespace|from-files|as-of|workload-access)$/, 'Kubernetes:'],
  [/^(azure-|spot-|cloud-)/, 'Azure and Spot:'],
  [
    /^(auth$|oidc-|session-|trusted-|allow-unauthenticated|service-account|token-audience)|-prefix$/,
    'Sign-in:',
  ],
  [/^(host|port|base-path|public-url)$/, 'Address:'],
  [/^(clusters|seed|crds|step-ms|faults-port)$/, 'Simulation:'],
];

export function headingOf(setting: string): string {
  return HEADINGS.find(([pattern]) => pattern.test(setting))?.[1] ?? 'Options:';
}

export const OVERVIEW = `
Each flag is also a ROLLCALL_* variable, with commas between repeated values, and
a key in --config FILE. A flag beats a variable, which beats the file.
Run "rollcall COMMAND --help" for a command's flags.`;

export const EPILOGUES: Record<CommandName, string> = {
  serve: `
Examples:
  rollcall serve --context management --azure-credential cli
  rollcall serve --azure-credential cli --azure-subscription all
  rollcall serve --context east --context west --read-only
  rollcall serve --from-files dump/`,
  demo: `
When it is ready it prints its address, where to switch faults, and a kubeconfig.

Examples:
  rollcall demo
  rollcall demo --clusters 3 --seed 7 --port 0`,
  report: `
Examples:
  rollcall report --azure-credential cli --fail-on critical
  rollcall report --from-files dump/ --output json

Exit codes:
  0  Everything was read, and no finding reached --fail-on
  1  A finding reached --fail-on
  2  A cluster, cloud or file could not be read, or a setting is wrong`,
  doctor: `
It takes the settings of "rollcall serve", and writes nothing.

Examples:
  rollcall doctor --context management --azure-credential cli
  rollcall doctor --config rollcall.yaml

Exit codes:
  0  No check failed. A warning affects only the feature that it names
  1  A check failed
  2  A setting is wrong, so nothing was checked`,
  roll: `
Examples:
  rollcall roll --filter team:payments --to-version 1.35 --plan-only
  rollcall roll --pool prod-weu/workers --reason "Kernel patch" --wait

Exit codes:
  0  The plan passed, the goal is met, or the roll started (--wait: succeeded)
  1  It was refused, a warning was not accepted, or it failed or was cancelled
  2  The server could not be used, or a setting is wrong
  3  --wait-minutes passed, and the roll goes on`,
};

const COMMANDS = Object.keys(EPILOGUES) as CommandName[];

/** What to say about an argument that the command, or `rollcall` alone, did not know. */
export function explainUnknownFlag(command: CommandName | undefined, argument: string): string {
  const [typed = '', value] = argument.split('=');
  const flag = typed.replace(/^-+/, '');
  if (value !== undefined && typed === `--${flag}` && namesOf(command).includes(flag))
    return `${typed} is a switch, and takes no value.`;
  return `There is no flag ${typed} here. ${hintFor(command, flag)}`;
}

function namesOf(command: CommandName | undefined): string[] {
  return command
    ? [...settingsFor(command).map(([name]) => name), 'config', 'help']
    : ['help', 'version'];
}

function hintFor(command: CommandName | undefined, flag: string): string {
  const names = namesOf(command);
  const owners = COMMANDS.filter((one) => namesOf(one).includes(flag));
  if (owners.length > 0 && !names.includes(flag))
    return `It goes after the command ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(owners)}.`;
  // An abbreviation is far from its flag, letter for letter.
  const longer = names.filter((name) => flag.split('-').every((word) => name.includes(word)));
  return `Did you mean --${closest(flag, longer.length > 0 ? longer : names)}?`;
}
