import { dirname, resolve } from 'node:path';
import { printable } from '@rollcall/model/words';
import { closest, distance } from 'fastest-levenshtein';
import {
  type CommandName,
  type Setting,
  SETTINGS,
  type Settings,
  takes,
  variableOf,
} from './settings.ts';
import { UsageError } from './usage-error.ts';

export interface ConfigFile {
  path: string;
  values: Record<string, unknown>;
}

export interface Given {
  flags: Record<string, unknown>;
  env: NodeJS.ProcessEnv;
  file?: ConfigFile | undefined;
}

/** A flag beats a variable, which beats the config file. */
export function resolveSettings(command: CommandName, { flags, env, file }: Given): Settings {
  refuseMistypedVariables(env);
  const configured = file ? normaliseKeys(file) : new Map<string, unknown>();
  const entries = Object.entries<Setting>(SETTINGS).map(([name, setting]) => {
    const unset = setting.repeatable ? [] : setting.default;
    if (!takes(command, setting)) return [name, unset];
    if (flags[name] !== undefined) return [name, parse(setting, flags[name], `--${name}`)];
    const variable = env[variableOf(name)];
    if (variable) {
      const value = setting.repeatable
        ? variable.split(setting.separator ?? ',').filter((item) => item.trim())
        : variable;
      return [name, parse(setting, value, variableOf(name))];
    }
    const value = configured.get(name);
    if (!file || (value ?? '') === '') return [name, unset];
    return [name, parse(setting, value, `"${name}" in ${file.path}`, dirname(file.path))];
  });
  return Object.fromEntries(entries) as Settings;
}

const VARIABLES = [...Object.keys(SETTINGS), 'config'].map(variableOf);

// An ignored ROLLCALL_READONLY would leave writes on. Names that are far from ours are someone else's.
function refuseMistypedVariables(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(env).filter((key) => key.startsWith('ROLLCALL_') && env[key])) {
    const nearest = closest(name, VARIABLES);
    if (name !== nearest && distance(name, nearest) <= 2)
      throw new UsageError(`There is no variable ${name}. Did you mean ${nearest}?`);
  }
}

// People write readOnly and read_only as readily as read-only.
function normaliseKeys({ path, values }: ConfigFile): Map<string, unknown> {
  const normalised = new Map<string, unknown>();
  for (const [key, value] of Object.entries(values)) {
    const name = key.replaceAll(/(?<=[a-z])(?=[A-Z])|_/g, '-').toLowerCase();
    if (!Object.hasOwn(SETTINGS, name)) {
      const nearest = closest(name, Object.keys(SETTINGS));
      const hint =
        distance(name, nearest) <= name.length / 2
          ? `Did you mean "${nearest}"?`
          : 'The keys are the flags that --help lists.';
      throw new UsageError(`${path} has an unknown key "${key}". ${hint}`);
    }
    if (normalised.has(name)) throw new UsageError(`${path} sets "${name}" twice.`);
    normalised.set(name, value);
  }
  return normalised;
}

function parse(setting: Setting, value: unknown, where: string, folder?: string): unknown {
  const one = (item: unknown): unknown => {
    if (typeof item !== 'string' && typeof item !== 'number' && typeof item !== 'boolean') {
      throw new UsageError(
        `${where} must be ${setting.repeatable ? 'a list of plain values' : 'a single value'}.`,
      );
    }
    const text = String(item).trim();
    try {
      return setting.parse(folder && setting.isPath && text ? resolve(folder, text) : text);
    } catch (error) {
      throw new UsageError(
        `${where} must be ${(error as Error).message}, not "${printable(text)}".`,
      );
    }
  };
  return setting.repeatable ? [value].flat().map(one) : one(value);
}
