// Hook events, as arguments for a sandbox's or a server's `hook`.
export const prompt = (text) => ['UserPromptSubmit', { prompt: text }];
export const beforeBash = (command, tool_name = 'Bash') => ['PreToolUse', { tool_name, tool_input: { command } }];
export const afterTool = (tool_name, tool_input, tool_response) => [
  'PostToolBatch',
  { tool_calls: [{ tool_name, tool_input, tool_response }] },
];
export const afterBash = (command, output) => afterTool('Bash', { command }, output);
