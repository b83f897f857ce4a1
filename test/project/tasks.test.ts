import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { justRecipes } from "../../src/project/tasks/just-recipes.js";
import { makeTargets } from "../../src/project/tasks/make-targets.js";
import { packageScripts } from "../../src/project/tasks/package-scripts.js";

const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "watchmate-tasks-")));
afterAll(() => fs.rmSync(folder, { recursive: true }));
const numRuns = Number(process.env.FC_RUNS ?? 300);
const put = (name, text) => fs.writeFileSync(path.join(folder, name), text);
const textOf = (pieces) =>
  fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ maxLength: 3 })), { maxLength: 60, size: "max" })
    .map((all) => all.join(""));
const make = (targets) => makeTargets(folder, { targets, files: [], settings: new Map() });
const scriptsOf = ({ bodies }) => bodies.map(({ script }) => script);

/** For each task, the later tasks that it needs. */
const graph = fc
  .array(fc.uniqueArray(fc.nat(5), { maxLength: 3 }), { minLength: 6, maxLength: 6 })
  .map((all) => all.map((needs, at) => needs.filter((other) => other > at)));
const reached = (needs, at = 0) => [...new Set([at, ...needs[at].flatMap((other) => reached(needs, other))])];

test("any makefile is read to its end, and to bounded size", () => {
  const pieces = [
    ..."\n\n\t\t :=;%#()$,|",
    "\\\n",
    "$(",
    "a",
    "b",
    "$(a)",
    "a = $(a)$(a)\n",
    "a += $(b)\n",
    "a := $(a)$(a)\n",
  ];
  const words = [
    "define a\n",
    "endef\n",
    "ifdef a\n",
    "else\n",
    "endif\n",
    "include Makefile\n",
    "%: %.a\n",
    "a: b\n",
    "$(call a,",
    "$(foreach a,b b,",
    "$(shell ",
  ];
  fc.assert(
    fc.property(textOf([...pieces, ...words]), (text) => {
      put("Makefile", text);
      expect([...scriptsOf(make([])), ...scriptsOf(make(["a"]))].join().length).toBeLessThan(5_000_000);
    }),
    { numRuns },
  );
});

test("a makefile whose values keep doubling is given up", () => {
  put(
    "Makefile",
    `a := x y\n${"a := $(a)$(a)\n".repeat(12)}b = $(foreach c,$(a),$(foreach d,$(a),$(a)))\n$(a): $(b)\ninclude Makefile\n`,
  );
  expect(make([]).complete).toBe(false);
});

test.skipIf(spawnSync("make", ["--version"]).error)("the recipes found are those that make itself would run", () => {
  const line = fc.constantFrom(
    "echo $@ $(A)",
    "@echo $(B:.c=.o) $@",
    "-echo $(call F,$@)",
    "echo $$A $(addprefix x/,$(B)) $@",
  );
  fc.assert(
    fc.property(graph, fc.array(line, { minLength: 6, maxLength: 6 }), (needs, lines) => {
      const rules = needs.map(
        (each, at) => `t${at}: ${each.map((other) => `t${other}`).join(" ")} # a\n\t${lines[at]}\n`,
      );
      put("Makefile", `A = $(B) \\\n z\nB := a.c\nB += b.c\nF = <$(1)>\n${rules.join("")}`);
      const real = spawnSync("make", ["-n"], { cwd: folder, encoding: "utf8", env: { PATH: process.env.PATH } }).stdout;
      const spaced = (all) => all.map((each) => each.replace(/ +/g, " ")).sort();
      expect(spaced(scriptsOf(make([])))).toEqual(spaced(real.trim().split("\n")));
    }),
    { numRuns: numRuns / 10 },
  );
});

test("any justfile is read to its end, and to bounded size", () => {
  const pieces = [
    ..."\n\n :=()*+/\"'`#@[]",
    "\n  ",
    "{{",
    "}}",
    "a",
    "b",
    "&&",
    "a := a + a\n",
    "a b: (a b + b)\n",
    "alias b := a\n",
    "import 'justfile'\n",
    "#!/bin/sh",
  ];
  fc.assert(
    fc.property(textOf(pieces), (text) => {
      put("justfile", text);
      expect([[], ["a", "b"]].flatMap((words) => scriptsOf(justRecipes(folder, words))).join().length).toBeLessThan(
        5_000_000,
      );
    }),
    { numRuns },
  );
});

test("a recipe brings exactly the recipes that it depends on", () => {
  fc.assert(
    fc.property(graph, fc.constantFrom("\n", "\r\n"), (needs, end) => {
      put(
        "justfile",
        needs
          .map((each, at) => `t${at}: ${each.map((other) => `t${other}`).join(" ")}${end}  echo ${at}${end}`)
          .join(end),
      );
      expect(scriptsOf(justRecipes(folder, [])).sort()).toEqual(
        reached(needs)
          .map((at) => `echo ${at}`)
          .sort(),
      );
    }),
    { numRuns: numRuns / 3 },
  );
});

test("any JSON in a package.json gives only the scripts that it has", () => {
  const scripts = fc.dictionary(fc.constantFrom("test", "pretest", "posttest", "lint"), fc.jsonValue());
  fc.assert(
    fc.property(scripts, fc.jsonValue(), (all, workspaces) => {
      put("package.json", JSON.stringify({ scripts: all, workspaces: Array.isArray(workspaces) ? [] : workspaces }));
      const wanted =
        "test" in all ? [all.pretest, all.test, all.posttest].filter((each) => typeof each === "string") : [];
      expect(scriptsOf(packageScripts(folder, { names: ["test"], workspaces: [] }))).toEqual(wanted);
    }),
    { numRuns },
  );
});
