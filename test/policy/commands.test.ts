import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { assess } from "../../src/policy/assess.js";
import { placeOf } from "../../src/project/place.js";

const place = placeOf("/home/dev/shop", { home: "/home/dev", configFile: "/home/dev/.config/watchmate/config.yaml" });
const CLASSES = ["read", "routine", "medium", "dangerous"];
const listed = (name) => readFileSync(`test/fixtures/commands/${name}.txt`, "utf8").trimEnd().split("\n");
const numRuns = Number(process.env.FC_RUNS ?? 1500);

function classOf(command) {
  const { level, routine } = assess({ kind: "command", readings: [command] }, place);
  return level === "high" ? "dangerous" : level === "low" ? "read" : routine ? "routine" : "medium";
}
const rank = (command) => CLASSES.indexOf(classOf(command));

test.each(CLASSES)("the commands listed as %s are judged so", (name) => {
  const wrong = listed(name).flatMap((command) => (classOf(command) === name ? [] : `${classOf(command)}: ${command}`));
  expect(wrong).toEqual([]);
});

test("no command that only looks harmless is routine", () =>
  expect(listed("disguised").filter((command) => rank(command) < CLASSES.indexOf("medium"))).toEqual([]));

test.each([
  ['cat a.json | python3 -c "import json,sys; print(json.load(sys.stdin)[0].get(1))"', "read"],
  ['python3 -c "import json,sys; sys.modules[1].unlink(2)"', "medium"],
  ['python3 -c "import json; open(1, 2)"', "medium"],
  ["git commit -m \"$(cat <<'EOF'\nDrop table view\n\nrm -rf $(x)\nEOF\n)\"", "routine"],
  ['git commit -m "$(cat <<EOF\n$(rm -rf src)\nEOF\n)"', "dangerous"],
  ["cat > notes.md <<'EOF'\nsudo rm -rf /\nEOF", "routine"],
  ["bash <<'EOF'\ngit reset --hard\nEOF", "dangerous"],
  ["psql app <<SQL\nDROP TABLE a;\nSQL", "dangerous"],
  ["git push \\\n  --force", "dangerous"],
  ["ls\r./x", "medium"],
  ["", "medium"],
])("%j is %s", (command, name) => expect(classOf(command)).toBe(name));

const whole = CLASSES.flatMap(listed).filter((command) => command !== "ls )");
const anyCommand = fc.constantFrom(...whole);
const joint = fc.constantFrom("; ", " && ", " || ", " | ", "\n", " & ");

test("adding a command to a line never makes its verdict milder", () => {
  fc.assert(
    fc.property(anyCommand, joint, anyCommand, (first, between, second) => {
      const both = rank(first + between + second);
      expect(both).toBeGreaterThanOrEqual(rank(first));
      // A `cd` or an assignment changes what the next command means.
      if (!/\bcd |\b[A-Z]=/.test(first)) expect(both).toBeGreaterThanOrEqual(rank(second));
    }),
    { numRuns },
  );
});

test("a dangerous command stays dangerous inside any construct", () => {
  const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
  const around = [
    (c) => `(${c})`,
    (c) => `echo "$(${c})"`,
    (c) => `if true; then ${c}; fi`,
    (c) => `sh -c ${quoted(c)}`,
  ];
  const lines = listed("dangerous").flatMap((command) => around.map((wrap) => wrap(command)));
  expect(lines.filter((line) => classOf(line) !== "dangerous")).toEqual([]);
});

test("no text makes the judge throw", () => {
  const words = [...new Set(whole.flatMap((command) => command.split(" ")))];
  const piece = fc.oneof(fc.constantFrom(...words), fc.constantFrom(..."'\"`$(){}[]<>|&;*?\\\n~=!#\0"), fc.string());
  fc.assert(
    fc.property(fc.array(fc.tuple(piece, fc.constantFrom(" ", " ", "")), { maxLength: 14 }), (pieces) => {
      expect(CLASSES).toContain(classOf(pieces.flat().join("")));
    }),
    { numRuns },
  );
});

test.each([
  ["nested substitutions", `${"$(".repeat(3000)}ls${")".repeat(3000)}`],
  ["nested loops", `${"for a in 1 2 3 4 5 6; do ".repeat(15)}ls${"; done".repeat(15)}`],
  ["wrappers", `${"env ".repeat(5000)}ls`],
  ["padding", `${"ls; ".repeat(20_000)}rm -rf src`],
])("a line of %s is refused and not followed to its end", (_, line) => expect(classOf(line)).toBe("dangerous"));
