const LIVE_IMPORT = /(?<![\p{L}\p{N}])@[^\s\u200b]/u;
/** A fenced block, which may lack its end, or else a paragraph. */
const BLOCK =
  /^(`{3,}(?=[^`\n]*$)|~{3,})[^]*?(?:(\n {0,3}\1[`~]*[ \t]*)$|(?![^]))|^.*\S.*(?:\r?\n(?!```|~~~).*\S.*)*/gm;

/** Claude Code would read and send the file that an `@path` names. In a fenced block it does not, and no byte changes. */
export const fenceImports = (text: string): string =>
  text.replace(BLOCK, (block, fence: string | undefined, end: string | undefined) => {
    // A block that is never closed would swallow the list of lessons below it.
    if (fence) return end ? block : `${block}\n${fence}`;
    if (!LIVE_IMPORT.test(block)) return block;
    const longest = (block.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
    const mark = '`'.repeat(longest + 1);
    return `${mark}\n${block}\n${mark}`;
  });
