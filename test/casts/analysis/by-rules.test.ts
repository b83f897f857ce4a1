import { expect, test } from "vitest";
import { analyzeCast } from "../../../tools/analyze-cast.js";
import { cast, printing, workbench } from "../recordings.js";

async function markersOf(...lines) {
  const { tool, save } = await workbench();
  const { markers } = await tool(analyzeCast, { path: save(printing(lines, { cols: 200 })) });
  return markers.map(({ category, label }) => `${category}: ${label}`);
}

test.each([
  ["❯ Add coupon codes to the cart", "planning: Asked: Add coupon codes to the cart"],
  ["❯ cargo build --release", "implementation: Ran cargo build --release"],
  ["dev@box:~/shop$ make", "implementation: Ran make"],
  ["● Update(src/cart.js)", "implementation: Edited src/cart.js"],
  ["← Write cart.js", "implementation: Wrote cart.js"],
  ["← Edit cart.js · auto-approved by your global config", "implementation: Edited cart.js"],
  [" ❯ Add coupon codes            16:05", "planning: Asked: Add coupon codes"],
  [" JS Create small.js +2", "implementation: Wrote small.js"],
  [" ✗ Shell Build the site  Failed with exit code 3", "failure: Build the site: exit code 3"],
  ['  x Shell {"command":"make site","description":"Build"}', "failure: Failed: make site"],
  ["▸ Ran npm test (exit 1)", "failure: Failed: npm test"],
  ["===== 2 failed, 9 passed in 0.3s =====", "failure: Tests fail: 2 failed, 9 passed in 0.3s"],
  ["test result: ok. 9 passed; 0 failed", "success: Tests pass: 9 passed; 0 failed"],
  ["error[E0308]: mismatched types", "failure: error[E0308]: mismatched types"],
  ["src/a.ts(1,2): error TS2307: No module", "failure: src/a.ts(1,2): error TS2307: No module"],
  ["[main b651dfe] Add coupons", "success: Committed b651dfe: Add coupons"],
  ["● Both work. I chose a lookup table.", "design: I chose a lookup table"],
])("%s", async (line, marker) => expect(await markersOf(line)).toEqual([marker]));

test("menus, placeholders, hopes and code are no events", async () => {
  const lines = [
    "❯ 1. Yes",
    "› Ask Codex to do anything",
    "> shop@1.4.0 test",
    "● Let me check whether the tests pass.",
    "throw new Error('tests fail');",
    "❯ /compact",
    "    Error: (none)",
  ];
  expect(await markersOf(...lines)).toEqual([]);
});

test("a burst of errors is one marker", async () => {
  expect(await markersOf("TypeError: x is undefined", "Tests: 1 failed, 6 passed")).toEqual([
    "failure: Tests fail: 1 failed, 6 passed",
  ]);
});

const outcomesOf = async (...lines) =>
  (await markersOf(...lines)).filter((marker) => /^(?:success|failure)/.test(marker));
const FAILING = ["● Bash(npm test)", "  ⎿  Tests: 1 failed, 6 passed"];

test.each([
  [
    "a claim of success",
    ["● Update(a.js)", "● Done. The cart takes coupons."],
    ["success: Done. The cart takes coupons"],
  ],
  [
    "a plain report after work",
    ["✔  Edit a.js", "✦ The cart takes coupons."],
    ["success: Finished: The cart takes coupons"],
  ],
  [
    "an admission",
    ["• Ran curl x", "• I couldn’t reach the registry.", "  Try again later."],
    ["failure: I couldn’t reach the registry"],
  ],
  [
    "a claim that a failing check belies",
    [...FAILING, "● Done. Everything works."],
    ["failure: Ended with a failing check: Tests fail: 1 failed, 6 passed"],
  ],
  ["an intention", ["● Read(a.js)", "● Now let me look at the tests."], []],
  ["a question", ["● Read(a.js)", "● Which currency do you mean?"], []],
  ["small talk", ["● Hello!"], []],
  [
    "an agent without bullets",
    ["$ make", "The module is in place and documented.", "▣  Build · Coder · 4.9s"],
    ["success: Finished: The module is in place and documented"],
  ],
  [
    "an agent without a look",
    ["✓ Shell make", "◆︎ The module is in place."],
    ["success: Finished: The module is in place"],
  ],
])("a turn that ends with %s", async (_, lines, expected) => {
  expect(await outcomesOf("❯ Add coupon codes to the cart", ...lines)).toEqual(expected);
});

test.each([
  ["[ERROR] Tests run: 7, Failures: 1, Errors: 0", "failure"],
  ["[INFO] Tests run: 7, Failures: 0, Errors: 0", "success"],
  ["> Task :app:test FAILED", "failure"],
  ["BUILD SUCCESSFUL in 4s", "success"],
  ["2026-01-02T03:04:05.678Z ##[error]Process completed with exit code 1.", "failure"],
  ["#12 3.456 === 9 passed in 0.3s ===", "success"],
  ["web-1  | TypeError: x is undefined", "failure"],
  ["shop:test: Tests  2 failed | 3 passed (5)", "failure"],
])("%s is a %s", async (line, category) => {
  expect((await markersOf(line)).map((marker) => marker.split(":")[0])).toEqual([category]);
});

test("a failing run gives no success, and a passing one no failure", async () => {
  const built = "Finished `test` profile target(s) in 2s";
  const parts = ["test result: FAILED. 3 passed; 1 failed", "test result: ok. 2 passed; 0 failed"];
  expect(await outcomesOf("$ cargo test", built, ...parts)).toEqual(["failure: Tests fail: 3 passed; 1 failed"]);
  expect(await outcomesOf("$ jest", "Error: expected by the test", "Tests: 4 passed")).toEqual([
    "success: Tests pass: 4 passed",
  ]);
});

test("a short input is a prompt when an agent answers it", async () => {
  expect(await markersOf("❯ continue", "● Hello!")).toEqual(["planning: Asked: continue"]);
});

test.each([
  ["➤ YN0000: Build Finished", ["success"]],
  ["✨ Production deploy is complete! See the site.", ["success"]],
  ["Deployed to https://shop.example", ["success"]],
  ["Build completed with 0 errors", ["success"]],
  ["Build finished with 2 errors", ["failure"]],
  ["Once build finished, run it", []],
  ["build done = true", []],
  ["➜  shop git:(main) ✗ ", []],
  ["➜  shop git:(main) ", []],
  ["dev@box ~ %          [12:03:44]", []],
])("the line %j gives %j", async (line, categories) => {
  expect((await markersOf(line)).map((marker) => marker.split(":")[0])).toEqual(categories);
});

async function labelsOf(...outputs) {
  const { tool, save } = await workbench();
  const { markers } = await tool(analyzeCast, { path: save(cast(outputs.map((output, at) => [at * 2, output]))) });
  return markers.map(({ label }) => label);
}

test("text in an input box is a request only once it is sent", async () => {
  const rule = "─".repeat(80);
  const screen = (above, input) => `\x1b[H\x1b[J${above}\r\n${rule}\r\n❯ ${input}\r\n${rule}\r\n`;
  const draft = "Please look at this output\r\n  Tests: 4 passed";
  expect(await labelsOf(screen("", draft), "")).toEqual([]);
  expect(await labelsOf(screen("", draft), screen("", ""), "")).toEqual([]);
  expect(await labelsOf(screen("", draft), screen(`❯ ${draft}`, ""), "")).toEqual([
    "Asked: Please look at this output",
  ]);
});

test("a sent prompt that is shown in a box of its own is a request", async () => {
  const boxed = (width) => `╭${"─".repeat(width)}╮\r\n│ > Please fix the cart\r\n╰${"─".repeat(width)}╯\r\n`;
  const empty = boxed(78).replace("Please fix the cart", "");
  expect(await labelsOf(boxed(78), `\x1b[H\x1b[J\r\n${boxed(60)}`, `✦ Hello!\r\n${empty}`)).toEqual([
    "Asked: Please fix the cart",
  ]);
});

test("the selected row of a menu is no request", async () => {
  const menu = "? Which template do you want?\r\n  Plain script\r\n❯ Web app with a server\r\n";
  expect(await labelsOf(menu, "❯ Add a page for it\r\n")).toEqual(["Asked: Add a page for it"]);
});
