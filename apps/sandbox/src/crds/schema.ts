/** The part of OpenAPI that our CRDs use. */
export interface Schema {
  type?: 'string' | 'integer' | 'number' | 'boolean' | 'object' | 'array';
  description?: string;
  format?: string;
  enum?: string[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  items?: Schema;
  anyOf?: Schema[];
  'x-kubernetes-int-or-string'?: true;
  'x-kubernetes-preserve-unknown-fields'?: true;
}

export type Fields = Record<string, Schema>;

export function text(description?: string): Schema {
  return { type: 'string', description };
}

export function choice(values: string[], description?: string): Schema {
  return { type: 'string', enum: values, description };
}

export function timestamp(description?: string): Schema {
  return { type: 'string', format: 'date-time', description };
}

export function integer(description?: string): Schema {
  return { type: 'integer', description };
}

export function flag(description?: string): Schema {
  return { type: 'boolean', description };
}

export function countOrPercent(description: string): Schema {
  return {
    anyOf: [{ type: 'integer' }, { type: 'string' }],
    'x-kubernetes-int-or-string': true,
    description,
  };
}

export function list(items: Schema, description?: string): Schema {
  return { type: 'array', items, description };
}

export function map(values: Schema, description?: string): Schema {
  return { type: 'object', additionalProperties: values, description };
}

/** A field whose name ends in `!` is required. */
export function object(fields: Fields, description?: string): Schema {
  const bare = (name: string): string => name.replace(/!$/, '');
  const required = Object.keys(fields).filter((name) => name.endsWith('!'));
  return {
    type: 'object',
    description,
    properties: Object.fromEntries(Object.entries(fields).map(([name, s]) => [bare(name), s])),
    ...(required.length > 0 && { required: required.map(bare) }),
  };
}

export function each(schema: Schema, ...names: string[]): Fields {
  return Object.fromEntries(names.map((name) => [name, schema]));
}
