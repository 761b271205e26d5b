const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;

/** An editor puts its open tabs and selection before the request. */
export const withoutEditorContext = (prompt: string): string =>
  /^\s*# /.test(prompt) ? (prompt.split(REQUEST_HEADING).at(-1) ?? '') : prompt;
