// Who may use the page. The disk has only hashes of pairing codes and of tokens.
import { randomBytes } from "node:crypto";
import type { Context } from "../core/context.js";
import { Records } from "../store/records.js";
import { WatchmateError } from "../text/errors.js";
import { sha256 } from "../text/format.js";

export const PAIRING_MINUTES = 5;
const PAIRING_MS = PAIRING_MINUTES * 60_000;
const USE_NOTED_EVERY_MS = 600_000;

export interface Browser {
  id: string;
  name: string;
  pairedAt: string;
  usedAt: string;
}

type BrowserContext = Pick<Context, "stateDir" | "signal" | "now">;

/** By the hash of the token. */
export const browsers = new Records<Browser>("web-browsers", 1);
/** Only the newest link works, so there is one record. */
const pairings = new Records<{ codeHash: string; madeMs: number; usedBy?: Browser }>("web-pairing", 1);
const LATEST = "latest";

/** Whoever calls this has established that a person will see the code. */
export async function newPairingCode(context: BrowserContext): Promise<string> {
  const code = `wmpair_${randomHex(16)}`;
  await pairings.update(LATEST, context, () => ({ codeHash: sha256(code), madeMs: context.now() }));
  return code;
}

/** What has become of a code: the browser that used it, or whether it can still be used. */
export function pairingState(code: string, context: BrowserContext): Browser | "open" | "void" {
  const pairing = pairings.read(LATEST, context);
  if (pairing?.codeHash !== sha256(code)) return "void";
  const ageMs = context.now() - pairing.madeMs;
  return pairing.usedBy ?? (ageMs >= 0 && ageMs < PAIRING_MS ? "open" : "void");
}

/** Spends a code, and gives the new browser's token. */
export async function pairBrowser(
  code: string,
  userAgent: string,
  context: BrowserContext,
): Promise<string | undefined> {
  const time = new Date(context.now()).toISOString();
  const browser = { id: randomHex(3).toLowerCase(), name: nameOf(userAgent), pairedAt: time, usedAt: time };
  const pairing = await pairings.update(LATEST, context, (before) =>
    before && pairingState(code, context) === "open" ? { ...before, usedBy: browser } : before,
  );
  if (pairing?.usedBy !== browser) return undefined;
  const token = `wmweb_${randomHex(32)}`;
  browsers.write(sha256(token), browser, context);
  return token;
}

export async function browserWith(token: string, context: BrowserContext): Promise<Browser | undefined> {
  const key = sha256(token);
  const browser = browsers.read(key, context);
  if (!browser || context.now() - Date.parse(browser.usedAt) < USE_NOTED_EVERY_MS) return browser;
  const usedAt = new Date(context.now()).toISOString();
  // A full disk must not lock the owner out.
  return browsers.update(key, { ...context, unsaved: new Map() }, (before) => before && { ...before, usedAt });
}

export function listBrowsers(context: BrowserContext): Browser[] {
  return [...browsers.readAll(context).values()].sort((a, b) => a.pairedAt.localeCompare(b.pairedAt));
}

/** `all` also voids a link that has not been used. */
export async function revokeBrowsers(id: string, context: BrowserContext): Promise<Browser[]> {
  if (id === "all") await pairings.update(LATEST, context, () => undefined);
  const revoked = [...browsers.readAll(context)].filter(([, browser]) => id === "all" || browser.id === id);
  if (revoked.length === 0 && id !== "all")
    throw new WatchmateError(
      "not_found",
      `No browser ${JSON.stringify(id)} is paired.`,
      "`watchmate web browsers` lists them.",
    );
  for (const [key] of revoked) await browsers.update(key, context, () => undefined);
  return revoked.map(([, browser]) => browser);
}

function randomHex(bytes: number): string {
  return randomBytes(bytes).toString("hex").toUpperCase();
}

/** Each browser also claims to be those that follow it here. */
const MAKES = {
  Edg: "Edge",
  Firefox: "Firefox",
  FxiOS: "Firefox",
  CriOS: "Chrome",
  Chrome: "Chrome",
  Safari: "Safari",
};
const DEVICES = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

function nameOf(userAgent: string): string {
  const make = Object.entries(MAKES).find(([mark]) => userAgent.includes(mark))?.[1] ?? "An unknown program";
  const device = DEVICES.find((name) => userAgent.includes(name));
  return device ? `${make} on ${device}` : make;
}
