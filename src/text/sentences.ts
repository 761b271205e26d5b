/** Inline code comes first, so that a full stop inside a command is passed over. So is one after a step's number. */
const CODE_OR_END =
  /(`+)[^`]{1,2000}\1|(?<end>(?<=[\p{L}\p{N})`"'”\]][.!?]["')”]?)(?<!(?:^|\s)(?:\d{1,2}|e\.g|i\.e|vs)\.) +(?=[\p{Lu}\p{Lo}`]|\d{1,2}\. )|(?<=[가-힣][.!?]) +|(?<=[。！？]))/gu;

/** The sentences of one line, each with the space after it. Where it is in doubt, it does not split. */
export function sentencesOf(line: string): string[] {
  const ends = [...line.matchAll(CODE_OR_END)].flatMap(({ 0: match, index, groups }) =>
    groups?.end === undefined ? [] : index + match.length,
  );
  return [0, ...ends].flatMap((start, at) => line.slice(start, ends[at]) || []);
}

/** The first pieces that together have at most `limit` characters. */
export function leadingWithin(pieces: string[], limit: number): string[] {
  let room = limit;
  const over = pieces.findIndex((piece) => (room -= piece.length) < 0);
  return over < 0 ? pieces : pieces.slice(0, over);
}
