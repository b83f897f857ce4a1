import { expect, test } from "vitest";
import { analyzeCast } from "../../../tools/analyze-cast.js";
import { printing, workbench } from "../recordings.js";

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
  ];
  expect(await markersOf(...lines)).toEqual([]);
});

test("a burst of errors is one marker", async () => {
  expect(await markersOf("TypeError: x is undefined", "Tests: 1 failed, 6 passed")).toEqual([
    "failure: Tests fail: 1 failed, 6 passed",
  ]);
});
