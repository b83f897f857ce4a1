// Gemini CLI and its forks draw their own dialogs below a tool's, and a key goes to only one of the two.
import { blockedBy, type ParsedDialog, type ScreenReading, undecidable } from "../screen-reading.js";

const OF_TOOLS = new Set(["permission", "plan", "question"]);

/**
 * The dialog that is known to get the keys. `upper` is a second one on screen, and `toolAsks` says that the title shows
 * a tool's dialog, which in a short pane may be out of sight.
 */
export function dialogWithKeys(lowest: ScreenReading, toolAsks: boolean, upper?: ParsedDialog): ScreenReading {
  const { dialog, error } = lowest;
  if (!dialog) return lowest;
  // Gemini CLI 0.72.0 gives a key to the newer dialog, and its trust box is there from the start.
  if (upper && toolAsks && dialog.kind === "trust" && OF_TOOLS.has(upper.kind))
    return blockedBy(upper, "A tool's dialog stands above the trust box, and gets the keys.");
  return upper || (toolAsks && !OF_TOOLS.has(dialog.kind) && !error)
    ? undecidable("Two dialogs are open, and a key could go to either.")
    : lowest;
}
