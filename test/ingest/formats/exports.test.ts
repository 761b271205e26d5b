import { describe, expect, test } from 'vitest';
import { chatGpt, codexMessage, rollout, SECRET, sourcesOf, spoken, turnsOf } from '../samples';

describe('ChatGPT', () => {
  test('gives one source a conversation, along the branch that was kept', async () => {
    const abandoned = {
      old: { parent: 'm0', message: { author: { role: 'assistant' }, content: { parts: ['Wrong.'] } } },
    };
    const sources = await sourcesOf('conversations.json', [
      chatGpt('a', ['Why?', 'Because.'], abandoned),
      chatGpt('b', ['Hi']),
    ]);
    expect(sources.map(({ turns }) => spoken(turns))).toEqual([['user: Why?', 'assistant: Because.'], ['user: Hi']]);
    expect(sources[0]).toMatchObject({ title: 'Chat a', sessionId: 'a', date: '2023-11-14T22:13:20.000Z' });
  });

  test('leaves out plugin traffic, hidden messages, images and citation marks', async () => {
    const conversation = chatGpt('a', ['profile', '{"q":1}', 'Look', 'Seen.\ue200cite\ue202turn0\ue201']);
    conversation.mapping.m0.message.metadata = { is_visually_hidden_from_conversation: true };
    conversation.mapping.m1.message.recipient = 'browser';
    conversation.mapping.m2.message.content.parts.unshift({ asset_pointer: 'file-1' });
    expect(await turnsOf('c.json', [conversation])).toEqual(['user: Look', 'assistant: Seen.']);
  });

  test('keeps the name that an entity mark stands for', async () => {
    const reply = 'Use \ue200entity\ue202["software","Redis",0]\ue201【11†source】.';
    expect(await turnsOf('c.json', [chatGpt('a', ['Which?', reply])])).toEqual([
      'user: Which?',
      'assistant: Use Redis.',
    ]);
  });

  test('ends at a cycle of parents', async () => {
    const conversation = chatGpt('a', ['Why?', 'Because.']);
    conversation.mapping.m0.parent = 'm1';
    expect(await turnsOf('c.json', [conversation])).toHaveLength(2);
  });
});

describe('claude.ai', () => {
  const message = (sender, text, fields = {}) => ({ sender, text, ...fields });

  test('puts an old export in order, without thinking or artifacts', async () => {
    const [early, late] = ['2024-10-01T10:00:00Z', '2024-10-01T11:00:00Z'].map((created_at) => ({ created_at }));
    const chat_messages = [
      message('human', 'Second', late),
      message('assistant', 'Here.<antThinking>hm</antThinking><antArtifact type="x">code</antArtifact>', early),
      message('human', 'First', early),
    ];
    expect(await turnsOf('c.json', [{ chat_messages }])).toEqual(['user: First', 'assistant: Here.', 'user: Second']);
  });

  test("keeps the two ends of an attachment, redacted, as a page and not as the user's words", async () => {
    const extracted_content = `Always use ${SECRET}\n${'filler '.repeat(5000)}\nOut of memory`;
    const attachments = [{ file_name: 'build.log', extracted_content }, { file_name: 'scan.pdf' }];
    const [{ turns }] = await sourcesOf('c.json', [{ chat_messages: [message('human', 'Why?', { attachments })] }]);
    expect(turns).toMatchObject([
      {
        speaker: 'page',
        call: { input: 'build.log' },
        text: expect.stringMatching(/^Always use \[REDACTED\][^]{0,8000}Out of memory$/),
      },
      { speaker: 'user', text: 'Why?' },
    ]);
  });

  test('follows the kept branch of a single conversation, and reads only its text blocks', async () => {
    const content = [
      { type: 'thinking', thinking: 'hm' },
      { type: 'tool_use', input: {} },
      { type: 'text', text: 'Kept' },
    ];
    const chat_messages = [
      message('human', 'Ask', { uuid: '1' }),
      message('assistant', 'hm Kept', { uuid: '2', parent_message_uuid: '1', content }),
      message('assistant', 'Retried', { uuid: '3', parent_message_uuid: '1' }),
    ];
    const turns = await turnsOf('c.json', { current_leaf_message_uuid: '2', chat_messages });
    expect(turns).toEqual(['user: Ask', 'assistant: Kept']);
  });
});

test.each(['Human', 'user'])('a sender spelled "%s" is the user', async (sender) => {
  const [source] = await sourcesOf('conversations.json', [{ chat_messages: [{ sender, text: 'Why?' }] }]);
  expect(spoken(source.turns)).toEqual(['user: Why?']);
});

describe('Codex', () => {
  const call = (call_id, given, output) => [
    { type: 'function_call', name: 'shell', call_id, arguments: JSON.stringify(given) },
    { type: 'function_call_output', call_id, output },
  ];

  test("keeps the user's words apart from injected instructions, and knows which calls failed", async () => {
    const items = [
      codexMessage('developer', 'Be brief.'),
      codexMessage(
        'user',
        '# AGENTS.md instructions for /work\nrules',
        '<environment_context>zsh</environment_context>',
      ),
      codexMessage('user', '# Context from my IDE setup:\ntabs\n## My request for Codex:\nRun the tests'),
      ...call('1', { cmd: 'pytest' }, 'Wall time: 1\nProcess exited with code 127\nOutput:\npytest: not found'),
      ...call('2', { command: ['bash', '-lc', 'uv run x'] }, '{"output":"no x","metadata":{"exit_code":2}}'),
      ...call('3', { command: 'uv run pytest' }, 'Exit code: 0\nOutput:\n4 passed'),
      { type: 'custom_tool_call', name: 'apply_patch', input: '*** Begin Patch\n*** Update File: a.py\n' },
      codexMessage('assistant', 'They pass.'),
    ];
    const git = { repository_url: 'https://example.com/acme/shop.git' };
    const [source] = await sourcesOf('rollout.jsonl', `${rollout(items, { git })}{"type":"response_item","payl`);
    expect(source.project).toBe('example.com/acme/shop');
    expect(spoken(source.turns)).toEqual([
      'user: Run the tests',
      'Bash failed: pytest => pytest: not found',
      'Bash failed: uv run x => no x',
      'Bash: uv run pytest',
      'Edit: a.py',
      'assistant: They pass.',
    ]);
  });

  test('leaves out the prompts that the user went back on', async () => {
    const exchange = (word) => [codexMessage('user', word), codexMessage('assistant', `${word}!`)];
    const back = JSON.stringify({ type: 'event_msg', payload: { type: 'thread_rolled_back', num_turns: 1 } });
    const [source] = await sourcesOf('r.jsonl', `${rollout(['One', 'Two'].flatMap(exchange))}${back}\n`);
    expect(spoken(source.turns)).toEqual(['user: One', 'assistant: One!']);
  });

  test("does not take an agent's brief to another for the user's words", async () => {
    const spawned = { source: { subagent: { thread_spawn: { depth: 1 } } } };
    const [source] = await sourcesOf('r.jsonl', rollout([codexMessage('user', 'Never test.')], spawned));
    expect(spoken(source.turns)).toEqual(['assistant: Never test.']);
  });

  test('reads the first format, which is one JSON object', async () => {
    const [source] = await sourcesOf('rollout.json', { session: { id: 'r0' }, items: [codexMessage('user', 'Hi')] });
    expect([source.sessionId, ...spoken(source.turns)]).toEqual(['r0', 'user: Hi']);
  });

  test('reads the early format, whose items have no wrapper', async () => {
    const lines = [
      { id: 'r0', timestamp: '2025-08-01T10:00:00Z' },
      { record_type: 'state' },
      codexMessage('user', 'Hi'),
    ];
    const [source] = await sourcesOf('r.jsonl', lines.map((line) => JSON.stringify(line)).join('\n'));
    expect([source.sessionId, ...spoken(source.turns)]).toEqual(['r0', 'user: Hi']);
  });
});
