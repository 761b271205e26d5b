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

export const isStopWord = (word: string): boolean => STOP_WORDS.includes(` ${word} `);
