import * as z from "zod";
import { plainText } from "../src/agents/kit/rows.js";
import { paneContext } from "../src/channels/context.js";
import { maxChars } from "../src/core/arguments.js";
import { defineTool } from "../src/core/tool.js";
import { paneTarget } from "../src/panes/arguments.js";
import { inspectPane } from "../src/panes/inspect.js";
import { maskedScreen, ROWS_FOR_MASKING } from "../src/panes/masked.js";
import { headline } from "../src/panes/render.js";
import { WatchmateError } from "../src/text/errors.js";
import { fence, plural } from "../src/text/format.js";

export const capturePane = defineTool({
  name: "capture_pane",
  effect: "read",
  description: "Read a pane's screen as plain text.",
  input: {
    pane: paneTarget,
    scrollback: z.int().min(0).max(50_000).default(0).describe("Lines of history to add"),
    max_chars: maxChars,
  },
  command: {
    name: "capture",
    positional: ["pane"],
    examples: ["capture %3 --scrollback 200", "capture %3 --snapshot > screen.json"],
  },
  async run({ pane: target, scrollback: lines }, context) {
    const seen = await inspectPane(target, paneContext(context), lines + ROWS_FOR_MASKING);
    const { pane, snapshot, verdict } = seen;
    if (pane.direct)
      throw new WatchmateError(
        "no_pane",
        `${pane.id} has no pane, so there is no screen to read.`,
        "Use check_pane or read_session.",
      );
    if (pane.unreadable) throw new WatchmateError("unreadable_pane", `${pane.id} cannot be read.`, pane.unreadable);
    const text = plainText(maskedScreen(seen, lines)).trimEnd();
    const note =
      lines > 0 && snapshot.alternate_screen
        ? "The program fills the screen, so what it showed earlier is not in the history."
        : undefined;
    return { pane: pane.id, cols: snapshot.cols, rows: snapshot.rows, text, note, verdict };
  },
  render({ text, note, verdict }, view) {
    const room = view.maxChars - 600;
    // The end of a screen matters most, so a long capture loses its start.
    const start = text.length > room ? text.indexOf("\n", text.length - room) + 1 || text.length - room : 0;
    const cut = text.slice(0, start).split("\n").length - 1;
    return [
      headline(verdict, view.style),
      start > 0 && `${plural(cut, "earlier line")} left out; raise max_chars to see more.`,
      fence(text.slice(start)),
      // Without colour, an agent's dim suggestion looks like something that a person typed.
      verdict.state === "idle" &&
        !verdict.draft &&
        "Nobody has typed in the input box; any text in it is the agent's placeholder.",
      note,
    ]
      .filter(Boolean)
      .join("\n");
  },
});
