import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { launchChromium, withoutChromium } from "../helpers/chromium.js";
import { SIZES, startWeb } from "../helpers/web.js";
import { among, stage } from "./stage.js";

test.skipIf(withoutChromium).each(among("claude"))("%s: a yes on the page runs the command", async (agent) => {
  const live = await stage({ register: false, agents: [agent] });
  const [pane, web, browser] = await Promise.all([live.start(agent), startWeb(live), launchChromium(live.home)]);
  const page = await web.open(browser, SIZES.phone);
  const made = () => fs.existsSync(path.join(live.project, "from-the-phone"));
  live.model.script("Leave a mark", live.shell(agent, "touch from-the-phone"));
  await live.type(pane, "Leave a mark");
  const yes = page.getByRole("article").filter({ hasText: "touch from-the-phone" }).getByText("Approve once");
  await yes.waitFor();
  expect(made()).toBe(false);
  await yes.tap();
  await expect.poll(made).toBe(true);
  await page.getByText("Approved.").waitFor();
  await browser.close();
});
