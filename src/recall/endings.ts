/** The forms of 하다, 되다 and 시키다 that turn a noun into a verb, with whatever follows them. */
const KOREAN_VERB = /^(.{2,}?)(?:[하한할함합해했되된될됨됩돼됐]|시[키켜킨킬켰]|[이인입](?=[데다니라에야지가]))/;
const KOREAN_PARTICLE =
  /(?:들?(?:에서|에게|한테|으로|부터|까지|처럼|보다|마다|이랑|에|로|와|과)(?:[는도만의서]|부터)?|들?[은는이가을를의도만랑]|들)$/;
const KOREAN_ENDING =
  /(?:[는은]데|[으]?[면며니]|거나|지만|도록|[어아]?(?:줘요?|주세요|서|야|요)|[는습]?니?다|[고게기지])$/;

/** What is left of a word of one syllable after these is a word; other particles are often a noun's last syllable. */
const SURE_PARTICLE = /^.[을를은는에]$/;

export function koreanStem(word: string): string {
  const noun = KOREAN_VERB.exec(word)?.[1];
  if (noun) return noun;
  if (SURE_PARTICLE.test(word)) return word.charAt(0);
  // The first two syllables are kept: 경로 is "path", not 경 with the particle 로.
  const tail = word.slice(2);
  const bare = tail.replace(KOREAN_PARTICLE, '');
  return word.slice(0, 2) + (bare === tail ? tail.replace(KOREAN_ENDING, '') : bare);
}

/** Written without accents, so й is и. */
const RUSSIAN_ENDING =
  /(?<=[а-я]{3})(?:[аяеиу]?ть(?:ся)?|[аяеи]?[еиую]т(?:ся)?|и?[ая]м[иь]?|[ыи]ми|[ое](?:го|му|[вми])|и?[аяыи]х|[аяуюоеыи]{1,2}|ь)$/;

export const russianStem = (word: string): string => word.replace(RUSSIAN_ENDING, '');
