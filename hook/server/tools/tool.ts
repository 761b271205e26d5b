import * as z from 'zod/mini';
import { CasebookError } from '../../../src/text/errors';
import type { ServedSession } from '../session';

export interface Tool {
  description: string;
  readOnly: boolean;
  input: z.ZodMiniObject;
  run(session: ServedSession, input: unknown): Promise<string>;
}

export function tool<Shape extends z.core.$ZodShape>(
  definition: { description: string; readOnly: boolean; input: Shape },
  run: (session: ServedSession, input: z.output<z.ZodMiniObject<Shape, z.core.$strip>>) => Promise<string>,
): Tool {
  const input = z.object(definition.input);
  return {
    ...definition,
    input,
    run(session, given) {
      const parsed = input.safeParse(given);
      if (parsed.success) return run(session, parsed.data);
      const fields = parsed.error.issues.map(({ path }) => path.join('.')).join(', ');
      throw new CasebookError('bad-input', `Missing or invalid: ${fields}. See the tool's input schema.`);
    },
  };
}

export const text = (description: string): z.ZodMiniString => z.string().check(z.describe(description));
export const flag = (description: string): z.ZodMiniOptional<z.ZodMiniBoolean> =>
  z.optional(z.boolean().check(z.describe(description)));
