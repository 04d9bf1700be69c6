import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** @param {string} file */
export function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * The first of the names that is a program in a list of folders such as PATH.
 * @param {string[]} names
 * @param {string | undefined} searchPath
 */
export function findProgram(names, searchPath) {
  const folders = (searchPath ?? '').split(delimiter).filter((folder) => folder !== '');
  return names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(isExecutable);
}

/**
 * @param {string[]} names
 * @param {string | undefined} searchPath
 */
export function requireProgram(names, searchPath) {
  const program = findProgram(names, searchPath);
  if (!program) throw new Error(`found no ${names.join(' or ')}`);
  return program;
}

/**
 * @param {string} folder
 * @param {NodeJS.ProcessEnv} env
 * @returns {NodeJS.ProcessEnv}
 */
export function withFirstOnPath(folder, env) {
  return { ...env, PATH: env.PATH ? `${folder}${delimiter}${env.PATH}` : folder };
}
