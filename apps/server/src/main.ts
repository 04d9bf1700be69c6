import { run } from './cli/program.ts';
import { restrainHeap } from './restrain-heap.ts';

restrainHeap();
process.exitCode = await run(process.argv);
