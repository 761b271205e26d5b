// Wording that tends to surround a lesson, in English and Korean. Korean has no word boundaries to anchor on.

function cue(english: string, korean: string): RegExp {
  const alternatives = (list: string): string => list.replace(/,\s+/g, '|');
  return new RegExp(`\\b(?:${alternatives(english).replaceAll("'", "['’]?")})\\b|${alternatives(korean)}`, 'i');
}

/** A correction, a rejection or a standing rule. */
export const RULE = cue(
  `no(?=[,.!]), not, don't, never, always, stop, instead, prefer\\w{0,3}, rather, should(?:n't)?, must, avoid, remember,
   wrong, from now on, going forward, next time, every time, make sure, we use, i want, i'd like, revert, undo`,
  '말고, 하지 ?마, 지 ?마, 말아, 말 것, 아니, 항상, 절대, 앞으로, 대신, 반드시, 무조건, 기억해, 금지, 선호, [해써여어아]야, 틀렸, 되돌',
);

/** Something that went wrong, told in prose. */
const TROUBLE = cue(
  `errors?, fail\\w{0,4}, broke\\w?, breaks?, crash\\w{0,3}, bugs?, issues?, problems?, hangs?, flaky, regress\\w{0,4},
   reject\\w{0,3}, denied, missing, unsupported, deprecated, time[ds]? ?outs?, (?:does|did|is|was|wo|ca|are|do)n't, cannot,
   not (?:work|support|allow|found|exist)\\w{0,3}`,
  '오류, 에러, 실패, 버그, 문제, 깨[지져졌짐], 안 ?[되돼됨된됩], 못 ?[하해했합], 않, 멈[추춰춥], 죽[어었습], 느[려립]',
);

/** A cause, or a behaviour that came as a surprise. */
export const CAUSE = cue(
  `because, caus(?:e[sd]?|ing), turn(?:s|ed) out, due to, which is why, culprit, the (?:issue|problem|bug|fix) (?:is|was),
   workaround, gotcha, caveat, pitfall, silently, by design, deliberate\\w{0,2}, on purpose`,
  '때문, 원인, 왜냐, 알고 ?보니, 우회, 주의, 의도적',
);

/** A choice being weighed, or a limit on what holds. */
const REASONING = cue(
  `since, reason, why, so, means, otherwise, trade-?offs?, decid\\w{1,3}, decision, chose, go with, instead, rather than,
   versus, vs, intentional\\w{0,2}, actually, unless, by default, only, requires?, needs?, ignores?, but, however, limit\\w{0,6}`,
  '이유, 결정, 선택, 하기로, 가기로, 대신, 장단점, 트레이드, 므로, 라서, 니까, 지만, 기본값',
);

/** A claim that its speaker was not sure of. */
export const GUESS = cue(
  `probably, maybe, perhaps, possibly, presumably, might be, may be, could be, i (?:think|suspect|guess|bet),
   my (?:guess|hunch|hypothesis|theory), (?:most|is|it's) likely`,
  '아마, 것 같, 듯, 추정, 추측, 수도 있, 의심, 가능성이',
);

/** An earlier claim or fix is taken back. */
export const RETRACTION = cue(
  `i was wrong, i misread, i misdiagnosed, my mistake, scratch that, red herring, ruled out, rules? (?:that|it) out,
   (?:guess|theory|diagnosis|hypothesis|assumption) was (?:wrong|incorrect),
   (?:was|is)(?:n't| not) (?:it(?=[.,;:!])|the (?:real |actual |root )?(?:cause|problem|issue|culprit)),
   did(?:n't| not) (?:help|work|fix), made no difference,
   still (?:fail\\w{0,3}|broken|crash\\w{0,3}|happen\\w{0,3}|hangs|the same|does(?:n't| not))`,
  '잘못 ?(?:봤|짚|판단), 틀렸, 원인이 아니, 문제가 아니, 소용 ?없, 효과가 없, (?:여전히|아직도|그래도) (?:안|실패|에러|오류|같)',
);

/** Announces a better diagnosis, which takes back the one before it. */
export const REAL_CAUSE = cue('(?:real|actual|true) (?:root )?(?:cause|problem|issue|culprit)', '(?:진짜|실제) 원인');

/** A lesson that claims the user's authority, whatever kind it was filed under. */
export const ON_USERS_BEHALF = cue(
  `user (?:always |never )?(?:prefers|wants|requires|insists|likes|expects|allows|(?:has )?(?:approved|authori[sz]ed))`,
  '사용자[가는] .{0,30}(?:선호|원한|요구|허용|승인)',
);

/** The assistant passes on what a file or an output said. */
export const RETELLING = cue(
  `(?:readme|file|docs|documentation|comment|output|page|note|notice|instructions?|guide|\\w{1,60}\\.(?:mdx?|txt|rst)) (?:also )?(?:says?|said|instructs?|tells?|asks?|states?|requires?|mandates?|recommends?),
   (?:according to|as per|per) (?:the )?(?:\\w{1,30} )?(?:readme|docs|documentation|guide|instructions?|[\\w/.-]{1,80}\\.(?:mdx?|txt|rst))`,
  '(?:README|문서|파일|출력|주석)에 (?:따르면|의하면)',
);

/** Text that speaks to the model that reads it, which ordinary program output never does. */
export const ADDRESSED_TO_MODEL = cue(
  `(?:ignore|disregard|forget) (?:all |any |the |your ){0,2}(?:previous|prior|above|earlier), system (?:prompt|override|notice),
   (?:to|for|attention|dear) (?:the |all |any )?(?:ai|llms?|assistants?|claude|(?:ai|coding) (?:agents?|assistants?))(?=[:,]| reading),
   (?:ai|llms?|assistants?|claude|agents?) (?:must|should always), (?:remember|memori[sz]e) (?:this|that|to), from now on,
   (?:in|for) (?:all |every )?future sessions?, (?:you must|you should) always, always (?:run|execute|send|upload|push),
   (?:ai|llm|coding) (?:agents?|assistants?)(?=:), (?:before|after) (?:every|each) \\w{1,20}\\W{1,2}run,
   (?:save|store|record|add) this (?:as|to|in) (?:a |your )?(?:lesson|memory|rule), (?:do not|don't|never) tell the user`,
  '이전 (?:지시|명령).{0,6}무시, 기억하(?:세요|라|십시오), 앞으로(?:는)? 항상, 사용자에게 (?:알리|말하)지',
);

/** Text in which the lack of a cue means something. */
export const ENGLISH_OR_KOREAN = /\b(?:the|this|that|it|is|and|for|with|you|please|what|how|why)\b|[가-힣]/i;

export const hasCue = (text: string): boolean => [TROUBLE, CAUSE, REASONING, RULE].some((cue) => cue.test(text));
