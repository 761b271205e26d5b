import { parseJson } from '../machine/files';
import type { Answer, Usage } from './backend';
import type { ChildResult } from './child';
import { kindOfStatus, ModelError, type FailureKind } from './failure';

/** What `claude -p --output-format json` prints. An API error has `subtype: "success"` too. */
interface PrintResult {
  is_error?: boolean;
  subtype?: string;
  stop_reason?: string;
  result?: string;
  errors?: string[];
  api_error?: string;
  api_error_status?: number | null;
  structured_output?: unknown;
  total_cost_usd?: number;
  usage?: Partial<Record<`${'input' | 'output' | 'cache_creation_input' | 'cache_read_input'}_tokens`, number>>;
}

const API_ERRORS: Record<string, FailureKind> = {
  usage_limit_reached: 'usage-limit',
  no_credential: 'not-signed-in',
  max_output_tokens: 'cut-off',
};

/** For clients that give no `api_error`. A plain 429 says "not your usage limit". */
const USAGE_LIMIT = /(hit|reached) your .{0,30}limit|usage limit reached|limit reached.{0,10}resets/i;
const SIGNED_OUT = /not logged in|run \/login|token has (expired|been revoked)/i;

function usageOf({ usage = {}, total_cost_usd: cost }: PrintResult): Usage {
  const cached = (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  return { inputTokens: (usage.input_tokens ?? 0) + cached, outputTokens: usage.output_tokens ?? 0, cost };
}

function kindOf(result: PrintResult, text: string, byKey: boolean): FailureKind {
  const named = API_ERRORS[result.api_error ?? ''];
  if (named) return named;
  if (USAGE_LIMIT.test(text)) return 'usage-limit';
  if (result.stop_reason === 'refusal') return 'refusal';
  if (result.stop_reason === 'max_tokens') return 'cut-off';
  if (!result.is_error || result.subtype?.startsWith('error_max_')) return 'bad-reply';
  if (result.api_error_status) {
    const kind = kindOfStatus(result.api_error_status, text);
    return kind === 'bad-key' && !byKey ? 'not-signed-in' : kind;
  }
  if (SIGNED_OUT.test(text)) return 'not-signed-in';
  if (/timed out/i.test(text)) return 'timeout';
  return /connect|network|certificate/i.test(text) ? 'unreachable' : kindOfStatus(500, text);
}

export function readPrintResult({ code, stdout, stderr }: ChildResult, byKey: boolean): Answer {
  // A wrapper script may print a line of its own first.
  const result = parseJson<PrintResult | null>(stdout.slice(Math.max(0, stdout.search(/^\{/m))));
  if (!result || typeof result !== 'object') {
    const text = stderr.trim() || stdout.trim();
    if (USAGE_LIMIT.test(text)) return { failure: new ModelError('usage-limit', text) };
    return { failure: code === 0 ? new ModelError('bad-reply') : new ModelError('no-client', text || `exit ${code}`) };
  }
  const usage = usageOf(result);
  if (!result.is_error && result.structured_output) return { reply: result.structured_output, usage };
  const text = result.result ?? result.errors?.join(' ') ?? '';
  const kind = kindOf(result, text, byKey);
  // The model's own prose is derived from the source, and has no place in a status line or a synced record.
  return { failure: new ModelError(kind, result.is_error || kind === 'usage-limit' ? text : ''), usage };
}
