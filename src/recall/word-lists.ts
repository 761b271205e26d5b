// The lists are searched as strings, because building sets would cost a cold hook more than all of its look-ups.

const STOP_WORDS = `
 a about again all also am an and any anything are aren as at be because been being both but by can cannot could couldn
 d did didn do does doesn doing don each either else etc even ever every for from had has hasn have haven having he her
 here him his how i if in into is isn it its itself just let ll m may maybe me might much must my myself no nor not now
 of on one onto or other our ours per please re really s shall she should shouldn so some somehow something still such t
 than that the their them then there these they this those though to too us ve very via was wasn we were weren what when
 whenever where whether which while who whose why will with within won would wouldn yet you your yours
 가 같이 거 거기 건 걸 것 게 과 그 그거 그것 그냥 그래서 그런 그런데 그리고 근데 나 내 너무 는 다 대한 대해 더 도 되게 되는
 되어 된 된다 될 돼 돼요 들 등 때 또 또는 랑 로 를 만 말고 못 뭐 뭐야 및 수 아니 아직 안 않 않고 않는 않는다 않아 않음 않지 어떤
 어떻게 없 없는 없다 없어 에 에는 에도 에서 여기 와 왜 우리 위한 위해 으로 은 을 의 이 이거 이것 이런 이랑 있 있는 있다 있어 잘 저 제
 좀 주세요 줘 지금 처럼 하게 하고 하나 하는 하다 하면 하지 한 한다 할 함 합니다 해 해서 해야 해줘
 а бы был в во вы где да для до его если есть же за и из или к как когда ли мне мы на не нет но о от по почему при с так
 то у что это я
`.replaceAll('\n', ' ');

/** Stems of words that any conversation about any code is full of. A small vault cannot tell that from its own notes. */
const EVERYDAY_STEMS = `
 abl abov actual add after against ago ahead allow almost alon along alreadi alway anoth answer anymor anyon anyway
 appear appli approach around ask avail away back bad basic becom befor begin behind below best better between big bit
 bottom branch break bring broke broken build call came care case caus certain chang check choos clean clear close
 code come command comment commit complet consid continu correct creat current data day decid delet describ detail
 diff differ directori done doubl down dure earli easi end enough entir error everyth exact exampl exist exit expect
 explain fail failur far fast few file final find fine finish first fix folder follow forget format found full
 function get give go gone good got great guess half hand happen hard hello help hey hi hmm hold idea import includ
 info instead issu keep kind know last late later least leav left less like line lint list littl log long look lot
 made main make mani matter mean meant merg messag mind miss moment more most move name near need never new next nice
 nope noth number off ok okay old onc onli open option order out output over own part pass peopl perfect person place
 point possibl prefer pretti previous print probabl problem proceed project proper pull push put question quick quit
 rather read readi readm real reason redo remov renam repo rest result revert right run said same say second see seem
 send separ set sever ship short show side similar simpl simplifi sinc singl small someon sometim soon sorri sound
 specif start status stay step stop stuff suggest summar summari sure take talk tell test thank thing think third
 thought three through time today togeth told top tri turn two under understand undo until up updat use user usual
 valu version wait want warn way well went whole without wonder work write wrong yeah yep yes
 가능 가자 같 결과 경우 계속 고마워 고쳐 그대 그렇 나머 내용 네 다른 다시 다음 단계 돌려 되돌려 똑같 로그 마무리 마지막
 만들 먼저 멈춰 명령 모든 목록 문제 바꿔 방금 방법 번째 변경 보여 부분 빌드 사용 사항 삭제 생성 설명 설정 수정 시작 실행
 안녕 에러 오류 요약 응 이름 이제 이해 작업 잠깐 전부 정리 좋아 지정 진행 처리 첫 추가 취소 커밋 코드 테스트 특정 파일
 표시 푸시 필요 해봐 확인
`.replaceAll('\n', ' ');

export const isStopWord = (word: string): boolean => STOP_WORDS.includes(` ${word} `);

/** So is a single letter or a small number. */
export const isEveryday = (stem: string): boolean =>
  /^(?:[a-z]|\d{1,3})$/.test(stem) || EVERYDAY_STEMS.includes(` ${stem} `);

/** Leaving one of these out turns a sentence into its opposite. The `t` is that of "don't". */
export const isNegation = (stem: string): boolean =>
  /^(?:not?|never|nor|t|cannot|without|avoid|instead|안|못|않.*|없.*|말고|금지)$/.test(stem);
