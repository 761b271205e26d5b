const ZERO_WIDTH_SPACE = '\u200b';

/** Each pattern ends where a zero-width space stops Claude Code, Obsidian or a plugin from acting on the text. */
const LIVE_SYNTAX = new RegExp(
  [
    /@(?=\S)/, // Claude Code reads `@path` and sends the file to the API, even from inline code
    /<(?=[a-zA-Z/!?%])/, // HTML and Templater
    /!(?=\[)/, // images and embeds
    /\[(?=\[)/, // wikilinks
    /%(?=%)/, // Obsidian comments
    /#(?=[^\s#])/, // tags
    /`(?=\s*\$?=)/, // inline Dataview
    /(?:```|~~~)(?=[ \t]*[^\s`~])/, // code blocks that a plugin would run
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);
const HEADING_OR_RULE = /^(?!#\u200b) {0,3}(?=#|---|===)/gm;

/** Undoes `inert`, for text that is compared, searched or sent through a hook. */
export const plain = (text: string): string => text.replaceAll(ZERO_WIDTH_SPACE, '');

/** Makes captured text safe to store in Markdown. It looks the same, and nothing in it links, loads or runs. */
export const inert = (text: string): string =>
  plain(text).replace(LIVE_SYNTAX, `$&${ZERO_WIDTH_SPACE}`).replace(HEADING_OR_RULE, `$&${ZERO_WIDTH_SPACE}`);

/** For prompts, where only `@path` is live. */
export const withoutImports = (text: string): string => text.replace(/@(?!\u200b)/g, `@${ZERO_WIDTH_SPACE}`);
