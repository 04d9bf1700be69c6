import { AZURE_CLOUDS, AZURE_CREDENTIAL_TYPES } from '@rollcall/azure';
import { SEVERITIES } from '@rollcall/model';
import { isLoopback } from '../plugins/request-guard.ts';

export type CommandName = 'serve' | 'demo' | 'report';

export interface Setting<Value = unknown> {
  commands: readonly CommandName[];
  help: string;
  /** Names the value in `--help`. A setting without one is a switch. */
  argument?: string;
  repeatable?: true;
  /** In a config file, relative to that file. */
  isPath?: true;
  default?: Value;
  /** Throws what the value should have been. */
  parse(text: string): Value;
}

function expect(what: string): never {
  throw new Error(what);
}

const text = { parse: (value: string): string => (value === '' ? expect('a value') : value) };
const path = { ...text, argument: 'PATH', isPath: true } as const;

const toggle = {
  default: false,
  parse(value: string): boolean {
    if (/^(true|yes|on|1)$/i.test(value)) return true;
    return /^(false|no|off|0)$/i.test(value) ? false : expect('true or false');
  },
};

function whole(least: number, most: number): { argument: string; parse(value: string): number } {
  const fits = (value: string): boolean =>
    /^\d+$/.test(value) && Number(value) >= least && Number(value) <= most;
  return {
    argument: 'N',
    parse: (value) =>
      fits(value) ? Number(value) : expect(`a whole number from ${least} to ${most}`),
  };
}

function choice<const Choice extends string>(
  choices: readonly Choice[],
): { argument: string; parse(value: string): Choice } {
  return {
    argument: choices.join('|'),
    parse: (value) =>
      choices.find((one) => one.toLowerCase() === value.toLowerCase()) ??
      expect(`one of ${choices.join(', ')}`),
  };
}

const namespace = {
  argument: 'NAME',
  parse: (value: string): string =>
    /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(value) ? value : expect('a namespace name'),
};

const SOURCES = ['serve', 'report'] as const;
const SERVERS = ['serve', 'demo'] as const;

/** Each is a flag, a `ROLLCALL_*` variable and a key in the config file. */
export const SETTINGS = {
  kubeconfig: {
    ...path,
    commands: SOURCES,
    help: 'The kubeconfig to use. Otherwise KUBECONFIG, ~/.kube/config, then the service account',
  },
  context: {
    ...text,
    argument: 'NAME',
    repeatable: true,
    commands: SOURCES,
    help: 'A context to read, in place of the current one. The first holds the records',
  },
  namespace: {
    ...namespace,
    repeatable: true,
    commands: SOURCES,
    help: 'Read only this namespace',
  },
  'from-files': {
    ...path,
    repeatable: true,
    commands: SOURCES,
    help: 'Read a saved dump, a file or folder of YAML or JSON, in place of any API server',
  },
  'as-of': {
    argument: 'TIME',
    commands: SOURCES,
    help: 'When the dump was taken, if not when its newest file was written',
    parse: (value: string): number =>
      (/^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:[\d.]+)?(Z|[+-]\d\d:?\d\d)$/i.test(value) &&
        Date.parse(value)) ||
      expect('a time with its zone, such as 2026-03-01T02:30:00Z'),
  },
  'workload-access': {
    ...toggle,
    commands: SOURCES,
    help: "Read Nodes from workload clusters, with each one's kubeconfig Secret",
  },
  'azure-credential': {
    ...choice(AZURE_CREDENTIAL_TYPES),
    commands: SOURCES,
    help: 'Connect Azure with this kind of credential. Without it, Azure is never contacted',
  },
  'azure-token-file': {
    ...path,
    commands: SOURCES,
    help: 'The bearer token for --azure-credential token-file',
  },
  'azure-cloud': {
    ...choice(AZURE_CLOUDS),
    commands: SOURCES,
    help: 'The Azure cloud, if it is not the public one',
  },
  'azure-endpoint': {
    ...text,
    argument: 'URL',
    commands: SOURCES,
    help: 'Another Azure Resource Manager address',
  },
  'azure-ca-file': {
    ...path,
    commands: SOURCES,
    help: 'The certificate authority of --azure-endpoint',
  },
  'spot-token-file': {
    ...path,
    commands: SOURCES,
    help: 'Connect Spot with the API token in this file. Without it, Spot is never contacted',
  },
  'spot-account': {
    ...text,
    argument: 'ID',
    commands: SOURCES,
    help: 'The Spot account, as in act-12345678',
  },
  'spot-endpoint': {
    ...text,
    argument: 'URL',
    commands: SOURCES,
    help: 'Another Spot API address',
  },
  'spot-ca-file': {
    ...path,
    commands: SOURCES,
    help: 'The certificate authority of --spot-endpoint',
  },
  host: {
    argument: 'ADDRESS',
    default: '127.0.0.1',
    commands: SERVERS,
    help: 'The loopback address to listen on',
    parse: (value: string): string =>
      isLoopback(value)
        ? value.replaceAll(/[[\]]/g, '')
        : expect('a loopback address, since whoever reaches Rollcall acts with your kubeconfig'),
  },
  port: {
    ...whole(0, 65_535),
    default: 7655,
    commands: SERVERS,
    help: 'The port to listen on. 0 takes any free one',
  },
  'base-path': {
    argument: 'PATH',
    default: '',
    commands: SERVERS,
    help: 'Serve everything under this path',
    parse: (value: string): string =>
      /^\/?([\w~-][\w.~-]*(\/|$))*$/.test(value)
        ? `/${value}`.replace(/^\/+/, '/').replace(/\/$/, '')
        : expect('a path such as /rollcall'),
  },
  'read-only': { ...toggle, commands: SERVERS, help: 'Refuse every edit and roll' },
  'state-namespace': {
    ...namespace,
    default: 'rollcall',
    commands: ['serve'],
    help: 'Where records are kept. It is created on the first write',
  },
  sandbox: {
    ...toggle,
    commands: ['serve'],
    help: 'Say on every page that this is not a real fleet',
  },
  output: {
    ...choice(['table', 'json', 'csv']),
    default: 'table',
    commands: ['report'],
    help: 'How the report is printed',
  },
  'fail-on': {
    ...choice(SEVERITIES),
    commands: ['report'],
    help: 'Exit with 1 if there is a finding of this severity or worse',
  },
  timeout: {
    ...whole(1, 3600),
    argument: 'SECONDS',
    default: 120,
    commands: ['report'],
    help: 'How long to wait for sources to answer',
  },
  clusters: { ...whole(0, 2000), commands: ['demo'], help: 'How many clusters to simulate' },
  seed: {
    ...whole(0, 2 ** 32 - 1),
    commands: ['demo'],
    help: 'The same seed gives the same fleet',
  },
  crds: {
    ...path,
    argument: 'DIR',
    repeatable: true,
    commands: ['demo'],
    help: "Real CRDs to use in place of the sandbox's own",
  },
  'step-ms': {
    ...whole(0, 600_000),
    commands: ['demo'],
    help: "How long each stage of a simulated machine's life takes",
  },
  'log-level': {
    ...choice(['debug', 'info', 'warn', 'error', 'silent']),
    commands: ['serve', 'demo', 'report'],
    help: 'Logs are JSON lines on standard error',
  },
} as const satisfies Record<string, Setting>;

export type SettingName = keyof typeof SETTINGS;

type ValueOf<One extends Setting> = One extends { repeatable: true }
  ? ReturnType<One['parse']>[]
  : ReturnType<One['parse']> | (One extends { default: unknown } ? never : undefined);

export type Settings = { [Name in SettingName]: ValueOf<(typeof SETTINGS)[Name]> };

export function settingsFor(command: CommandName): [SettingName, Setting][] {
  return (Object.entries(SETTINGS) as [SettingName, Setting][]).filter(([, { commands }]) =>
    commands.includes(command),
  );
}

export function variableOf(name: string): string {
  return `ROLLCALL_${name.toUpperCase().replaceAll('-', '_')}`;
}
