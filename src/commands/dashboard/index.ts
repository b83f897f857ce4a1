import { setTimeout as sleep } from "node:timers/promises";
import { isPerson } from "../../approvals/person.js";
import { paneContext } from "../../channels/context.js";
import { runTool, safeError } from "../../core/tool.js";
import { describeError, WatchmateError } from "../../text/errors.js";
import { printable } from "../../text/format.js";
import { denyItem } from "../../workflows/answer-item.js";
import { approveAtTerminal, describeApproval } from "../approve.js";
import type { Invocation } from "../invocation.js";
import { type DashboardBoard, type DashboardRow, matches, readBoard, readScreen } from "./board.js";
import { jumpTo } from "./jump.js";
import { type Prompt, promptFor } from "./prompts.js";
import { DashboardTerminal, type Keystroke } from "./terminal.js";
import { frame } from "./view.js";

const REFRESH_MS = 1000;

/** Runs until the person quits. `sessions` is a regular expression on session names. */
export async function runDashboard(invocation: Invocation, sessions: string | undefined): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new WatchmateError(
      "usage",
      "The dashboard needs a terminal.",
      "In a pipe, use `watchmate scan` or `watchmate watch`.",
    );
  }
  const dashboard = new Dashboard(invocation, sessions);
  try {
    for (;;) {
      await dashboard.refresh();
      await sleep(REFRESH_MS, undefined, { signal: invocation.host.shutdown });
    }
  } finally {
    dashboard.terminal.release();
  }
}

class Dashboard {
  readonly terminal = new DashboardTerminal(
    (key) => this.#onKey(key),
    () => this.#draw(),
  );
  #board: DashboardBoard = { items: [], problems: [] };
  /** By id, so that the selection stays on its item when the list reorders. */
  #selectedId: string | undefined;
  #screen = { pane: "", text: "" };
  #filter = "";
  #prompt: Prompt | undefined;
  #status = "";

  constructor(
    private readonly invocation: Invocation,
    private readonly sessions: string | undefined,
  ) {}

  async refresh(): Promise<void> {
    this.#board = await readBoard(this.invocation.host, this.sessions);
    await this.#select(0);
  }

  get #items(): DashboardRow[] {
    return this.#board.items.filter((item) => matches(item, this.#filter));
  }

  get #selected(): DashboardRow | undefined {
    return this.#items.find(({ id }) => id === this.#selectedId);
  }

  async #select(step: number): Promise<void> {
    const items = this.#items;
    const from = items.findIndex(({ id }) => id === this.#selectedId);
    this.#selectedId = items[Math.max(0, Math.min(items.length - 1, from + step))]?.id;
    this.#draw();
    const verdict = this.#selected?.verdict;
    if (!verdict || verdict.dialog) return;
    this.#screen = { pane: verdict.pane, text: await readScreen(verdict.pane, this.invocation.host) };
    this.#draw();
  }

  #draw(): void {
    const screen = this.#screen.pane === this.#selectedId ? this.#screen.text : "";
    const status = this.#status || (this.#board.problems[0] ?? "");
    const scene = {
      items: this.#items,
      selected: this.#selected,
      screen,
      filter: this.#filter,
      prompt: this.#prompt,
      status,
      nowMs: this.invocation.host.now(),
    };
    this.terminal.draw(
      frame(
        scene,
        { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 },
        this.invocation.view.style,
      ),
    );
  }

  #onKey(key: Keystroke): void {
    if (key.ctrl && key.name === "c") this.invocation.host.close();
    else if (this.#prompt) this.#edit(this.#prompt, key);
    else if (!key.pasted && !key.ctrl) this.#command(key);
    this.#draw();
  }

  #edit(prompt: Prompt, { name, ctrl, text, pasted }: Keystroke): void {
    if (pasted) prompt.value += printable(text.replace("\r", "\n"));
    else if (name === "backspace") prompt.value = [...prompt.value].slice(0, -1).join("");
    else if (ctrl && name === "u") prompt.value = "";
    else if (name === "escape" || name === "return") {
      this.#prompt = undefined;
      if (name === "return") void this.#perform(() => prompt.submit(prompt.value));
    } else if (!ctrl) prompt.value += printable(text);
  }

  #command({ name, text }: Keystroke): void {
    const { host, context } = this.invocation;
    const item = this.#selected;
    const pane = item?.verdict?.pane ?? item?.request?.pane ?? item?.waiting?.from?.pane;
    this.#status = "";
    if (text === "q") host.close();
    else if (name === "down" || text === "j") void this.#select(1);
    else if (name === "up" || text === "k") void this.#select(-1);
    else if (text === "/")
      this.#show({ label: "Filter", value: this.#filter, submit: async (filter) => this.#setFilter(filter) });
    else if (name === "escape") void this.#perform(async () => this.#setFilter(""));
    else if (text === "g")
      void this.#perform(async () =>
        pane ? jumpTo(pane, this.terminal, await context()) : "No pane is known for this.",
      );
    else if (text === "y" && (item?.verdict?.dialog || item?.waiting?.request))
      void this.#perform(() => this.#approve(item.id));
    else if (text === "n" && item?.waiting) this.#show(this.#denial(item.waiting.id));
    else if (item)
      this.#show(promptFor(text, item, (tool, args) => runTool(tool, args, host, { surface: "cli" })) ?? "");
  }

  /** The action may be longer than the screen, so it is printed where the terminal can scroll. */
  async #approve(pane: string): Promise<string> {
    const context = await this.invocation.context();
    return describeApproval(await this.terminal.lend(() => approveAtTerminal(pane, this.invocation, context)));
  }

  #denial(id: string): Prompt {
    const submit = async (message: string): Promise<string> => {
      const context = paneContext(await this.invocation.context());
      const { outcome, note } = await denyItem(
        id,
        message || undefined,
        (await isPerson(context)) ? "owner" : "caller",
        context,
      );
      return note ?? (outcome === "dismissed" ? "Dismissed." : "Denied.");
    };
    return { label: "Deny, with this message or none", value: "", submit };
  }

  #setFilter(filter: string): string {
    this.#filter = filter.trim();
    return "";
  }

  #show(next: string | Prompt): void {
    this.#status = typeof next === "string" ? printable(next) : "";
    if (typeof next !== "string") this.#prompt = next;
  }

  async #perform(work: () => Promise<string | Prompt>): Promise<void> {
    this.#status = "Working…";
    this.#show(await work().catch((error: unknown) => describeError(safeError(error))));
    await this.#select(0);
  }
}
