// The session's MCP server: the tools that the model sees, and the frequent hooks, which it answers without a new process.
import './server/v8-flags';
import { McpServer, type CallToolResult, type ListToolsResult } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod/mini';
import { version } from '../manifest.json';
import { agentNamed } from '../src/machine/agents';
import { withRunnableCommands } from '../src/setup/runnable';
import { messageOf } from '../src/text/errors';
import { fieldsOf } from '../src/text/fields';
import { ServedSession } from './server/session';
import { CORRECTION_TOOLS } from './server/tools/corrections';
import { LOOKUP_TOOLS } from './server/tools/lookup';
import { SESSION_TOOLS } from './server/tools/sessions';
import { wholeLines } from './server/whole-lines';

const INSTRUCTIONS =
  'Casebook holds lessons from earlier sessions. Relevant ones arrive by themselves. Search it when a problem feels familiar, or when the user refers to earlier work. When the user gives a standing rule or corrects a lesson, call `remember` or `retire`.';

const TOOLS = { ...LOOKUP_TOOLS, ...SESSION_TOOLS, ...CORRECTION_TOOLS };

const session = new ServedSession(process.env, agentNamed(process.argv[2]));

const listTools = (): ListToolsResult => ({
  tools: Object.entries(TOOLS).map(([name, { description, input, readOnly }]) => ({
    name,
    description,
    inputSchema: z.toJSONSchema(input, { io: 'input' }) as { type: 'object' },
    annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
  })),
});

const reply = (text: string, isError = false): CallToolResult => ({ content: [{ type: 'text', text }], isError });

async function callTool(name: string, input: Record<string, unknown>): Promise<CallToolResult> {
  const tool = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined;
  if (!tool) return reply(`There is no tool called ${name}.`, true);
  try {
    return reply((await tool.run(session, input)).trim());
  } catch (error) {
    // Claude may pass it on to the user.
    return reply(withRunnableCommands(messageOf(error), session.env, __dirname), true);
  }
}

/** The tool `hook` is not listed, so the model never sees it. The SDK's checks would take longer than most answers. */
function answerHooksFirst(transport: StdioServerTransport): void {
  const toSdk = transport.onmessage;
  transport.onmessage = (message) => {
    const isCall = 'id' in message && 'method' in message && message.method === 'tools/call';
    if (!isCall || message.params?.name !== 'hook') return toSdk?.(message);
    void session
      .answer(fieldsOf(message.params.arguments))
      .then((output) =>
        transport.send({ jsonrpc: '2.0', id: message.id, result: reply(JSON.stringify(output ?? {})) }),
      );
  };
}

// The low-level server, because each tool checks its own input.
const { server } = new McpServer(
  { name: 'casebook', version },
  { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
);
server.setRequestHandler('tools/list', listTools);
server.setRequestHandler('tools/call', ({ params }) => {
  session.follow(params._meta);
  return callTool(params.name, params.arguments ?? {});
});

process.on('exit', () => session.close());
session.start();
// By default the SDK ends the server at a message of 10 MB, and the session would have no recall from then on.
const transport = new StdioServerTransport(process.stdin.pipe(wholeLines()), process.stdout, {
  maxBufferSize: Infinity,
});
void server.connect(transport).then(() => answerHooksFirst(transport));
