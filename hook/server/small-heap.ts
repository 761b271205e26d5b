import { setFlagsFromString } from 'node:v8';

// Ten servers at once are normal. Left alone, V8 lets each one's garbage and compiled code double its size.
for (const flag of ['--semi-space-growth-factor=1', '--optimize-for-size', '--no-opt']) setFlagsFromString(flag);
