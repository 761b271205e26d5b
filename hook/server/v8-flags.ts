import { setFlagsFromString } from 'node:v8';

// Ten servers at once are normal. Left alone, V8 lets each one's garbage and optimised code double its size.
const SMALL = ['--semi-space-growth-factor=1', '--optimize-for-size', '--no-opt'];
// A session has only a few hundred short events: too few to repay interpreting first, or threads for so small a heap.
const QUICK = ['--always-sparkplug', '--no-parallel-scavenge'];

for (const flag of [...SMALL, ...QUICK]) setFlagsFromString(flag);
