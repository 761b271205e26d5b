// npm run bench -- [SUITE...] [--sizes 100,10000] [--data DIR] [--claude-mem DIR]
// A suite is a file in suites/ whose default export yields rows: { name, ms, baselineMs, baseline } or { name, value }.
import fs from 'node:fs';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '100,10000' },
    data: { type: 'string' },
    'claude-mem': { type: 'string' },
  },
});
const options = { sizes: values.sizes.split(',').map(Number), data: values.data, claudeMem: values['claude-mem'] };
const all = fs.readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const rounded = (number) => Number(number.toPrecision(3)).toLocaleString('en');

for (const suite of positionals.length > 0 ? positionals : all) {
  const { default: rows } = await import(`./suites/${suite}.ts`);
  console.log(`\n## ${suite}\n\n| Case | Result | Baseline | Ratio |\n| --- | --- | --- | --- |`);
  for await (const { name, value, ms, baselineMs, baseline = '`node -e 0`' } of rows(options)) {
    const compared = baselineMs ? `${rounded(baselineMs)} ms, ${baseline} | ${(ms / baselineMs).toFixed(2)}` : ' | ';
    console.log(`| ${name} | ${value ?? `${rounded(ms)} ms`} | ${compared} |`);
  }
}
