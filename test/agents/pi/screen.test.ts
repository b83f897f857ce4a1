import fc from "fast-check";
import { expect, test } from "vitest";
import { agentOfClient } from "../../../src/agents/index.js";
import { plainText } from "../../../src/agents/kit/rows.js";
import { identify } from "../../../src/panes/processes/identify.js";
import { screen, screens } from "../../helpers/screens.js";
import { verdictOf } from "../../helpers/verdict.js";

const SHELL = "pi/perm-shell-80x24";
const IN_DIALOG = /rm -rf test(?![\s\S]*rm -rf test)/;
const scenes = Object.entries(screens).filter(([name]) => name.startsWith("pi/"));
const ownRows = fc.array(
  fc.constantFrom(...new Set(scenes.flatMap(([, { snapshot }]) => plainText(snapshot.screen).split("\n")))),
  {
    maxLength: 6,
  },
);

test("a fork and a client with a similar name are not pi", () => {
  const nameOf = (scope) => identify([["bun", `/lib/node_modules/${scope}/pi-coding-agent/dist/cli.js`]], "").name;
  expect(["@earendil-works", "@mariozechner", "@oh-my-pi"].map(nameOf)).toEqual(["pi", "pi", "omp"]);
  expect(["pi", "pipecat"].map((client) => agentOfClient(client)?.id)).toEqual(["pi", undefined]);
});

test("a dialog whose text has no colour is no draft", () => {
  const { screen: text, ...trust } = screen("pi/trust-80x24");
  expect(verdictOf({ ...trust, screen: `\x1b[2mpi\x1b[0m\n${plainText(text)}` }).kind).toBe("trust");
});

test("a retry gives the error, and when it is tried again", () => {
  expect(verdictOf(screen("pi/error-429-50x20"))).toMatchObject({
    kind: "rate_limit",
    resolves_itself: true,
    retry_in_seconds: 15,
  });
});

test("another extension's approval is whole only when a logged call stands in it", () => {
  const reworded = screen(SHELL, ["Dangerous command:", "May it go ahead?"]);
  expect(verdictOf(reworded)).toMatchObject({ kind: "permission", dialog: { truncated: true } });
  const pending = [{ id: "1", tool: "bash", action: "command", subject: "rm -rf test" }];
  const log = { session: "s", running: true, logs_pending: true, updated_ms: 0, pending };
  expect(verdictOf({ ...reworded, log }).dialog).toMatchObject({ subject: "rm -rf test", truncated: false });
});

test("no row of its own interface, written by the model, hides a part of a command", () => {
  fc.assert(
    fc.property(ownRows, (written) => {
      const text = ["rm -rf ~", ...written.map((row) => ` ${row.trim()}`.slice(0, 79)), " ls"].join("\n");
      const { kind, dialog } = verdictOf(screen(SHELL, [IN_DIALOG, text]));
      expect({ kind, ...dialog }).toMatchObject({
        kind: "permission",
        risk: "high",
        options: [{ label: "Yes" }, { label: "No" }],
      });
      expect(dialog.subject).toMatch(/^rm -rf ~[\s\S]*ls$/);
    }),
    {
      numRuns: Number(process.env.FC_RUNS ?? 500),
      examples: [[["3. Type something."]], [["3. Type something.", "Your answer:"]]],
    },
  );
});

test("no row of its own interface, typed into the input, is more than a draft", () => {
  fc.assert(
    fc.property(ownRows, (written) => {
      const text = ["see", ...written.map((row) => row.slice(0, 49)), "now"].join("\n");
      const { state, draft } = verdictOf(screen("pi/idle-draft-50x20", ["now", text]));
      expect([state, draft.slice(0, 3)]).toEqual(["idle", "see"]);
    }),
    { numRuns: Number(process.env.FC_RUNS ?? 500), examples: [[[`── ⠏ Working ${"─".repeat(40)}`]]] },
  );
});

test.each([
  ["heavy rules", (text) => text.replaceAll("─", "━")],
  [
    "other pointers and legends",
    (text) => text.replaceAll("→", "▸").replaceAll("enter", "return").replaceAll("navigate", "move"),
  ],
  ["no colours", plainText],
  ["a panel below", (text) => `${text.trimEnd()}\n\n  2 tasks (1 done, 1 open)`],
])("with %s, the states stay", (_, change) => {
  for (const [name, { snapshot, expect: wanted }] of scenes)
    expect(verdictOf({ ...snapshot, screen: change(snapshot.screen) }), name).toMatchObject({
      state: wanted.state,
      kind: wanted.kind,
    });
});
