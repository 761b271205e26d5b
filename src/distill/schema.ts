// One zod schema gives both the JSON Schema that a model must follow and the parser of its reply. The fields here forgive
// what a local model gets wrong, such as a missing field or a lone item for a list.
import * as z from 'zod/mini';
import type { Model, ModelRequest } from '../models/model';
import { CasebookError } from '../text/errors';
import { plain } from '../text/inert';
import { oneLine } from '../text/shorten';
import { asChoice, asList, asText } from '../vault/values';

function field<Schema extends z.ZodMiniType>(
  schema: Schema,
  read: (value: unknown) => unknown,
  description?: string,
): z.ZodMiniType<z.output<Schema>> {
  if (description) z.globalRegistry.add(schema, { description });
  return z.pipe(z.transform(read), schema as z.ZodMiniType<z.output<Schema>>);
}

type Field<Value> = z.ZodMiniType<Value>;

const prose = (value: unknown): string => oneLine(plain(asText(value) ?? ''));

export const text = (description?: string): Field<string> => field(z.string(), prose, description);

export const optionalText = (description: string): Field<string | null> =>
  field(z.nullable(z.string()), (value) => prose(value) || null, description);

export const texts = (description: string): Field<string[]> =>
  field(z.array(z.string()), (value) => [...new Set(asList(value).map(prose))].filter(Boolean), description);

export const flag = (description: string): Field<boolean> => field(z.boolean(), (value) => value === true, description);

/** Without a `fallback`, any other value makes the reply invalid. */
export const choice = <Value extends string>(
  values: readonly Value[],
  description?: string,
  fallback?: Value,
): Field<Value> => field(z.enum(values), (value) => asChoice(value, values) ?? fallback, description);

export const optionalChoice = <Value extends string>(
  values: readonly Value[],
  description?: string,
): Field<Value | null> => field(z.nullable(z.enum(values)), (value) => asChoice(value, values) ?? null, description);

export const optionalList = <Item>(item: Field<Item>): Field<Item[]> => field(z.array(item), (value) => value ?? []);

/** Closed objects with every property required, and no keyword that a backend's structured output refuses. */
function jsonSchemaOf(reply: z.ZodMiniType): object {
  const schema = z.toJSONSchema(reply, {
    override({ jsonSchema }) {
      delete jsonSchema.minimum;
      delete jsonSchema.maximum;
    },
  });
  delete schema.$schema;
  return { ...schema };
}

/** Asks for a reply of this shape. Any other reply is a failed attempt. */
export async function askFor<Reply>(
  model: Model,
  shape: Field<Reply>,
  request: Pick<ModelRequest, 'stage' | 'system' | 'prompt'>,
): Promise<Reply> {
  const accepts = (reply: unknown): boolean => shape.safeParse(reply).success;
  const parsed = shape.safeParse(await model.ask({ ...request, schema: jsonSchemaOf(shape), accepts }));
  if (parsed.success) return parsed.data;
  throw new CasebookError(
    'bad-reply',
    "The model's reply does not have the shape that was asked for. The source stays queued and will be tried again.",
  );
}
