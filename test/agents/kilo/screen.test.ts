import { expect, test } from "vitest";
import { screen } from "../../helpers/screens.js";
import { verdictOf } from "../../helpers/verdict.js";

test("only one button is selected, though its theme paints them all", () => {
  const { options } = verdictOf(screen("kilo/perm-shell-80x24")).dialog;
  expect(options.map(({ keys }) => keys)).toEqual(["Enter", "Right Enter", "Right Right Enter"]);
});

test("the sidebar is no part of a dialog", () => {
  expect(verdictOf(screen("kilo/perm-mcp-160x50")).dialog).toMatchObject({
    subject: "watchmate_list_panes",
    detail: "Tool: watchmate_list_panes",
  });
});

test("the field for feedback is empty, under Kilo's name too", () => {
  expect(verdictOf(screen("kilo/perm-shell-reject-feedback-80x24")).draft).toBeUndefined();
});
