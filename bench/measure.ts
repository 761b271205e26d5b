export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Median milliseconds of `work` and of `baseline`, run in turns so that both meet the same load. */
export async function beside(baseline, work, rounds = 15) {
  const times = { ms: [], baselineMs: [] };
  for (let round = 0; round < rounds; round++) {
    times.baselineMs.push(await timed(() => baseline(round)));
    times.ms.push(await timed(() => work(round)));
  }
  return { ms: median(times.ms), baselineMs: median(times.baselineMs) };
}

export const nodeStart = (box) => () => box.run(process.execPath, ['-e', '0']);
