import fs from "node:fs";
import { pathToFileURL } from "node:url";
import zlib from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium, withoutChromium } from "../helpers/chromium.js";
import { createSandbox } from "../helpers/sandbox.js";
import { sandbox } from "../helpers/test-sandbox.js";
import { cast, fixture } from "./recordings.js";

async function report(box, path, ...flags) {
  const { stdout, stderr } = await box.run(["cast", "report", path, "--output", "report.html", ...flags]);
  expect(stderr).toBe("");
  return { stdout, file: `${box.home}/report.html` };
}

test("keystrokes and the environment are left out, and so are window titles", async () => {
  const box = sandbox();
  const events = [
    [1, "i", "hunter2"],
    [2, `\x1b]0;ghp_${"a1".repeat(18)}\x07shown\r\n`],
  ];
  const { stdout, file } = await report(box, box.write("run.cast", cast(events, { env: { PRIVATE: "hunter3" } })));
  const html = fs.readFileSync(file, "utf8");
  const embedded = zlib.gunzipSync(Buffer.from(/"recording":"([^"]+)"/.exec(html)[1], "base64")).toString();
  expect(embedded).toContain("shown");
  expect(html + embedded).not.toMatch(/hunter|ghp_/);
  expect(stdout).not.toContain("Warning");
});

test("the player gets the masked copy, the original on request, and nothing that cannot be proved clean", async () => {
  const box = sandbox();
  const secret = `ghp_${"Zq7Lm2Xw9Rt4".repeat(3)}`;
  const path = box.write(
    "run.cast",
    cast([
      [1, "early\r\n\x1b[2J"],
      [65, `${secret} \x1b(0fg\x1b(B\r\n`],
      [70, "late"],
    ]),
  );
  const made = async (...flags) => {
    const { stdout, file } = await report(box, path, ...flags);
    const html = fs.readFileSync(file, "utf8");
    const packed = /"recording":"([^"]+)"/.exec(html)?.[1];
    expect(html).not.toContain(secret);
    return { stdout, html, played: packed && zlib.gunzipSync(Buffer.from(packed, "base64")).toString() };
  };
  const masked = await made("--from", "1:00");
  expect(masked.played).toContain("*".repeat(40));
  expect(masked.played).not.toContain("early");
  expect(masked.html).toContain("A secret of 40 characters, from 0:05 to 0:10");
  expect(await made("--original")).toMatchObject({
    played: expect.stringContaining(secret),
    stdout: expect.stringContaining("do not share"),
  });
  const unproved = await made("--mask", "°±");
  expect([unproved.played, unproved.stdout]).toEqual([undefined, expect.stringContaining("The player is left out")]);
});

test("only an earlier report is overwritten", async () => {
  const box = sandbox();
  const path = box.write("run.cast", cast([[1, "hi"]]));
  await report(box, path);
  expect((await report(box, path)).stdout).not.toContain("Warning");
  const { exitCode, stderr } = await box.run(["cast", "report", path, "--output", path]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("is not a watchmate report")]);
});

describe.skipIf(withoutChromium)("in Chromium", () => {
  let browser;
  let profile;
  beforeAll(async () => {
    profile = createSandbox();
    browser = await launchChromium(profile.home);
  });
  afterAll(async () => {
    await browser?.close();
    await profile?.dispose();
  });

  async function open(file, device) {
    const page = await browser.newPage(device);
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

  test("keys, links, speed, search and the transcript all follow the player, also on a phone", async () => {
    const box = sandbox();
    const filler = Array.from({ length: 80 }, (_, at) => `checking part ${at}\r\n`).join("");
    const events = [
      [1, "$ make deps\r\n"],
      [20, `${filler}Tests: 1 failed, 6 passed\r\na phrase that a\r\n  program wrapped\r\n`],
      [40, "$ make install\r\n"],
      [60, "the end\r\n"],
    ];
    const { file } = await report(box, box.write("run.cast", cast(events)));
    const { page, trouble, screen } = await open(file);
    const current = () => page.locator(".line.current").innerText();
    expect(await page.locator("#summary").innerText()).toContain("Tests fail: 1 failed");
    await page.keyboard.press("]");
    await expect.poll(current).toContain("make deps");
    await page.keyboard.press("]");
    await expect.poll(current).toContain("1 failed");
    expect(page.url()).toMatch(/#t=20$/);
    await page.getByLabel("Speed").selectOption("8");
    await page.locator("#markers button").last().click();
    await page.keyboard.press("Space");
    await expect.poll(current).toContain("the end");
    await page.getByRole("searchbox").fill("that a program");
    expect(await page.locator(".line mark").allInnerTexts()).toEqual(["that a", "program"]);

    await page.setViewportSize({ width: 390, height: 700 });
    await page.goto("about:blank");
    await page.goto(`${pathToFileURL(file).href}#t=0:41`);
    await expect.poll(screen).toContain("make install");
    expect(await screen()).not.toContain("the end");
    await page.locator(".line").last().scrollIntoViewIfNeeded();
    expect((await page.locator("#player").boundingBox()).y).toBeGreaterThanOrEqual(0);
    expect(await page.evaluate("[scrollY > 0, document.documentElement.scrollWidth]")).toEqual([true, 390]);
    expect(trouble).toEqual([]);
  });

  async function parts(...flags) {
    const box = sandbox();
    const lines = (from) => Array.from({ length: 100 }, (_, at) => `checking part ${from + at}\r\n`).join("");
    const events = [
      [1, "$ make deps\r\n"],
      [1.5, lines(0)],
      [30, `a needle\r\n${lines(100)}another needle\r\n${lines(200)}`],
      [59, "$ make install\r\n"],
      [60, "Tests: 4 passed\r\n"],
    ];
    return (await report(box, box.write("run.cast", cast(events)), ...flags)).file;
  }

  test("Space plays after a speed is chosen, and the address names the moment and the line", async () => {
    const { page, trouble } = await open(await parts());
    const current = () => page.locator(".line.current").innerText();
    const seconds = () => Number(/#t=([\d.]+)/.exec(page.url())?.[1]);
    await page.keyboard.press("]");
    await page.getByLabel("Speed").focus();
    await page.getByLabel("Speed").selectOption("2");
    await page.keyboard.press("Space");
    await expect.poll(seconds).toBeGreaterThan(2);
    await page.keyboard.press("Space");
    await page.reload();
    await expect.poll(current).toContain("part 99");
    await page.locator(".line", { hasText: "part 50" }).click();
    await expect.poll(() => page.url()).toMatch(/#t=1.5&line=52$/);
    await page.reload();
    await expect.poll(current).toContain("part 50");
    expect(trouble).toEqual([]);
  });

  test("Enter goes from hit to hit, and clearing the search stays there", async () => {
    const { page } = await open(await parts());
    const isInSight = (text) =>
      page.locator(".line", { hasText: text }).evaluate(({ offsetTop, parentNode: list }) => {
        return offsetTop >= list.scrollTop && offsetTop < list.scrollTop + list.clientHeight;
      });
    await page.getByRole("searchbox").fill("needle");
    for (const _ of "needle") await page.keyboard.press("Backspace");
    expect(await isInSight("a needle")).toBe(true);
    await page.getByRole("searchbox").fill("needle");
    for (const [key, line] of [
      ["Enter", "a needle"],
      ["Enter", "another"],
      ["Enter", "a needle"],
      ["Shift+Enter", "another"],
    ]) {
      await page.keyboard.press(key);
      expect(await page.locator(".line.current").innerText()).toContain(line);
    }
    await page.getByRole("searchbox").fill("");
    expect([await isInSight("another needle"), await isInSight("make deps")]).toEqual([true, false]);
  });

  test("a range opens on its screen and says what it is, in light and dark, and on a phone either way up", async () => {
    const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, colorScheme: "light" };
    const { page, screen } = await open(await parts("--from", "40"), phone);
    await expect.poll(screen).toContain("part 299");
    expect(await page.locator("#facts").innerText()).toContain("An excerpt, from 0:40 to 1:00 of 1:00");
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    expect(await background()).toBe("rgb(255, 255, 255)");
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).toBe("rgb(21, 23, 28)");
    const tick = await page.locator("#timeline button").first().boundingBox();
    expect(Math.min(tick.width, tick.height)).toBeGreaterThanOrEqual(24);
    // The next tick overlaps this one.
    await page.touchscreen.tap(tick.x + tick.width / 2 + 5, tick.y + 10);
    expect(await page.locator(".line.current").innerText()).toContain("make install");
    await page.setViewportSize({ width: 844, height: 390 });
    expect((await page.locator("#player").boundingBox()).height).toBeGreaterThan(300);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(844);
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
