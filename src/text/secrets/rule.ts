// Every repeat in a rule is bounded, which keeps the time linear and the stack shallow on a line of any length.

/** Where a value was found. */
export interface Surroundings {
  /** What the rule matched before the value. */
  lead: string;
  quoted: boolean;
  /** A few words on either side of the value. */
  before: string;
  after: string;
}

export type ValueCheck = (value: string, surroundings: Surroundings) => boolean;

export interface Rule {
  /** Its first group is the lead, which is kept, and its second is the secret, perhaps in quotes. */
  pattern: RegExp;
  accepts: ValueCheck;
}

export interface RuleGroup {
  /** Something that every match holds. It is far cheaper to compile and to look for, and most text lacks it. */
  hint: RegExp;
  /** Every match begins with one of `longWordsOf`, so the rest of a text need not be searched unless one is there. */
  inLongWord?: boolean;
  rules: Rule[];
}

export const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(`(?:${patterns.map(({ source }) => source).join('|')})`);

export const inOrder = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join(''));

export const rule = (lead: RegExp, value: RegExp, flags = '', accepts: ValueCheck = () => true): Rule => ({
  pattern: new RegExp(`(${lead.source})(${value.source})`, `g${flags}`),
  accepts,
});
