import fs from "node:fs";
import { expect, test } from "vitest";
import { plainText } from "../../../src/agents/kit/rows.js";
import { verdictOf } from "../../helpers/verdict.js";

const both = JSON.parse(fs.readFileSync("test/fixtures/panes/gemini-two-dialogs.json", "utf8"));
const rows = plainText(both.screen).split("\n");

test("above the trust box, the tool's dialog is the one that is offered", () => {
  expect(verdictOf(both)).toMatchObject({ kind: "permission", dialog: { action: "edit", truncated: false } });
});

test.each([
  ["the tool's dialog is out of sight", rows.slice(-15).join("\n")],
  ["the lower one is a menu", rows.join("\n").replaceAll("Trust ", "Theme ")],
])("none is offered when %s", (_, screen) => {
  expect(verdictOf({ ...both, screen })).toMatchObject({ state: "blocked", dialog: undefined });
});
