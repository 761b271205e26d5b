import * as z from 'zod/mini';
import type { ChildResult } from '../machine/child';
import { parseJson } from '../machine/files';
import type { Answer, Usage } from './backend';
import { kindOfStatus, ModelError, type FailureKind } from './failure';

const text = z.nullish(z.string());
const amount = z.nullish(z.number());

/** What `claude -p --output-format json` prints. An API error has `subtype: "success"` too. */
const PRINT_RESULT = z.object({
  is_error: z.nullish(z.boolean()),
  subtype: text,
  stop_reason: text,
  result: text,
  errors: z.nullish(z.array(z.string())),
  api_error: text,
  api_error_status: amount,
  structured_output: z.optional(z.unknown()),
  total_cost_usd: amount,
  usage: z.nullish(
    z.object({
      input_tokens: amount,
      output_tokens: amount,
      cache_creation_input_tokens: amount,
      cache_read_input_tokens: amount,
    }),
  ),
});
type PrintResult = z.infer<typeof PRINT_RESULT>;

const API_ERRORS = new Map<unknown, FailureKind>([
  ['usage_limit_reached', 'usage-limit'],
  ['no_credential', 'not-signed-in'],
  ['max_output_tokens', 'cut-off'],
]);

/** For clients that give no `api_error`. A plain 429 says "not your usage limit". */
const USAGE_LIMIT = /(hit|reached) your .{0,30}limit|usage limit reached|limit reached.{0,10}resets/i;
const SIGNED_OUT = /not logged in|run \/login|token has (expired|been revoked)/i;

function usageOf({ usage, total_cost_usd: cost }: PrintResult): Usage {
  const cached = (usage?.cache_creation_input_tokens ?? 0) + (usage?.cache_read_input_tokens ?? 0);
  const inputTokens = (usage?.input_tokens ?? 0) + cached;
  return { inputTokens, outputTokens: usage?.output_tokens ?? 0, cost: cost ?? undefined };
}

function kindOf(result: PrintResult, said: string, byKey: boolean): FailureKind {
  const named = API_ERRORS.get(result.api_error);
  if (named) return named;
  if (result.stop_reason === 'refusal') return 'refusal';
  if (result.stop_reason === 'max_tokens') return 'cut-off';
  if (!result.is_error || result.subtype?.startsWith('error_max_')) return 'bad-reply';
  if (USAGE_LIMIT.test(said)) return 'usage-limit';
  if (result.api_error_status) {
    const kind = kindOfStatus(result.api_error_status, said);
    return kind === 'bad-key' && !byKey ? 'not-signed-in' : kind;
  }
  if (SIGNED_OUT.test(said)) return 'not-signed-in';
  if (/timed out/i.test(said)) return 'timeout';
  return /connect|network|certificate/i.test(said) ? 'unreachable' : kindOfStatus(500, said);
}

export function readPrintResult({ code, stdout, stderr }: Omit<ChildResult, 'bytes'>, byKey: boolean): Answer {
  // A wrapper script may print a line of its own first.
  const result = PRINT_RESULT.safeParse(parseJson(stdout.slice(Math.max(0, stdout.search(/^\{/m))))).data;
  if (!result) {
    const said = stderr.trim() || stdout.trim();
    if (USAGE_LIMIT.test(said)) return { failure: new ModelError('usage-limit', said) };
    return { failure: code === 0 ? new ModelError('bad-reply') : new ModelError('no-client', said || `exit ${code}`) };
  }
  const usage = usageOf(result);
  const said = result.result ?? result.errors?.join(' ') ?? '';
  const reply = result.is_error ? undefined : (result.structured_output ?? parseJson(said));
  if (reply) return { reply, usage };
  // The model's own prose is derived from the source, and has no place in a status line or a synced record.
  return { failure: new ModelError(kindOf(result, said, byKey), result.is_error ? said : ''), usage };
}
