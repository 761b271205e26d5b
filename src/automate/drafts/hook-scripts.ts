// The scripts of generated hooks. Whatever came from a transcript or a note enters them as a JSON literal only.
import type { Recipe } from '../suggestion';

export interface HookScript {
  source: string;
  events: { event: string; matcher?: string; timeout?: number }[];
}

const CHECKS_TIMEOUT_S = 600;

const literal = (value: unknown): string => JSON.stringify(value);

const opening = (purpose: string, imports: string, root: string | undefined): string => `// ${purpose}
// Written by \`casebook suggest\`, and removed by \`casebook suggest undo\`.
${imports}

const event = JSON.parse(fs.readFileSync(0, 'utf8'));
${
  root === undefined
    ? ''
    : `const root = ${literal(root)};
const session = fs.realpathSync.native(process.env.CLAUDE_PROJECT_DIR ?? event.cwd);
if (!fs.existsSync(root) || session !== fs.realpathSync.native(root)) process.exit(0);
`
}`;

/** Checks run once, when Claude means to stop, and not after each edit, when the code is often half done. */
export function checksScript({ commands, extensions }: Extract<Recipe, { kind: 'checks' }>, root: string): HookScript {
  const imports = `import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';`;
  const source = `${opening('Runs the checks before Claude ends a turn in which it edited code.', imports, root)}
const checks = ${literal(commands.map((command) => command.split(' ')))};
const extensions = ${literal(extensions)};
const mark = path.join(os.tmpdir(), \`\${path.basename(process.argv[1])}-\${event.session_id}.edited\`);

if (event.hook_event_name === 'PostToolUse') {
  const file = event.tool_input.file_path ?? event.tool_input.notebook_path ?? '';
  if (extensions.includes(path.extname(file).toLowerCase())) fs.writeFileSync(mark, '');
} else if (fs.existsSync(mark) && !event.stop_hook_active) {
  fs.rmSync(mark);
  for (const [program, ...args] of checks) {
    // Windows starts npm and its like only through a shell.
    const options = { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28, shell: process.platform === 'win32', windowsHide: true };
    const { status, stdout, stderr, error } = spawnSync(program, args, options);
    if (status === 0) continue;
    console.error(\`\${[program, ...args].join(' ')} failed:\\n\${error?.message ?? (stdout + stderr).slice(-4000)}\`);
    // Exit code 2 hands the output to Claude. A check that cannot start is for the user to see.
    process.exitCode = error ? 1 : 2;
    break;
  }
}
`;
  const edits = { event: 'PostToolUse', matcher: 'Edit|MultiEdit|Write|NotebookEdit' };
  return { source, events: [edits, { event: 'Stop', timeout: CHECKS_TIMEOUT_S }] };
}

/** Says nothing once the note is deleted or no longer active. */
export function reminderScript(text: string, note: string, root: string | undefined): HookScript {
  const source = `${opening('Repeats a lesson with every prompt, because once a session was not enough.', "import fs from 'node:fs';", root)}
const note = ${literal(note)};
const additionalContext = ${literal(text)};

if (fs.existsSync(note) && !/^status: *["']?(retired|superseded|rejected|review)/im.test(fs.readFileSync(note, 'utf8'))) {
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext } }));
}
`;
  return { source, events: [{ event: 'UserPromptSubmit' }] };
}
