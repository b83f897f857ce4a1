import { unescape as percentDecoded } from "node:querystring";
import type { Host } from "../core/context.js";
import { openConnection } from "../llm/backends/connection.js";
import { HOOK_TIMEOUT_MS } from "../system/hook.js";
import { errorCode, errorMessage } from "../text/errors.js";
import { isObject, parseJson } from "../text/json.js";
import { redactedLine } from "../text/redact.js";

/** Gives the reason if it fails. An agent's text goes only in the body, where ntfy 2.21 reads no option. */
export async function publish(
  topic: string,
  text: string,
  link: string | undefined,
  { env, shutdown }: Host,
): Promise<string | undefined> {
  const url = new URL(topic);
  const headers: Record<string, string> = { title: "watchmate", ...(link && { click: link }) };
  if (url.username || url.password) {
    const login = percentDecoded(`${url.username}:${url.password}`);
    headers.authorization = `Basic ${Buffer.from(login).toString("base64")}`;
    [url.username, url.password] = ["", ""];
  }
  const { fetch, close } = openConnection(env);
  const timeout = AbortSignal.timeout(HOOK_TIMEOUT_MS);
  try {
    const signal = AbortSignal.any([shutdown, timeout]);
    const response = await fetch(url.href, { method: "POST", headers, body: text, redirect: "manual", signal });
    const reply = parseJson(await response.text());
    const { event, error } = isObject(reply) ? reply : {};
    if (response.ok) return event === "message" ? undefined : "the answer is not that of an ntfy server";
    return `HTTP ${response.status}${typeof error === "string" ? `, ${redactedLine(error, 200)}` : ""}`;
  } catch (error) {
    if (timeout.aborted) return "the server did not answer";
    const cause = (error instanceof Error && error.cause) || error;
    return `the server cannot be reached (${errorCode(cause) ?? redactedLine(errorMessage(cause), 200)})`;
  } finally {
    await close();
  }
}
