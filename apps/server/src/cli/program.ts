import { AzureConfigError } from '@rollcall/azure';
import { KubeconfigError } from '@rollcall/kube';
import { ProxyConfigError } from '@rollcall/network';
import { SpotConfigError } from '@rollcall/spot';
import { Command, CommanderError, Option, type OutputConfiguration } from 'commander';
import { VERSION } from '../lib/version.ts';
import { DumpError } from '../sources/files/dump-error.ts';
import { readConfigFile } from './config-file.ts';
import { doctor } from './doctor.ts';
import { EPILOGUES, explainUnknownFlag, headingOf, OVERVIEW } from './help.ts';
import { complain, writeOutput } from './process.ts';
import { report } from './report.ts';
import { resolveSettings } from './resolve-settings.ts';
import { roll } from './roll.ts';
import { serve } from './serve.ts';
import {
  type CommandName,
  type Setting,
  type Settings,
  settingsFor,
  variableOf,
} from './settings.ts';
import { UsageError } from './usage-error.ts';

interface Action {
  summary: string;
  /** Resolves to the exit code. */
  run(settings: Settings): Promise<number>;
}

const ACTIONS: Record<CommandName, Action> = {
  serve: { summary: 'Serve the dashboard for your clusters', run: serve },
  demo: {
    summary: 'Serve a simulated fleet on a real, throw-away API server',
    run: async (settings) => (await import('./demo.ts')).demo(settings),
  },
  report: { summary: 'Print the fleet and its findings, for cron and CI', run: report },
  doctor: { summary: 'Check a set-up, and print the fix for each problem', run: doctor },
  roll: { summary: 'Plan, start and follow a roll on a running server', run: roll },
};

const FIXABLE = [
  UsageError,
  DumpError,
  KubeconfigError,
  AzureConfigError,
  SpotConfigError,
  ProxyConfigError,
];

// A crash must not be taken for the 1 that means findings.
const FAILURE_EXIT_CODE = 2;

/** Resolves to the exit code. */
export async function run(argv: string[]): Promise<number> {
  let exitCode = 0;
  const program = new Command('rollcall')
    .description('A live dashboard for Kubernetes node fleets on Azure.')
    .version(VERSION)
    .addHelpText('after', OVERVIEW)
    .configureOutput(outputOf(undefined))
    .configureHelp({ minWidthToWrap: 30 })
    .exitOverride();
  for (const [name, action] of Object.entries(ACTIONS) as [CommandName, Action][]) {
    const options = new Map(
      settingsFor(name).map(([key, setting]) => [key, toOption(key, setting)]),
    );
    const command = program
      .command(name)
      .description(action.summary)
      .addHelpText('after', EPILOGUES[name])
      .configureOutput(outputOf(name));
    for (const option of options.values()) command.addOption(option);
    command.option(
      '--config <FILE>',
      `Read these settings from a YAML or JSON file [${variableOf('config')}]`,
    );
    command.action(async (given: Record<string, unknown>) => {
      const flags = Object.fromEntries(
        options.entries().map(([key, option]) => [key, given[option.attributeName()]]),
      );
      const path = (given.config as string | undefined) ?? process.env[variableOf('config')];
      const file = path ? await readConfigFile(path) : undefined;
      exitCode = await action.run(resolveSettings(name, { flags, env: process.env, file }));
    });
  }
  try {
    await program.parseAsync(argv);
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : FAILURE_EXIT_CODE;
    if (FIXABLE.some((type) => error instanceof type))
      console.error(`rollcall: ${(error as Error).message}`);
    else console.error(error);
    return FAILURE_EXIT_CODE;
  }
}

function outputOf(command: CommandName | undefined): OutputConfiguration {
  return {
    writeOut: (text) => void writeOutput(text).catch((error: Error) => complain(error.message)),
    // Commander's own suggestion gives up beyond three letters, and knows of no other command.
    outputError(text, write) {
      const argument = /unknown option '(.*)'/.exec(text)?.[1];
      write(argument ? `rollcall: ${explainUnknownFlag(command, argument)}\n` : text);
    },
  };
}

function toOption(
  name: string,
  { argument, help, repeatable, default: fallback }: Setting,
): Option {
  // A long list of choices would push every description off the screen.
  const choices = argument && /^[a-z-]+\|/.test(argument) && argument.replaceAll('|', ', ');
  const notes = [
    choices && `one of ${choices}`,
    repeatable && 'repeatable',
    fallback && `default ${JSON.stringify(fallback)}`,
  ]
    .filter(Boolean)
    .join('; ');
  const option = new Option(
    `--${name}${argument ? ` <${choices ? 'CHOICE' : argument}>` : ''}`,
    `${help}${notes && ` (${notes})`} [${variableOf(name)}]`,
  ).helpGroup(headingOf(name));
  return repeatable
    ? option.argParser((value: string, earlier: string[] | undefined) => [
        ...(earlier ?? []),
        value,
      ])
    : option;
}
