import { expect, test } from 'vitest';
import { queueBox } from './queue-support';

test('a large document that the budget refused is not read again until there is more to spend', async () => {
  const box = await queueBox();
  box.write(`${box.folder}/raw/big.md`, `# Big\n\n${'The cache must be warm before a deploy.\n\n'.repeat(4000)}`);
  const env = box.preloading(`
    const fs = require('fs'), { readFileSync } = fs;
    fs.readFileSync = (file, ...rest) => (String(file).endsWith('big.md') && console.error('READ'), readFileSync(file, ...rest));`);
  const distill = async (budget) => {
    const { stdout, stderr } = await box.cli(['distill', '--budget', budget], { env });
    return stdout + stderr;
  };
  expect(await distill('0.001')).toContain('READ');
  const again = await distill('0.001');
  expect(again).toContain('does not cover another call');
  expect(again).not.toContain('READ');
  expect(await distill('5')).toContain('Finished 1 source');
});
