// The part of JSON Schema that every backend's structured output accepts: closed objects, with every property required.

export const text = (description: string): object => ({ type: 'string', description });

export const choice = (values: readonly string[], description?: string): object => ({
  type: 'string',
  enum: values,
  description,
});

export const orNull = (schema: object): object => ({ anyOf: [schema, { type: 'null' }] });

export const listOf = (items: object, description?: string): object => ({ type: 'array', items, description });

export const objectOf = (properties: Record<string, object>): object => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
