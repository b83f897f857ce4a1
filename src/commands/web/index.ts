import { once } from "node:events";
import type { Context } from "../../core/context.js";
import { Records } from "../../store/records.js";
import { birthMarkOf, isSameProcess, type ProcessIdentity } from "../../system/process-facts.js";
import { describeError, WatchmateError } from "../../text/errors.js";
import { localTime, plural } from "../../text/format.js";
import { table } from "../../text/table.js";
import { type Browser, listBrowsers, revokeBrowsers } from "../../web/browsers.js";
import type { Invocation } from "../invocation.js";
import { pairAtTerminal } from "./pairing.js";

/** The servers that run, by port, so that `web pair` can name one. */
const servers = new Records<ProcessIdentity>("web-servers", 1);

export async function serve(invocation: Invocation, wanted: string): Promise<void> {
  if (!/^\d{1,5}$/.test(wanted) || Number(wanted) > 65_535)
    throw new WatchmateError("usage", `--port must be from 0 to 65535, not ${JSON.stringify(wanted)}.`, "");
  const context = await writable(invocation);
  const { serveWeb } = await import("../../web/server.js");
  const port = await serveWeb(Number(wanted), context);
  const stopped = once(context.shutdown, "abort");
  for (const [key, server] of servers.readAll(context))
    if (!isSameProcess(server)) servers.write(key, undefined, context);
  servers.write(String(port), { pid: process.pid, birth: birthMarkOf(process.pid) }, context);

  const [url, tunnel, paired] = [urlOf(port), context.config.web.url, listBrowsers(context).length];
  const lines = [
    `The page is at ${url}${tunnel ? `, and through your tunnel at ${tunnel}` : ""}. Ctrl-C stops it.`,
    !tunnel && `For a phone, set web.url to your tunnel's address in ${context.configFile}.`,
    paired > 0 && `${plural(paired, "browser")} paired. \`watchmate web pair\` pairs another.`,
  ];
  invocation.print({ data: { url, port, tunnel }, text: () => lines.filter(Boolean).join("\n") });
  if (paired === 0 && !invocation.json)
    await pairAtTerminal(url, context).catch((error: unknown) => {
      if (!(error instanceof WatchmateError)) throw error;
      context.note(describeError(error));
    });
  await stopped;
}

export async function pair(invocation: Invocation): Promise<void> {
  const context = await writable(invocation);
  const [port] = [...servers.readAll(context)].find(([, server]) => isSameProcess(server)) ?? [];
  if (!port) throw new WatchmateError("not_found", "The page is not being served.", "Start `watchmate web` first.");
  await pairAtTerminal(urlOf(Number(port)), context);
}

export async function list({ context, print }: Invocation): Promise<void> {
  const browsers = listBrowsers(await context());
  const when = (time: string): string => localTime(Date.parse(time));
  const rows = browsers.map(({ id, name, pairedAt, usedAt }) => [id, name, when(pairedAt), when(usedAt)]);
  print({
    data: { browsers: browsers.map(fieldsOf) },
    text: () =>
      rows.length > 0
        ? table(["BROWSER", "NAME", "PAIRED", "LAST USED"], rows)
        : "No browser is paired. `watchmate web` shows a link.",
  });
}

export async function revoke(invocation: Invocation, id: string): Promise<void> {
  const revoked = await revokeBrowsers(id, await writable(invocation));
  invocation.print({
    data: { revoked: revoked.map(fieldsOf) },
    text: () => `Revoked ${revoked.map(({ id, name }) => `${id} (${name})`).join(", ") || "no browser"}.`,
  });
}

async function writable({ context, host }: Invocation): Promise<Context> {
  if (!host.readOnly) return context();
  throw new WatchmateError("read_only", "The page and its pairing need to write.", "Leave out --read-only.");
}

function urlOf(port: number): string {
  return `http://127.0.0.1:${port}`;
}

function fieldsOf({ id, name, pairedAt, usedAt }: Browser) {
  return { id, name, paired_at: pairedAt, used_at: usedAt };
}
