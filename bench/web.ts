// How soon a new request shows in Chromium with 200 agents listed, beside one full look at them.
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../test/helpers/chromium.js";
import { asks, IDLE } from "../test/helpers/night.js";
import { replayPane } from "../test/helpers/replay-pane.js";
import { createSandbox } from "../test/helpers/sandbox.js";
import { SIZES, startWeb } from "../test/helpers/web.js";
import { median, quantile, timed } from "./support/measure.js";

const AGENTS = 200;
const DIALOGS = 12;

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
    const waits: number[] = [];
    for (let at = round * DIALOGS; at < (round + 1) * DIALOGS; at++) {
      // Every other dialog opens on a server that has gone quiet again.
      await sleep(at % 2 === 0 ? 3500 : 200);
      await box.tmux("send-keys", "-t", panes[at], "x");
      const isShown = (text) => [...document.querySelectorAll(".command")].some((each) => each.textContent === text);
      waits.push(await timed(() => page.waitForFunction(isShown, `./job-${at}.sh`, { polling: 20 })));
    }
    console.log(
      `${label}: a new item shows in ${median(waits).toFixed(0)} ms, ${(median(waits) / fullLookMs).toFixed(2)}x one \`watchmate inbox\`, and the slowest of ${DIALOGS} in ${quantile(waits, 1).toFixed(0)} ms (target 1,000 ms)`,
    );
  }
} finally {
  await box.dispose();
}
