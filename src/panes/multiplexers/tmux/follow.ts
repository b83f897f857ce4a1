import { StringDecoder } from "node:string_decoder";
import type { Context } from "../../../core/context.js";
import { WatchmateError } from "../../../text/errors.js";
import type { Pane } from "../multiplexer.js";
import { runTmux, tmuxFailure } from "./client.js";
import { attachControlClient } from "./control-client.js";

export interface PaneListener {
  /** Is told the size first, and then each change of it. */
  size(cols: number, rows: number): void;
  output(text: string): void;
}

const STATE =
  "#{pane_id} #{session_id} #{pane_width} #{pane_height} #{pane_dead} #{alternate_on} #{cursor_x} #{cursor_y} #{cursor_flag} #{scroll_region_upper} #{scroll_region_lower} #{wrap_flag} #{alternate_saved_x} #{alternate_saved_y}";
/** tmux does not announce the death of a pane that is kept on exit. */
const POLL_MS = 1000;

/**
 * Passes on a pane's present screen and then all of its output, until the pane ends or the call is cancelled. A control
 * client gets a copy of the output, which leaves `pipe-pane` to the user. `history` starts with the scrollback.
 */
export async function followPane(
  pane: Pane,
  history: boolean,
  listener: PaneListener,
  context: Context,
): Promise<void> {
  const { id } = pane;
  const found = await runTmux(["-S", pane.address], ["display-message", "-p", "-t", id, "#{session_id}"], context);
  if (found.exitCode !== 0) throw tmuxFailure(found);
  let session = found.stdout.trim();
  let decoder = new StringDecoder("utf8");
  let size = "";
  let started = false;
  /** Output is dropped until the screen has been captured, and held back while a new size is being asked for. */
  let drawn = false;
  let held: string[] | undefined;
  const emit = (bytes: string): void => listener.output(decoder.write(Buffer.from(bytes, "latin1")));
  const askState = `display-message -p -t ${id} '${STATE}'`;

  const takeState = (reply: string | undefined): number[] | undefined => {
    const [paneId, sessionId = "", ...rest] = reply?.split(" ") ?? [];
    const [cols = 0, rows = 0, dead, ...modes] = rest.map(Number);
    if (paneId !== id || dead) client.close();
    if (paneId !== id) return undefined;
    if (size !== `${cols}x${rows}`) listener.size(cols, rows);
    size = `${cols}x${rows}`;
    if (sessionId !== session) {
      session = sessionId;
      client.send([`switch-client -E -t '${session}'`]);
      draw();
    }
    return modes;
  };
  const draw = (): void => {
    drawn = false;
    const capture = `capture-pane -p -e -J -t ${id}`;
    const commands = [
      askState,
      capture + (history && !started ? " -S -" : ""),
      `${capture} -a -q`,
      `capture-pane -p -P -C -t ${id}`,
    ];
    client.send(commands, ([state, screen = [], covered = [], unfinished = []] = []) => {
      drawn = true;
      const modes = takeState(state?.[0]);
      if (!modes) return;
      started = true;
      decoder = new StringDecoder("utf8");
      emit(drawing(screen, covered, modes) + unescapeOctal(unfinished.join("")));
    });
  };
  const check = (): void =>
    client.send([askState], (replies) => {
      takeState(replies?.[0]?.[0]);
      for (const bytes of held ?? []) emit(bytes);
      held = undefined;
    });

  const client = attachControlClient({ socket: pane.address, session, env: context.env }, (line) => {
    const [kind = "", subject] = line.split(" ", 2);
    if (kind === "%extended-output") {
      if (subject !== id || !drawn) return;
      const bytes = unescapeOctal(line.slice(line.indexOf(" : ") + 3));
      if (held) held.push(bytes);
      else emit(bytes);
    } else if (kind === "%pause" && subject === id) {
      client.send([`refresh-client -A '${id}:continue'`]);
      draw();
    } else if (/^%(?:layout-change|(?:unlinked-)?window-close|session-changed)$/.test(kind) && started) {
      held ??= [];
      check();
    }
  });
  draw();
  const timer = setInterval(check, POLL_MS);
  context.signal.addEventListener("abort", client.close);
  const said = await client.ended;
  clearInterval(timer);
  context.signal.removeEventListener("abort", client.close);
  for (const bytes of held ?? []) emit(bytes);
  if (!started && !context.signal.aborted)
    throw new WatchmateError(
      "tmux",
      `Pane ${id} could not be followed: ${said || "it has gone"}.`,
      "List the panes again.",
    );
}

/** The output that brings a fresh terminal to the pane's state. `covered` is the main screen behind an alternate one. */
function drawing(screen: readonly string[], covered: readonly string[], modes: readonly number[]): string {
  const [alternate, x = 0, y = 0, cursorShown, top = 0, bottom = 0, wraps, savedX = 0, savedY = 0] = modes;
  const behind = alternate ? `${page(covered)}\x1b[${savedY + 1};${savedX + 1}H\x1b[?1049h` : "";
  const state = `\x1b[${top + 1};${bottom + 1}r\x1b[${y + 1};${x + 1}H${wraps ? "" : "\x1b[?7l"}\x1b[?25${cursorShown ? "h" : "l"}`;
  return `\x1b[r\x1b[m\x1b[?7h${behind}${page(screen)}${state}`;
}

/** tmux captures line drawing between SO and SI, which draw lines only in a terminal that was set up for it. */
function page(lines: readonly string[]): string {
  const text = lines.join("\r\n").replaceAll("\x0e", "\x1b(0").replaceAll("\x0f", "\x1b(B");
  return `\x1b[H\x1b[2J${text}\x1b(B\x1b[m`;
}

function unescapeOctal(text: string): string {
  return text.replace(/\\([0-7]{3})/g, (_, digits: string) => String.fromCharCode(Number.parseInt(digits, 8)));
}
