import fs from "node:fs";
import fc from "fast-check";
import jsQR from "jsqr";
import stripAnsi from "strip-ansi";
import { describe, expect, test } from "vitest";
import { qrRows } from "../../src/commands/web/pairing.js";
import { redact } from "../../src/text/redact.js";
import { findQrRows } from "../../src/text/secrets/qr-code.js";
import { cast } from "../casts/recordings.js";
import { night } from "../helpers/night.js";
import { cli } from "../helpers/sandbox.js";
import { screens } from "../helpers/screens.js";
import { startWeb } from "../helpers/web.js";

const BLOCKS = /[█▀▄]/;
const LINK = /http:\/\/127\.0\.0\.1:\d+\/#(wmpair_[0-9A-F]{32})/;

/** What a camera would read from these rows of text. */
function scan(text) {
  const rows = text.split("\n").filter((row) => row.includes("¦"));
  const [width, height] = [4 * rows[0].length, 8 * rows.length];
  const pixels = new Uint8ClampedArray(width * height * 4).map((_, at) => {
    const [x, y] = [(at >> 2) % width, Math.floor((at >> 2) / width)];
    return (y % 8 < 4 ? "█▀" : "█▄").includes(rows[y >> 3][x >> 2]) ? 0 : 255;
  });
  return jsQR(pixels, width, height)?.data;
}

const wrapped = (text, columns) => text.replace(new RegExp(`.{${columns}}(?=.)`, "g"), "$&\n");

describe.concurrent("the link", () => {
  test("a person gets it with a QR code, and no capture or recording shows either", async (t) => {
    const { box, atDesk } = night(t);
    const desk = await atDesk("web", "--port", "0");
    await box.tmux("resize-window", "-t", desk.pane, "-y", "40");
    await t.expect.poll(desk.shown).toMatch(LINK);
    const printed = await box.tmux("capture-pane", "-p", "-e", "-S", "-50", "-t", desk.pane);
    const [link, code] = LINK.exec(printed);
    t.expect(scan(stripAnsi(printed))).toBe(link);
    const expectMasked = (text) => {
      t.expect(text).toMatch(/To pair a/);
      t.expect(text).not.toMatch(BLOCKS);
      t.expect(text.replace(/\\[rn]|\s/g, "")).not.toMatch(new RegExp(code.slice(7).match(/.{8}/g).join("|")));
    };
    for (const columns of ["160", "44", "30"]) {
      await box.tmux("resize-window", "-t", desk.pane, "-x", columns);
      for (const flags of [[], ["--snapshot"]]) expectMasked((await box.run(["capture", desk.pane, ...flags])).stdout);
    }
    const file = box.write("run.cast", cast([[1, printed.replaceAll("\n", "\r\n")]]));
    expectMasked((await box.run(["cast", "read", file])).stdout);
    for (const output of ["copy.cast", "copy.md"]) {
      t.expect(await box.run(["cast", "export", file, "--output", output])).toMatchObject({ exitCode: 0 });
      if (output === "copy.md") t.expect(fs.readFileSync(`${box.home}/${output}`, "utf8")).not.toMatch(BLOCKS);
      else expectMasked(fs.readFileSync(`${box.home}/${output}`, "utf8"));
    }
  });

  test("`web pair` gives another, and names the browser that used it", async (t) => {
    const { box, atDesk } = night(t, "web: { url: https://box.example }");
    const web = await startWeb(box);
    const desk = await atDesk("web", "pair");
    await t.expect.poll(desk.shown).toMatch(LINK);
    const [, code] = LINK.exec(await desk.shown());
    t.expect(scan(await box.tmux("capture-pane", "-p", "-S", "-50", "-t", desk.pane))).toBe(
      `https://box.example/#${code}`,
    );
    const headers = { "user-agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Safari/604.1" };
    await web.send("/api/pair", { headers, body: JSON.stringify({ code }) });
    await t.expect.poll(desk.shown).toMatch(/Paired: Safari on iPhone[\s\S]*status 0/);
  });

  test("a script gets none, and nor does a pane that watchmate has typed into", async (t) => {
    const { box } = night(t, "policy: { shells: true }");
    const server = box.run(["web", "--port", "0"], { all: true });
    box.onDispose(() => server.kill() && server);
    let said = "";
    server.all.on("data", (data) => (said += data));
    await t.expect.poll(() => said).toContain("Only a person");
    const script = await box.run(["web", "pair"]);
    t.expect(script.stderr).toContain("Only a person");
    const pane = await box.tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "-x", "160", "sh");
    await box.call("nudge_pane", { pane, text: "true", allow_shell: true });
    await box.tmux("send-keys", "-t", pane, `node ${cli} web pair`, "Enter");
    await t.expect.poll(() => box.tmux("capture-pane", "-p", "-t", pane)).toContain("Only a person");
    t.expect(said + script.stdout).not.toContain("wmpair_");
    t.expect(fs.existsSync(`${box.env.WATCHMATE_STATE_DIR}/web-pairing`)).toBe(false);
  });
});

test("however the link and its QR code are wrapped, too little of them is left to use", () => {
  const digits = fc.uint8Array({ minLength: 16, maxLength: 16 }).map((bytes) => Buffer.from(bytes).toString("hex"));
  fc.assert(
    fc.property(
      digits,
      fc.integer({ min: 20, max: 100 }),
      fc.integer({ min: 1, max: 40 }),
      (hex, columns, nameChars) => {
        const link = `https://${"x".repeat(nameChars)}.example/#wmpair_${hex.toUpperCase()}`;
        expect(
          redact(wrapped(`${link}\n\nnext`, columns))
            .replaceAll("[REDACTED]", "")
            .replace(/[^0-9A-F]/g, "").length,
        ).toBeLessThan(5);
        const code = wrapped(qrRows(link).join("\n"), columns);
        const blocksIn = (text) => text.split(BLOCKS).length - 1;
        // A row that breaks twice keeps its middle piece.
        expect(blocksIn(redact(code))).toBeLessThanOrEqual(columns >= 28 ? 0 : 0.7 * blocksIn(code));
      },
    ),
  );
});

test("an agent's logo is not taken for a QR code", () => {
  const logos = Object.values(screens).filter(({ snapshot }) => /[█▀▄]{4}/.test(snapshot.screen));
  expect(logos.length).toBeGreaterThan(10);
  expect(logos.flatMap(({ snapshot }) => findQrRows(stripAnsi(snapshot.screen)))).toEqual([]);
});
