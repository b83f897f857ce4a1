import type { z } from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Bounds cost the calling model tokens in every session and rarely matter; an error states the one that was broken. */
const LEFT_OUT = [
  "$schema",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
];

export function withoutBounds(schema: JsonSchema): JsonSchema {
  const slim: JsonSchema = Object.fromEntries(Object.entries(schema).filter(([key]) => !LEFT_OUT.includes(key)));
  if (slim.properties)
    slim.properties = Object.fromEntries(propertiesOf(slim).map(([name, inner]) => [name, withoutBounds(inner)]));
  const items = itemsOf(slim);
  if (items) slim.items = withoutBounds(items);
  if (slim.anyOf) slim.anyOf = slim.anyOf.map(withoutBounds);
  return slim;
}

export function propertiesOf(schema: JsonSchema): [string, JsonSchema][] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, inner]) =>
    typeof inner === "object" ? [[name, inner]] : [],
  );
}

export function itemsOf(schema: JsonSchema): JsonSchema | undefined {
  return typeof schema.items === "object" && !Array.isArray(schema.items) ? schema.items : undefined;
}

/** The JSON types that a value may have. */
export function typesOf(schema: JsonSchema): string[] {
  return schema.anyOf ? schema.anyOf.flatMap(typesOf) : [schema.type ?? []].flat();
}
