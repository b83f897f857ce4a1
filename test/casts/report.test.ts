import fs from "node:fs";
import { pathToFileURL } from "node:url";
import zlib from "node:zlib";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { findProgram } from "../../src/system/programs.js";
import { createSandbox } from "../helpers/sandbox.js";
import { sandbox } from "../helpers/test-sandbox.js";
import { cast, fixture } from "./recordings.js";

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .map((name) => findProgram(name, process.env))
  .find(Boolean);
const skipped = !executablePath && !process.env.CI;
if (skipped) console.warn("The report's browser tests are skipped: there is no chromium on PATH.");

async function report(box, path) {
  const { stdout, stderr } = await box.run(["cast", "report", path, "--output", "report.html"]);
  expect(stderr).toBe("");
  return { stdout, file: `${box.home}/report.html` };
}

test("keystrokes and the environment are left out, and secrets are warned of", async () => {
  const box = sandbox();
  const events = [
    [1, "i", "hunter2"],
    [2, `\x1b]0;ghp_${"a1".repeat(18)}\x07shown\r\n`],
  ];
  const { stdout, file } = await report(box, box.write("run.cast", cast(events, { env: { PRIVATE: "hunter3" } })));
  const html = fs.readFileSync(file, "utf8");
  const embedded = zlib.gunzipSync(Buffer.from(/"recording":"([^"]+)"/.exec(html)[1], "base64")).toString();
  expect(embedded).toContain("shown");
  expect(html + embedded).not.toContain("hunter");
  expect(stdout).toContain("Warning: Secrets were seen");
});

test("only an earlier report is overwritten", async () => {
  const box = sandbox();
  const path = box.write("run.cast", cast([[1, "hi"]]));
  await report(box, path);
  expect((await report(box, path)).stdout).not.toContain("Warning");
  const { exitCode, stderr } = await box.run(["cast", "report", path, "--output", path]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("is not a watchmate report")]);
});

describe.skipIf(skipped)("in Chromium", () => {
  let browser;
  let profile;
  beforeAll(async () => {
    if (!executablePath) throw new Error("CI needs chromium on PATH.");
    profile = createSandbox();
    browser = await chromium.launch({ executablePath, env: { HOME: profile.home, PATH: process.env.PATH } });
  });
  afterAll(async () => {
    await browser?.close();
    await profile?.dispose();
  });

  async function open(file) {
    const page = await browser.newPage();
    const trouble = [];
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
    page.on("request", (request) => /^https?:/.test(request.url()) && trouble.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    return { page, trouble, screen: () => page.locator("#player").innerText() };
  }

  test("a marker leads to its frame, the transcript can be searched, and nothing is fetched", async () => {
    const { page, trouble, screen } = await open((await report(sandbox(), fixture("claude-fullscreen.cast.gz"))).file);
    await page.locator("#timeline").getByLabel("All seven tests pass").click();
    await expect.poll(screen).toContain("All seven tests pass");
    const colours = await page
      .locator("#timeline button")
      .evaluateAll((ticks) => ticks.map((tick) => getComputedStyle(tick).backgroundColor));
    expect(new Set(colours).size).toBe(5);
    await page.getByRole("searchbox").fill("YEN has");
    expect(await page.locator(".line mark").allInnerTexts()).toEqual(["yen has"]);
    await page.locator(".line").click();
    await expect.poll(screen).toContain("the yen has no minor unit");
    expect(trouble).toEqual([]);
  });

  test("markup stays text, and markers keep their place when pauses are shortened", async () => {
    const box = sandbox();
    const markup = '</script><img src=x onerror="document.title=1"><!--';
    const events = [
      [1, `${markup}\r\n`],
      [100, "middle\r\n"],
      [100, "m", markup],
      [200, "end\r\n"],
    ];
    const { page, trouble, screen } = await open(
      (await report(box, box.write("run.cast", cast(events, { version: 3, idle_time_limit: 2, title: markup })))).file,
    );
    await page.locator("#markers button").click();
    await expect.poll(screen).toContain("middle");
    expect(await screen()).not.toContain("end");
    expect(await page.locator("#markers .time").innerText()).toBe("0:03");
    for (const place of ["h1", "#markers", "#transcript"])
      expect(await page.locator(place).innerText()).toContain(markup);
    expect([await page.locator("img").count(), await page.title(), trouble]).toEqual([0, markup, []]);
  });
});
