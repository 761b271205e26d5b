import path from 'node:path';
import { expect, it } from 'vitest';
import { behindShim } from '../../src/machine/npm-shim';
import { programShim, scriptShim } from '../support/npm-shim';
import { scratch } from '../support/scratch';

const [PROGRAM, SCRIPT] = ['node_modules\\tool\\tool.exe', 'node_modules\\tool\\cli.js'];

it('finds the program or the script that a shim starts', async () => {
  const box = await scratch();
  const behind = (text) => behindShim(box.write('npm/tool.cmd', text));
  const inTool = (name) => path.join(box.root, 'npm/node_modules/tool', name);
  expect(behind(programShim(PROGRAM))).toEqual([inTool('tool.exe')]);
  expect(behind(scriptShim(SCRIPT))).toEqual(['node.exe', inTool('cli.js')]);

  const nodeBeside = box.write('npm/node.exe', '');
  expect(behind(scriptShim(SCRIPT))).toEqual([nodeBeside, inTool('cli.js')]);
});

it.each([
  ['sets a variable', `@set HTTPS_PROXY=http://127.0.0.1:3128\r\n${programShim(PROGRAM)}`],
  ['calls another file', `call login.cmd\r\n${programShim(PROGRAM)}`],
  ['adds an argument', programShim(PROGRAM).replace('%*', '--verbose %*')],
  ['starts the program through another', `@sandbox "%~dp0${PROGRAM}" %*`],
])('leaves a file to run as it is if it %s', async (_, text) => {
  expect(behindShim((await scratch()).write('npm/tool.cmd', text))).toBeUndefined();
});
