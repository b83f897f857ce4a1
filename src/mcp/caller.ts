import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { jsonSchemaValidator } from "@modelcontextprotocol/sdk/validation";
import * as z from "zod";
import type { Caller } from "../core/context.js";

/** A form stays up until the call that showed it ends. */
const FORM_TIMEOUT_MS = 24 * 3600_000;

/** Checks a form's values with zod, which is loaded anyway. */
export const formValidator: jsonSchemaValidator = {
  getValidator:
    <T>(schema: object) =>
    (input: unknown) => {
      const { error } = z.fromJSONSchema(schema as z.core.JSONSchema.JSONSchema).safeParse(input);
      return error
        ? { valid: false, data: undefined, errorMessage: z.prettifyError(error) }
        : { valid: true, data: input as T, errorMessage: undefined };
    },
};

export function callerOf(server: Server, meta: Caller["meta"]): Caller {
  const elicit: Caller["elicit"] = async (message, fields, signal) => {
    const entries = Object.entries(fields);
    const properties = Object.fromEntries(
      entries.map(([name, { title, description }]) => [name, { type: "string" as const, title, description }]),
    );
    const required = entries.filter(([, field]) => field.required).map(([name]) => name);
    const { action, content } = await server.elicitInput(
      { message, requestedSchema: { type: "object", properties, required } },
      { signal, timeout: FORM_TIMEOUT_MS },
    );
    return action === "accept" ? content : undefined;
  };
  return {
    client: server.getClientVersion()?.name,
    meta,
    elicit: server.getClientCapabilities()?.elicitation?.form ? elicit : undefined,
  };
}
