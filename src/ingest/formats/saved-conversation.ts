// A conversation that a script or a person saved as Markdown: a label for each speaker, and `> [Tool] input` for a call.
import { showsFailure } from '../../capture/slice/failure';
import type { Turn } from '../../capture/turn';
import { sectionsOf, sectionText } from './markup';
import { callTurn } from './parsed-source';

const USER = 'user|human|you|me|사용자|유저|나';
const ASSISTANT = 'assistant|claude(?: code)?|chatgpt|ai|어시스턴트|클로드';
const ICON = String.raw`(?:[\p{Extended_Pictographic}\ufe0f\u200d]{1,8} ?)?`;
const TIME = String.raw`(?: ?[([][^)\]]{1,40}[)\]]|[ ·—–-]{1,3}\d[\d:. TZ-]{3,30})?`;
const NAME = String.raw`(?:\[[\d:. -]{4,20}\] )?${ICON}(?:${USER}|${ASSISTANT})(?: said)?${TIME}`;
/** `## User`, `**User:** text` or `User: text`, with an icon or a time beside the name. */
const LABEL = new RegExp(
  String.raw`^(#{1,4} (?:\*\*)?${NAME}:?(?:\*\*)?:?\s*$|${ICON}\*\*${NAME}(?::\*\*|\*\*${TIME}(?::|\s*$))|${NAME}:)(.*)`,
  'iu',
);
const USER_LABEL = new RegExp(String.raw`^\P{L}*(?:${USER})(?!\p{L})`, 'iu');
const CALL = /^> ?(?:\*\*)?\[([A-Z]\w{1,40})\](?:\*\*)?(?: (.*)|$)/;

/** A call's output is quoted or fenced below it. What follows that is the assistant speaking again. */
function callTurns([, tool = '', input = '']: RegExpExecArray, below: string[]): Turn[] {
  const lines = below.slice(Math.max(0, below.findIndex(Boolean)));
  const isFenced = lines[0]?.startsWith('```') ?? false;
  const last = lines.findIndex((line, index) => (isFenced ? index > 0 && line.startsWith('```') : line[0] !== '>'));
  const end = last < 0 ? lines.length : last + Number(isFenced);
  const output = lines
    .slice(0, end)
    .map((line) => (isFenced ? line : line.replace(/^> ?/, '')))
    .filter((line) => !line.startsWith('```'));
  const [command, text] = [input.trim().replace(/^`(.*)`$/, '$1'), output.join('\n')];
  const failed = /^(Exit code [1-9]|Error\b)/.test(text) || (tool === 'Bash' && showsFailure(command, text));
  return [callTurn(tool, command, text, failed), { speaker: 'assistant', text: sectionText(lines.slice(end)) }];
}

const spokenTurns = (speaker: 'user' | 'assistant', text: string): Turn[] =>
  sectionsOf(text, CALL).flatMap(({ opening, lines }) =>
    opening ? callTurns(opening, lines) : [{ speaker, text: sectionText(lines) }],
  );

/** Undefined unless both sides speak or the file `saysSo`: a document may well have one heading called "User". */
export function savedTurns(body: string, saysSo: boolean): Turn[] | undefined {
  const [leading, ...sections] = sectionsOf(body, LABEL);
  // A file keeps to one style of label, so `User: root` in a reply under `## Claude` is part of that reply.
  const styleOf = (line = ''): string =>
    line.startsWith('#') ? '#' : line.split(':', 1)[0]?.includes('**') ? '*' : '';
  const style = styleOf(sections[0]?.opening?.[1]);
  const messages: { speaker: 'user' | 'assistant'; parts: string[] }[] = [];
  for (const { opening: [line = '', label = '', said = ''] = [], lines } of sections) {
    if (styleOf(label) !== style) messages.at(-1)?.parts.push([line, ...lines].join('\n'));
    else
      messages.push({ speaker: USER_LABEL.test(label) ? 'user' : 'assistant', parts: [[said, ...lines].join('\n')] });
  }
  if (new Set(messages.map(({ speaker }) => speaker)).size < (saysSo ? 1 : 2)) return undefined;
  const remarks = sectionText((leading?.lines ?? []).filter((line) => !line.startsWith('# ')));
  return [
    { speaker: 'document', text: remarks },
    ...messages.flatMap(({ speaker, parts }) => spokenTurns(speaker, parts.join('\n'))),
  ];
}
