import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import * as z from "zod";
import { paneContext } from "../channels/context.js";
import { type Context, withCurrentConfig } from "../core/context.js";
import { safeError } from "../core/tool.js";
import { errorCode, WatchmateError } from "../text/errors.js";
import { Credentials, readJson, requireOwnSite } from "./admission.js";
import { Feed } from "./feed.js";
import { callRoute, parsed } from "./routes.js";

const PAGE_FILES = [
  ["/", "index.html", "text/html"],
  ["/main.js", "main.js", "text/javascript"],
  ["/style.css", "style.css", "text/css"],
  ["/icon.svg", "icon.svg", "image/svg+xml"],
] as const;

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

/** Any other code is a refusal: 409. */
const STATUSES: Record<string, number> = {
  usage: 400,
  unpaired: 401,
  foreign: 403,
  not_found: 404,
  too_large: 413,
  too_many: 429,
  internal: 500,
};

const pairing = z.strictObject({ code: z.string().max(100) });
const waiting = z.strictObject({ after: z.string().max(100).optional() });

interface HttpReply {
  status?: number;
  type: string;
  body: string | Buffer;
}

/** Serves the page on loopback until the process is told to end, and gives the port. */
export async function serveWeb(wantedPort: number, given: Context): Promise<number> {
  // This code is bundled into dist/chunks, and the page into dist/web.
  const files = new Map<string, HttpReply>(
    PAGE_FILES.map(([url, name, type]) => [
      url,
      { type, body: fs.readFileSync(new URL(`../web/${name}`, import.meta.url)) },
    ]),
  );
  const initial = paneContext({ ...given, surface: "web", note: () => {} });
  const [feed, credentials] = [new Feed(initial), new Credentials()];
  let lastGood = initial;

  async function replyTo(request: http.IncomingMessage, gone: AbortSignal): Promise<HttpReply> {
    // With a broken config the page still opens, and shows the fault.
    const current = withCurrentConfig(initial);
    lastGood = await current.catch(() => lastGood);
    requireOwnSite(request, request.socket.localPort ?? 0, lastGood.config.web.url);
    const [path = ""] = (request.url ?? "").split("?");
    const file = request.method === "GET" && files.get(path);
    if (file) return file;
    if (request.method !== "POST" || !path.startsWith("/api/"))
      throw new WatchmateError("not_found", "There is no such page.", "Open / instead.");
    const name = path.slice("/api/".length);
    if (name === "pair")
      return json({ token: await credentials.pair(parsed(pairing, await readJson(request)).code, request, initial) });
    const identify = () => credentials.browserOf(request, initial);
    await identify();
    const body = await readJson(request);
    // A browser may be revoked while it waits, or while it sends.
    if (name === "board") return json(await feed.next(parsed(waiting, body).after, gone).finally(identify));
    const caller = { client: `browser ${(await identify()).id}` };
    // An answer is seen through even if the phone loses its connection, so it does not obey `gone`.
    return json(await callRoute(name, body, { ...(await current), caller }));
  }

  const server = http.createServer({ requestTimeout: 20_000, headersTimeout: 10_000 }, async (request, response) => {
    const gone = new AbortController();
    response.once("close", () => gone.abort());
    const { status = 200, type, body } = await replyTo(request, gone.signal).catch(failure);
    response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body);
    request.resume();
  });
  server.maxConnections = 256;
  await once(server.listen(wantedPort, "127.0.0.1"), "listening").catch((error: unknown) => {
    const cause = { EADDRINUSE: "is in use", EACCES: "is not open to this user" }[errorCode(error) ?? ""];
    throw cause ? new WatchmateError("port", `Port ${wantedPort} ${cause}.`, "Give another with --port.") : error;
  });
  given.shutdown.addEventListener("abort", () => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

function json(data: unknown): HttpReply {
  return { type: "application/json", body: JSON.stringify(data) };
}

function failure(error: unknown): HttpReply {
  const { code, message, next } = safeError(error);
  return { ...json({ error: { code, message, next } }), status: STATUSES[code] ?? 409 };
}
