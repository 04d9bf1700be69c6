#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { BUNDLE, ROOT } from './checkout.js';
import { findNode, isNewEnough } from './node.js';
import { CANNOT_START, log, runCommand } from './step.js';
import { superviseScript } from './supervise.js';

if (!existsSync(BUNDLE)) {
  log(`Nothing is built yet. Run "npm start -- --version" in ${ROOT}.`);
  process.exitCode = CANNOT_START;
} else if (isNewEnough(process.version)) {
  await import(pathToFileURL(BUNDLE).href);
} else {
  await runCommand(async () => {
    const node = await findNode(process, { env: process.env, log });
    const { code } = await superviseScript(node, BUNDLE, process.argv.slice(2), {});
    process.exitCode = code;
  });
}
