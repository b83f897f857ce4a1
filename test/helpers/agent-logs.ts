import fs from "node:fs";
import { sessionsAt } from "../../src/sessions/discovery/catalog.js";
import { turnOf } from "../../src/sessions/index.js";
import { logHome } from "../sessions/logs.js";

export const recordsIn = (file) =>
  fs
    .readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The records up to and with the first that holds this text. */
export function upTo(records, text) {
  const at = records.findIndex((record) => JSON.stringify(record).includes(text));
  if (at < 0) throw new Error(`No record holds ${text}`);
  return records.slice(0, at + 1);
}

/** A home in the project in which the agents' logs were written, on the same evening. */
export const shopHome = (env) => logHome({ env, cwd: "/home/dev/shop", nowMs: Date.parse("2026-12-25T20:00:00Z") });

/** How the last turn stands in a log of these records. */
export async function turnIn(records) {
  const home = await shopHome();
  const [session] = await sessionsAt(home.log(records), home.host);
  return turnOf(session, home.host);
}
