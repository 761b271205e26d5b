import * as z from 'zod/mini';
import type { ChildResult } from '../machine/child';
import type { Config } from '../machine/config';
import { parseJson } from '../machine/files';
import type { Answer, BackendCall, Usage } from './backend';
import { kindOfStatus, ModelError, type FailureKind } from './failure';

const text = z.nullish(z.string());
const amount = z.nullish(z.number());

/** The last event that `claude -p` prints. An API error has `subtype: "success"` too. */
const PRINT_RESULT = z.object({
  is_error: z.nullish(z.boolean()),
  subtype: text,
  stop_reason: text,
  result: text,
  errors: z.nullish(z.array(z.string())),
  api_error: text,
  api_error_status: amount,
  structured_output: z.optional(z.unknown()),
  // `usage` leaves out the request that crossed a limit.
  modelUsage: z.nullish(
    z.record(
      z.string(),
      z.object({
        inputTokens: amount,
        outputTokens: amount,
        cacheReadInputTokens: amount,
        cacheCreationInputTokens: amount,
        cacheCreationEphemeral1hInputTokens: amount,
      }),
    ),
  ),
});
type PrintResult = z.infer<typeof PRINT_RESULT>;

const MODEL_MESSAGE = z.object({
  type: z.literal('assistant'),
  message: z.object({ content: z.array(z.object({ text, input: z.optional(z.unknown()) })) }),
});

const API_ERRORS = new Map<unknown, FailureKind>([
  ['usage_limit_reached', 'usage-limit'],
  ['no_credential', 'not-signed-in'],
  ['max_output_tokens', 'cut-off'],
]);

/** For clients that give no `api_error`. A plain 429 says "not your usage limit". */
const USAGE_LIMIT = /(hit|reached) your .{0,30}limit|usage limit reached|limit reached.{0,10}resets/i;
const NO_CLOUD_CREDENTIAL = /credential|token (has|is) expired|invalid_grant/i;
const SIGNED_OUT = /not logged in|run \/login|token has (expired|been revoked)/i;

/** What it means, for each payer, that the credential was missing or refused. */
const REFUSED: Record<Config['payer'], FailureKind> = {
  key: 'bad-key',
  subscription: 'not-signed-in',
  client: 'bad-credential',
  nobody: 'rejected',
};

function usageOf({ modelUsage }: PrintResult): Usage | undefined {
  const models = Object.entries(modelUsage ?? {});
  if (models.length === 0) return undefined;
  const total = (name: keyof (typeof models)[number][1]): number =>
    models.reduce((sum, [, tokens]) => sum + (tokens[name] ?? 0), 0);
  const [read, written] = [total('cacheReadInputTokens'), total('cacheCreationInputTokens')];
  const writtenForAnHour = total('cacheCreationEphemeral1hInputTokens');
  return {
    model: models.at(-1)?.[0],
    inputTokens: total('inputTokens') + read + written,
    outputTokens: total('outputTokens'),
    cached: { read, written: written - writtenForAnHour, writtenForAnHour },
  };
}

function kindOf(result: PrintResult, said: string, payer: Config['payer']): FailureKind {
  const named = API_ERRORS.get(result.api_error);
  if (named) return named === 'not-signed-in' ? REFUSED[payer] : named;
  if (result.stop_reason === 'refusal') return 'refusal';
  if (result.stop_reason === 'max_tokens') return 'cut-off';
  if (!result.is_error || result.subtype?.startsWith('error_max_')) return 'bad-reply';
  if (USAGE_LIMIT.test(said)) return 'usage-limit';
  if (result.api_error_status) {
    const kind = kindOfStatus(result.api_error_status, said);
    return kind === 'bad-key' ? REFUSED[payer] : kind;
  }
  if (SIGNED_OUT.test(said) || (payer === 'client' && NO_CLOUD_CREDENTIAL.test(said))) return REFUSED[payer];
  if (/timed out/i.test(said)) return 'timeout';
  return /connect|network|certificate/i.test(said) ? 'unreachable' : kindOfStatus(500, said);
}

/** Everything that the model gave as JSON, in a tool call or as text, oldest first. */
const repliesIn = (events: unknown[]): unknown[] =>
  events
    .flatMap((event) => MODEL_MESSAGE.safeParse(event).data?.message.content ?? [])
    .map((block) => block.input ?? parseJson(block.text ?? undefined));

export function readPrintResult(
  { code, stdout, stderr }: Omit<ChildResult, 'bytes'>,
  payer: Config['payer'],
  accepts: BackendCall['accepts'],
): Answer {
  // A wrapper script may print lines of its own.
  const events = stdout
    .split('\n')
    .flatMap((line) => (line.startsWith('{') && parseJson<{ type?: unknown }>(line)) || []);
  const result = PRINT_RESULT.safeParse(events.findLast(({ type = 'result' }) => type === 'result')).data;
  const usage = result && usageOf(result);
  // A reply that was paid for counts, even if the client then met a limit or an error, or was stopped.
  const reply = [...repliesIn(events), parseJson(result?.result ?? undefined), result?.structured_output].findLast(
    accepts,
  );
  if (reply && result?.stop_reason !== 'refusal') return { reply, usage };

  if (!result) {
    const said = stderr.trim() || (events.length === 0 ? stdout.trim() : '');
    if (USAGE_LIMIT.test(said)) return { failure: new ModelError('usage-limit', said) };
    return { failure: code === 0 ? new ModelError('bad-reply') : new ModelError('no-client', said || `exit ${code}`) };
  }
  const said = result.result ?? result.errors?.join(' ') ?? '';
  // The model's own prose is derived from the source, and has no place in a status line or a synced record.
  return { failure: new ModelError(kindOf(result, said, payer), result.is_error ? said : ''), usage };
}
