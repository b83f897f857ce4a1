import { setTimeout as sleep } from "node:timers/promises";
import { encode } from "uqr";
import { requirePerson } from "../../approvals/person.js";
import type { Context } from "../../core/context.js";
import { WatchmateError } from "../../text/errors.js";
import { QR_EDGE } from "../../text/secrets/qr-code.js";
import { newPairingCode, PAIRING_MINUTES, pairingState } from "../../web/browsers.js";

/** In a narrower terminal a link breaks into pieces too short for the mask to recognise. */
const MIN_COLUMNS = 20;
const BLACK_ON_WHITE = "\x1b[38;5;16;48;5;231m";

/** Shows a link to the person at this terminal, and waits until it has been used or has expired. */
export async function pairAtTerminal(localUrl: string, context: Context): Promise<void> {
  await requirePerson("pair a browser", "watchmate web pair", context);
  // A terminal that does not know its size says 0.
  const columns = process.stdout.columns || 80;
  if (columns < MIN_COLUMNS)
    throw new WatchmateError("narrow", "This terminal is too narrow.", "Widen it, and run `watchmate web pair`.");
  const code = await newPairingCode(context);
  const tunnel = context.config.web.url;
  const links = [...new Set([tunnel ?? localUrl, localUrl])].map((url) => `${url}/#${code}`);
  const rows = qrRows(links[0] ?? "");
  const lines = [
    ...(rows.every((row) => row.length <= columns)
      ? rows.map((row) => `${BLACK_ON_WHITE}${row}\x1b[0m`)
      : ["Widen this terminal to get a QR code too."]),
    `To pair a browser, open this within ${PAIRING_MINUTES} minutes. It works once.`,
    ...links.map((link) => `${link}\n`),
  ];
  process.stdout.write(`${lines.join("\n")}\n`);
  while (pairingState(code, context) === "open") await sleep(250, undefined, { signal: context.signal });
  const browser = pairingState(code, context);
  if (typeof browser === "string")
    throw new WatchmateError("expired", "The link no longer works.", "`watchmate web pair` shows a new one.");
  process.stdout.write(`Paired: ${browser.name}. If that was not you, run: watchmate web revoke ${browser.id}\n`);
}

/** Two rows of the code to a row of text, between the edges by which the mask knows it. */
export function qrRows(link: string): string[] {
  const { data } = encode(link, { border: 2 });
  return data.flatMap((upper, y) => {
    if (y % 2 === 1) return [];
    const cells = upper.map((dark, x) => " ▀▄█"[Number(dark) + 2 * Number(data[y + 1]?.[x] ?? false)]);
    return `${QR_EDGE}  ${cells.join("")}  ${QR_EDGE}`;
  });
}
