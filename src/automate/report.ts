import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { inert } from '../text/inert';
import { clip, counted, oneLine } from '../text/shorten';
import { FORMAT } from '../vault/folder';
import { formatMarkdown } from '../vault/frontmatter';
import { linkTo } from '../vault/links';
import type { EpisodeLog } from './episodes';
import type { Count, Statistics } from './statistics';
import { RECOMMENDED_FROM, type Occurrence, type Suggestion } from './suggestion';

export interface Report extends Omit<EpisodeLog, 'episodes'> {
  mode: 'deep' | 'prompt-only';
  /** The report's note, in Casebook's folder. */
  path: string;
  prompts: number;
  sessions: number;
  /** Best first. */
  suggestions: Suggestion[];
  statistics: Statistics;
}

const CELL_CHARACTERS = 140;

function describeMode({ mode, prompts, sessions, unreadable }: Report): string {
  const seen = `${counted(prompts, 'prompt')} in ${counted(sessions, 'session')}`;
  const missed =
    unreadable.length > 0
      ? ` ${counted(unreadable.length, 'transcript')} could not be opened, such as ${unreadable[0]}.`
      : '';
  return mode === 'deep'
    ? `Deep mode: ${seen}, from the history and the prompt log.${missed}`
    : `Prompt-only mode: ${seen}, from the prompt log alone.${missed}`;
}

const NOTHING = `Nothing has reached ${RECOMMENDED_FROM} points that you do not have already or have dismissed.`;

const origin = ({ project }: Suggestion): string => project?.key ?? 'every project';

/** The list for a terminal or a message. */
export function formatList(report: Report, limit = Infinity): string {
  const entries = report.suggestions.slice(0, limit).map((suggestion, at) => {
    const { name, type, score, title, points } = suggestion;
    const heading = `${at + 1}. ${name} (${type}, ${score} points, ${origin(suggestion)})`;
    return [heading, title, ...points.map((point) => `+${point.points} ${point.reason}`)].join('\n   ');
  });
  // A prompt or an error may hold escape codes, which a terminal would obey.
  return [describeMode(report), ...(entries.length > 0 ? entries : [NOTHING])]
    .join('\n\n')
    .replace(/[^\P{Cc}\n]/gu, '');
}

const cell = (text: string): string => inert(clip(oneLine(text), CELL_CHARACTERS)).replace(/[\\|[\]`*]/g, '\\$&');

const table = (header: string[], rows: (string | number)[][]): string =>
  [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

const linkToEvidence = ({ source }: Occurrence): string =>
  path.isAbsolute(source) ? `[transcript](<${pathToFileURL(source).href}>)` : linkTo(source);

function section(suggestion: Suggestion): string[] {
  const { name, title, points, evidence } = suggestion;
  return [
    `### ${name}`,
    cell(title),
    points.map((point) => `- +${point.points} ${point.bonus ? '(bonus) ' : ''}${cell(point.reason)}`).join('\n'),
    'Seen:',
    evidence.map((one) => `- ${cell(one.at.slice(0, 10))}, ${linkToEvidence(one)}: ${cell(one.text)}`).join('\n'),
  ];
}

function overview(suggestions: Suggestion[]): string {
  const rows = suggestions.map((suggestion) => {
    const { name, type, score, sessions, points } = suggestion;
    const bonus = points.reduce((sum, point) => sum + (point.bonus ? point.points : 0), 0);
    return [`[[#${name}]]`, type, sessions, score - bonus, bonus, score, cell(origin(suggestion))];
  });
  return table(['Name', 'Type', 'Sessions', 'Base', 'Bonus', 'Score', 'For'], rows);
}

function counts(heading: string, column: string, rows: Count[]): string[] {
  const cells = rows.map(({ label, times, sessions }) => [cell(label), times, sessions]);
  return rows.length > 0 ? [`## ${heading}`, table([column, 'Times', 'Sessions'], cells)] : [];
}

export function formatReport(report: Report): string {
  const { suggestions, statistics } = report;
  const blocks = [
    '# Suggestions',
    `${describeMode(report)} Each analysis writes this note anew.`,
    suggestions.length > 0 ? overview(suggestions) : NOTHING,
    ...suggestions.flatMap(section),
    ...counts('Tools', 'Tool', statistics.tools),
    ...counts('Recurring errors', 'Error', statistics.errors),
    ...counts('Recurring tool sequences', 'Sequence', statistics.toolSequences),
    ...counts('Recurring command sequences', 'Sequence', statistics.commandSequences),
  ];
  return formatMarkdown({ properties: { mode: report.mode, casebook: FORMAT }, body: `${blocks.join('\n\n')}\n` });
}
