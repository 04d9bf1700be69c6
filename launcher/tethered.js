// Usage: node tethered.js PARENT_PID SCRIPT [ARGS]. The script sees its usual process.argv.
import { pathToFileURL } from 'node:url';
import { stopWithParent } from './stop-with-parent.js';

const [, parent] = process.argv.splice(1, 2);
stopWithParent(Number(parent));
await import(pathToFileURL(String(process.argv[1])).href);
