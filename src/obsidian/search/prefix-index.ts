/** A list for each whole word would be so many objects that collecting garbage stalls the window. */
const HEAD_LETTERS = 4;

/** Finds numbered texts by the start of any of their words, in any letter case. */
export class PrefixIndex {
  /** By first letter and then by first few letters, the numbers of the texts that have such a word. */
  private readonly heads = new Map<string, Map<string, number[]>>();
  /** By number, a text's words, each after a space. */
  private readonly texts: string[] = [];

  add(number: number, words: string[]): void {
    this.texts[number] = ['', ...words].join(' ').toLowerCase();
    for (const word of words) {
      const head = word.toLowerCase().slice(0, HEAD_LETTERS);
      const alike = this.heads.get(head.charAt(0)) ?? new Map<string, number[]>();
      if (alike.size === 0) this.heads.set(head.charAt(0), alike);
      const numbers = alike.get(head);
      if (!numbers) alike.set(head, [number]);
      else if (numbers.at(-1) !== number) numbers.push(number);
    }
  }

  forget(number: number): void {
    this.texts[number] = '';
  }

  /** Returns a test of whether the text of a number has a word that starts like this. */
  startingWith(start: string): (number: number) => boolean {
    const spaced = ` ${start.toLowerCase()}`;
    const wanted = spaced.slice(1, 1 + HEAD_LETTERS);
    const candidates = new Uint8Array(this.texts.length);
    this.heads.get(wanted.charAt(0))?.forEach((numbers, head) => {
      if (head.startsWith(wanted)) for (const number of numbers) candidates[number] = 1;
    });
    return (number) => candidates[number] === 1 && this.texts[number]!.includes(spaced);
  }
}
