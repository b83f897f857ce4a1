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

/**
 * A schema as a host is shown it. Of a union only the first type is listed, and the others are still accepted: Vertex
 * answers a union with an error that ends the host's whole session.
 */
export function forHosts({ anyOf, oneOf, ...schema }: JsonSchema): JsonSchema {
  const [first] = anyOf ?? oneOf ?? [];
  if (first) return forHosts({ ...first, ...schema });
  const slim: JsonSchema = Object.fromEntries(Object.entries(schema).filter(([key]) => !LEFT_OUT.includes(key)));
  if (slim.type) [slim.type] = [slim.type].flat();
  if (slim.properties)
    slim.properties = Object.fromEntries(propertiesOf(slim).map(([name, inner]) => [name, forHosts(inner)]));
  const items = itemsOf(slim);
  if (items) slim.items = forHosts(items);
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
