// Text of ours can be left in an input box: by a nudge that was killed after its paste, or by an interrupted turn.
import path from "node:path";
import { unspaced } from "../../agents/kit/rows.js";
import { DiskCache } from "../../system/cache.js";
import { refusal } from "../../text/errors.js";
import { sha256 } from "../../text/format.js";
import { paneKey } from "../multiplexers/multiplexer.js";
import type { PaneControl } from "./pane-control.js";

const CLEAR_MS = 2000;

const pasted = ({ context }: PaneControl): DiskCache<string[]> =>
  new DiskCache(path.join(context.cacheDir, "drafts"), { maxBytes: 1_000_000, maxFiles: 1000 });

/** Notes a text as ours: as it was given, and as the box shows it, which may be a label or only its end. */
export function rememberDraft(control: PaneControl, ...forms: string[]): Promise<void> {
  return pasted(control).set(paneKey(control.now.pane), forms.map(digestOf));
}

export async function isOwnDraft(control: PaneControl): Promise<boolean> {
  const { pane, verdict } = control.now;
  return (
    verdict.draft !== undefined &&
    ((await pasted(control).get(paneKey(pane)))?.includes(digestOf(verdict.draft)) ?? false)
  );
}

/** The key that clears a draft ends some agents when there is none, so it goes only while the draft is still on screen. */
export async function clearOwnDraft(control: PaneControl): Promise<void> {
  const { pane, verdict, driver } = control.now;
  const key = driver?.keys.clearDraft;
  if (key && (verdict.state === "idle" || verdict.state === "error") && verdict.draft) {
    await control.send({ key, whileShowing: [verdict.draft.split("\n").at(-1) ?? ""] });
    if (await control.until(({ verdict: now }) => now.state !== "unknown" && !now.draft, CLEAR_MS)) return;
  }
  throw refusal(
    "draft",
    `${pane.id} still holds the text of an earlier nudge.`,
    "Send that text again to submit it, or try later.",
  );
}

function digestOf(text: string): string {
  return sha256(unspaced(text));
}
