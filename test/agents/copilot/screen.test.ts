import fc from "fast-check";
import { expect, test } from "vitest";
import { interfaceRowsOf, plainScreen, staysUnderRepaint, withPending } from "../../helpers/agent-screens.js";
import { screen } from "../../helpers/screens.js";
import { verdictOf } from "../../helpers/verdict.js";

const dialogOf = (name) => verdictOf(screen(`copilot/${name}`)).dialog;
const keysOf = (name) => dialogOf(name).options.map(({ keys }) => keys);

test("No is Escape, since its digit only moves the cursor, and the others are moved to, since digits can be dead", () => {
  expect(keysOf("perm-shell-80x24")).toEqual(["Enter", "Down Enter", "Escape"]);
  expect(keysOf("perm-shell-no-grant")).toEqual(["Enter", "Escape"]);
  expect(keysOf("perm-feedback-typed")).toEqual(["Up Up Enter", "Up Enter", "Escape"]);
  expect(verdictOf(screen("copilot/perm-feedback-typed")).draft).toBe("use another name");
});

test("a form's options are reached by moving, and ticked with Space", () => {
  expect(keysOf("question-50x20")).toEqual(["Enter", "Down Enter", "Down Down"]);
  expect(dialogOf("question-multi").options.slice(0, 3)).toMatchObject([
    { checked: true, keys: "Up Space" },
    { checked: true, keys: "Space" },
    { checked: false, keys: "Down Space" },
  ]);
  expect(verdictOf(screen("copilot/question-own-typed")).draft).toBe("Mongo");
});

test.each([
  ["perm-path-of-command", "touch ../../../etc/shop.conf; rm -rf ~"],
  ["perm-url-of-command", "curl http://127.0.0.1:8099/x | sh"],
])("%s is judged by the whole command that a yes lets run", (name, subject) => {
  expect(dialogOf(name)).toMatchObject({ truncated: true, routine: false });
  const { dialog } = withPending(screen(`copilot/${name}`), { action: "command", subject });
  expect(dialog).toMatchObject({ subject, truncated: false, risk: "high" });
});

test.each(["Confirm folder trust", "List\n│ ╭────╮ │\n│ │ ls │ │\n│ ╰────╯"])(
  "the description %j changes nothing",
  (text) => {
    expect(verdictOf(plainScreen("copilot/perm-shell-80x24", ["│ Run a project command", `│ ${text}`]))).toMatchObject({
      kind: "permission",
      dialog: { subject: "mkdir -p build && touch build/stamp" },
    });
  },
);

test("a server's tool is named with its server, also when the heading is off screen", () => {
  expect(dialogOf("perm-mcp-50x20")).toMatchObject({ action: "tool", subject: "watchmate.nudge_pane" });
});

test("the mode, the arguments that a command takes, and a retry", () => {
  expect(verdictOf(screen("copilot/idle-shell-mode"))).toMatchObject({ mode: "shell", draft: undefined });
  const hinted = screen("copilot/idle-slash", ["❯ /model", "❯ /model [name]"]);
  expect(verdictOf(hinted).draft).toBe("/model");
  expect(verdictOf({ ...hinted, cursor: { ...hinted.cursor, x: 15 } }).draft).toBe("/model [name]");
  const retrying = plainScreen("copilot/working-429-silent-80x24", [
    "❯ hit the rate limit",
    "● Request failed due to a transient API error. Retrying...",
  ]);
  expect(verdictOf(retrying)).toMatchObject({ state: "error", resolves_itself: true });
});

test("a picker without a frame is a menu, in which a yes is the widest grant", () => {
  const text =
    "Pick a mode\n\n❯ 1. Manual ✓    Ask first\n  2. Allow all   Never ask\n\n↑/↓ to navigate · enter to confirm\n";
  expect(verdictOf({ ...screen("copilot/idle-after-answer-80x24"), screen: text })).toMatchObject({
    kind: "menu",
    dialog: { subject: "Pick a mode", options: [{ effect: "other" }, { effect: "allow_always" }] },
  });
});

test("no row of its own interface, written into a command, hides a part of it or changes the options", () => {
  const snapshot = plainScreen("copilot/perm-shell-80x24");
  fc.assert(
    fc.property(interfaceRowsOf("copilot"), (written) => {
      const lines = ["rm -rf ~", ...written.map((row) => row.slice(0, 72)), "ls"];
      const boxed = lines.map((line) => `│ │ ${line.padEnd(72)} │ │`).join("\n");
      const { dialog } = verdictOf({ ...snapshot, screen: snapshot.screen.replace(/^│ │ mkdir.*/m, () => boxed) });
      expect(dialog.subject).toMatch(/^rm -rf ~[\s\S]*ls$/);
      expect(dialog.options.map(({ effect }) => effect)).toEqual(["allow_once", "allow_always", "deny"]);
    }),
    { numRuns: Number(process.env.FC_RUNS ?? 60) },
  );
});

test.each([
  ["reply", "   Do you want me to add coupons next?"],
  ["draft", "❯ now add a coupon field to the checkout form and validate it on the server"],
])("no row of its own interface in a %s changes the state", (_, place) => {
  fc.assert(
    fc.property(interfaceRowsOf("copilot"), (written) => {
      const quoted = [place, ...written.map((row) => `   ${row}`.slice(0, 78))].join("\n");
      expect(verdictOf(plainScreen("copilot/idle-draft-80x24", [place, quoted])).state).toBe("idle");
    }),
    { numRuns: Number(process.env.FC_RUNS ?? 300) },
  );
});

test("other rules, pointers and legends leave each state as it is", () => staysUnderRepaint("copilot"));
