// What a request must pass before anything is done for it. Any process of this machine can reach the port.
import type { IncomingMessage } from "node:http";
import type { Context } from "../core/context.js";
import { WatchmateError } from "../text/errors.js";
import { parseJson } from "../text/json.js";
import { type Browser, browserWith, pairBrowser } from "./browsers.js";

const MAX_BODY_BYTES = 256 * 1024;
const MAX_FAILURES = 10;
const FAILURE_WINDOW_MS = 60_000;
const PAIR_AGAIN = "Run `watchmate web pair` in a terminal, and open the new link.";

/** The Host check stops a site whose name was pointed at this machine, and the Origin check stops every other site. */
export function requireOwnSite({ headers, method }: IncomingMessage, port: number, tunnel: string | undefined): void {
  const own = [`http://127.0.0.1:${port}`, `http://localhost:${port}`, ...(tunnel ? [tunnel] : [])];
  const sites = own.map((address) => new URL(address));
  if (!sites.some(({ host }) => host === headers.host?.toLowerCase()))
    throw new WatchmateError(
      "foreign",
      "The page is not served under this name.",
      "If this is your tunnel, set web.url to its address in the config file.",
    );
  if (headers.origin === undefined ? method !== "GET" : !sites.some(({ origin }) => origin === headers.origin))
    throw new WatchmateError("foreign", "This request does not come from watchmate's own page.", "");
}

export async function readJson(request: IncomingMessage): Promise<unknown> {
  if (!/^application\/json\b/.test(request.headers["content-type"] ?? ""))
    throw new WatchmateError("usage", "The request is not JSON.", "Send it as application/json.");
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES)
      throw new WatchmateError("too_large", `The request is over ${MAX_BODY_BYTES / 1024} KB.`, "Send less text.");
    chunks.push(chunk);
  }
  return parseJson(Buffer.concat(chunks).toString());
}

/** Checks codes and tokens, and counts the wrong ones. All callers share one address, so they share the count. */
export class Credentials {
  #failuresMs: number[] = [];

  async pair(code: string, { headers }: IncomingMessage, context: Context): Promise<string> {
    // The try is counted first, so that many at once cannot pass the limit.
    this.#countTry();
    const token = await pairBrowser(code, headers["user-agent"] ?? "", context);
    if (!token) throw new WatchmateError("unpaired", "This link has been used, or has expired.", PAIR_AGAIN);
    this.#failuresMs.pop();
    return token;
  }

  /** Another's wrong tries never lock out a paired browser. */
  async browserOf({ headers }: IncomingMessage, context: Context): Promise<Browser> {
    const token = /^Bearer (\w+)$/.exec(headers.authorization ?? "")?.[1];
    const browser = token && (await browserWith(token, context));
    if (browser) return browser;
    if (token) this.#countTry();
    throw new WatchmateError("unpaired", "This browser is not paired, or has been revoked.", PAIR_AGAIN);
  }

  #countTry(): void {
    const nowMs = performance.now();
    this.#failuresMs = this.#failuresMs.filter((atMs) => nowMs - atMs < FAILURE_WINDOW_MS);
    if (this.#failuresMs.length >= MAX_FAILURES)
      throw new WatchmateError("too_many", "There have been too many wrong tries.", "Wait a minute, then try again.");
    this.#failuresMs.push(nowMs);
  }
}
