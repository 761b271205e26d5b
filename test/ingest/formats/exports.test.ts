import { describe, expect, test } from 'vitest';
import { chatGpt, SECRET, sourcesOf, spoken, turnsOf } from '../samples';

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
