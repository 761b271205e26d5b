import { Transform } from 'node:stream';

/** Holds bytes back until a line is complete. The SDK copies all that it has for each chunk, which is quadratic. */
export function wholeLines(): Transform {
  const held: Buffer[] = [];
  return new Transform({
    transform(chunk: Buffer, _, done) {
      held.push(chunk);
      done(null, chunk.includes('\n') ? Buffer.concat(held.splice(0)) : undefined);
    },
  });
}
