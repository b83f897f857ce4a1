// How soon a new request shows in Chromium with 200 agents listed, as a ratio to one `watchmate inbox`.
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../test/helpers/chromium.js";
import { asks, IDLE } from "../test/helpers/night.js";
import { replayPane } from "../test/helpers/replay-pane.js";
import { createSandbox } from "../test/helpers/sandbox.js";
import { SIZES, startWeb } from "../test/helpers/web.js";
import { median, quantile, timed } from "./support/measure.js";

const AGENTS = 200;
const DIALOGS = 12;

/** Runs in the page. */
function timesOf(command: string) {
  const shown = [...document.querySelectorAll(".command")].find((each) => each.textContent === command);
  return (
    shown && { openedMs: Date.parse(shown.closest("article").querySelector("time").dateTime), shownMs: Date.now() }
  );
}

const box = createSandbox();
try {
  const panes = [];
  for (let at = 0; at < AGENTS; at++) {
    const next = at < 2 * DIALOGS ? [{ on: "x", snapshot: asks(`./job-${at}.sh`) }] : [];
    panes.push((await replayPane(box, IDLE, { next })).pane);
  }
  const fullLookMs = await timed(() => box.run(["inbox"]));
  const browser = await launchChromium(box.home);
  box.onDispose(() => browser.close());
  const page = await (await startWeb(box)).open(browser, SIZES.desk);
  await page.getByText(`${AGENTS} agents`).waitFor();

  for (const [round, label] of ["With no supervisor", "With a supervisor"].entries()) {
    if (round === 1) {
      const supervisor = box.run(["supervise"]);
      box.onDispose(() => supervisor.kill() && supervisor);
    }
    await sleep(6000);
    const [sinceDialog, sinceItem]: number[][] = [[], []];
    for (let at = round * DIALOGS; at < (round + 1) * DIALOGS; at++) {
      // Every other dialog opens on a server that has gone quiet again.
      await sleep(at % 2 === 0 ? 3500 : 200);
      await box.tmux("send-keys", "-t", panes[at], "x");
      const askedMs = Date.now();
      const { openedMs, shownMs } = await (
        await page.waitForFunction(timesOf, `./job-${at}.sh`, { polling: 20 })
      ).jsonValue();
      sinceDialog.push(shownMs - askedMs);
      sinceItem.push(shownMs - openedMs);
    }
    const told = (waits: number[]): string =>
      `${median(waits)} ms (${(median(waits) / fullLookMs).toFixed(2)}x), at most ${quantile(waits, 1)} ms`;
    console.log(`${label}: from the item ${told(sinceItem)}; from the dialog ${told(sinceDialog)} (target 1,000 ms)`);
  }
} finally {
  await box.dispose();
}
