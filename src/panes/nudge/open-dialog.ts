import type { ParsedDialog, ParsedOption } from "../../agents/kit/screen-reading.js";
import { refusal } from "../../text/errors.js";
import { keysFor } from "../dialog/describe.js";
import { hasMovedOn } from "../identity.js";
import type { Inspection } from "../inspect.js";
import type { SeenDialog } from "./guard.js";
import type { PaneControl } from "./pane-control.js";

const REACTION_MS = 3000;
/** An agent may ignore a digit for up to 300 ms after a dialog appears. */
const SETTLE_MS = 350;
/** Even a dialog that has long been open is seen twice, so that no frame of a redraw is taken for it. */
const SECOND_LOOK_MS = 100;
const MAX_MOVES = 40;

export type OptionFinder = (dialog: ParsedDialog) => ParsedOption | undefined;

/** The dialog that the caller saw. Every key is worked out from a fresh look, and sent only while it is still that dialog. */
export class OpenDialog {
  /** The pane as it was when the last key was pressed. */
  #asked: Inspection | undefined;

  constructor(
    readonly control: PaneControl,
    readonly id: string | undefined,
  ) {}

  get current(): SeenDialog {
    const { pane, reading, verdict, judgement } = this.control.now;
    const [parsed, shown] = [reading.dialog, verdict.dialog];
    if (!parsed || !shown || !judgement || this.control.gone) {
      throw refusal("no_dialog", `${pane.id} shows no dialog; it is ${verdict.state}.`, "Check the pane again.");
    }
    if (this.id === undefined) {
      throw refusal(
        "dialog_id",
        "an answer needs the dialog_id of the dialog that you have read.",
        "Check the pane to read it and get its id.",
      );
    }
    if (shown.id !== this.id)
      throw refusal(
        "stale_dialog",
        `${pane.id} now shows another dialog than ${this.id}.`,
        "Check the pane and decide again.",
      );
    return { parsed, shown, judgement };
  }

  async settle(): Promise<void> {
    const shownMs = this.control.context.now() - (this.control.now.shownSinceMs ?? Number.POSITIVE_INFINITY);
    await this.control.pause(Math.min(SETTLE_MS, Math.max(SECOND_LOOK_MS, SETTLE_MS - shownMs)));
    await this.control.look();
  }

  /** Moves to an option one key at a time, then presses the key that chooses it or opens its field. */
  async choose(find: OptionFinder): Promise<void> {
    for (let moves = 0; moves < MAX_MOVES; moves++) {
      const { parsed } = this.current;
      const option = find(parsed);
      const keys = option ? keysFor(option, parsed) : parsed.scrolls ? ["Down"] : undefined;
      if (!keys)
        throw refusal(
          "no_selection",
          "the screen does not show how to reach that option.",
          "Look at the pane, then use keys.",
        );
      const [key] = keys;
      if (key === undefined) return;
      if (option && keys.length === 1 && !/^(?:Up|Down|Left|Right|C-s)$/.test(key))
        return this.press(key, { label: option.label, decides: !option.field && option.checked === undefined });
      await this.step(key);
    }
    throw refusal("no_selection", "the selection never reached that option.", "Look at the pane.");
  }

  /** Scrolls a list until an option is in sight. False when the end came first. */
  async reveal(find: OptionFinder): Promise<boolean> {
    const visited = new Set<string | undefined>();
    while (!find(this.current.parsed)) {
      const { parsed } = this.current;
      const at = parsed.options.find(({ selected }) => selected)?.label;
      if (!parsed.scrolls || visited.has(at) || visited.size >= MAX_MOVES) return false;
      visited.add(at);
      await this.press("Down");
      // Some lists stop at their end, and some start again.
      await this.control.until(
        ({ reading }) => reading.dialog?.options.find(({ selected }) => selected)?.label !== at,
        REACTION_MS,
      );
    }
    return true;
  }

  async press(key: string, { label = "", decides = false } = {}): Promise<void> {
    const { parsed } = this.current;
    const asked = this.control.now;
    await this.control.send({ key, whileShowing: [label, parsed.subject.split("\n").at(-1) ?? ""] }, { decides });
    this.#asked = asked;
  }

  /** Presses a key that leaves the dialog open, and waits for its effect, so that the next key is not sent blind. */
  async step(key: string): Promise<void> {
    await this.change(() => this.press(key), `the dialog did not react to ${key}.`);
  }

  async change(act: () => Promise<void>, otherwise: string): Promise<void> {
    const stateOf = ({ reading, verdict }: Inspection): string => JSON.stringify([reading.dialog, verdict.state]);
    const before = stateOf(this.control.now);
    await act();
    if (await this.control.until((seen) => seen.verdict.state !== "unknown" && stateOf(seen) !== before, REACTION_MS))
      return;
    throw refusal("no_reaction", otherwise, "Check the pane.");
  }

  get hasClosed(): boolean {
    return this.#asked !== undefined && hasMovedOn(this.#asked, this.control.now);
  }

  /** Waits for the dialog to go. A frame in which nothing is recognised does not count, unless it stays. */
  async closes(): Promise<boolean> {
    const closed = await this.control.until(() => this.hasClosed, REACTION_MS);
    return closed || this.control.gone;
  }
}
