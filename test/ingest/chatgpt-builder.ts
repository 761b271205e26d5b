/** One conversation of ChatGPT's export. Texts alternate between the user and the assistant. */
export function chatGpt(id, texts, extra = {}) {
  const nodes = texts.map((text, at) => [
    `m${at}`,
    {
      parent: at === 0 ? 'root' : `m${at - 1}`,
      message: { author: { role: at % 2 ? 'assistant' : 'user' }, recipient: 'all', content: { parts: [text] } },
    },
  ]);
  const mapping = { root: { parent: null, message: null }, ...Object.fromEntries(nodes), ...extra };
  return { id, title: `Chat ${id}`, create_time: 1_700_000_000, current_node: `m${texts.length - 1}`, mapping };
}
