import readline from "node:readline";

/** The alternate screen, no cursor, no wrapping, and bracketed paste so that pasted text is never taken for keys. */
const TAKE = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
const GIVE_BACK = "\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";

export interface Keystroke {
  /** Such as `up`, `return` or `c`. */
  name: string;
  ctrl: boolean;
  /** The character typed, if any. */
  text: string;
  pasted: boolean;
}

/** The person's terminal, taken over until `release`. */
export class DashboardTerminal {
  #taken = false;
  #shown: readonly string[] = [];

  constructor(onKey: (key: Keystroke) => void, onResize: () => void) {
    let pasted = false;
    readline.emitKeypressEvents(process.stdin);
    process.stdin.on("keypress", (text: string | undefined, { name = "", ctrl = false }: readline.Key) => {
      if (!this.#taken) return;
      if (name.startsWith("paste-")) pasted = name === "paste-start";
      else onKey({ name, ctrl, text: text ?? "", pasted });
    });
    process.stdout.on("resize", () => {
      this.#shown = [];
      onResize();
    });
    process.once("exit", () => this.release());
    this.#take();
  }

  /** Writes only the rows that have changed. */
  draw(rows: readonly string[]): void {
    if (!this.#taken) return;
    process.stdout.write(
      rows.map((row, at) => (row === this.#shown[at] ? "" : `\x1b[${at + 1};1H${row}\x1b[0m\x1b[K`)).join(""),
    );
    this.#shown = rows;
  }

  /** Lets another full-screen program have the terminal for a while. */
  async lend<T>(borrower: () => Promise<T>): Promise<T> {
    this.release();
    try {
      return await borrower();
    } finally {
      this.#take();
    }
  }

  release(): void {
    if (!this.#taken) return;
    this.#taken = false;
    process.stdin.setRawMode(false).pause();
    process.stdout.write(GIVE_BACK);
  }

  #take(): void {
    this.#taken = true;
    this.#shown = [];
    process.stdin.setRawMode(true).resume();
    process.stdout.write(TAKE);
  }
}
