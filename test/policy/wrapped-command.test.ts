import { expect, test } from "vitest";
import { commandOnRows } from "../../src/panes/dialog/action.js";
import { assess } from "../../src/policy/assess.js";
import { placeOf } from "../../src/project/place.js";

const place = placeOf("/home/dev/shop", { home: "/home/dev", configFile: "/home/dev/config.yaml" });

test.each([
  ["git status\nls", 80, "low"],
  ["git status --short --branch && git reset\n--hard", 50, "high"],
  ["cat packages/checkout/config/local/.e\nnv", 40, "high"],
  ["echo checking that the build is fine\n./x.sh", 44, "medium"],
  [Array(9).fill("echo checking that the build is fine").join("\n"), 44, "medium"],
])("the rows %j in %i columns are %s on their strictest reading", (rows, columns, level) => {
  expect(assess(commandOnRows(rows, columns), place).level).toBe(level);
});
