import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { agents } from "../src/agents/index.js";

/** A part may import those in later rows, and none beside it. */
const LAYERS = [
  ["cli"],
  ["commands", "api"],
  ["mcp", "web"],
  ["catalog"],
  ["tools"],
  ["workflows"],
  ["supervisor"],
  ["approvals"],
  ["inbox"],
  ["channels"],
  ["panes", "sessions", "casts", "clarifications", "checkpoints"],
  ["policy"],
  ["project"],
  ["store"],
  ["llm"],
  ["agents"],
  ["core"],
  ["terminal"],
  ["system"],
  ["text"],
];

const sources = new Map(
  ["src", "tools"]
    .flatMap((root) => fs.readdirSync(root, { recursive: true }).map((name) => path.join(root, name)))
    .filter((file) => /(?<!\.d)\.ts$/.test(file))
    .map((file) => [file, fs.readFileSync(file, "utf8")]),
);
const partOf = (file) => /^(?:src\/)?(\w+)/.exec(file)[1];
const layerOf = (file) => LAYERS.findIndex((parts) => parts.includes(partOf(file)));

function importsOf(file, pattern = /(?:from |import\()"(\.[^"]+)\.js"/g) {
  return [...sources.get(file).matchAll(pattern)]
    .map(([, target]) => path.join(path.dirname(file), `${target}.ts`))
    .filter((target) => sources.has(target));
}

test("every file has a layer, and imports run downwards", () => {
  expect([...sources.keys()].filter((file) => layerOf(file) < 0)).toEqual([]);
  const upwards = [...sources.keys()].flatMap((file) =>
    importsOf(file)
      .filter((target) => partOf(target) !== partOf(file) && layerOf(target) <= layerOf(file))
      .map((target) => `${file} → ${target}`),
  );
  expect(upwards).toEqual([]);
});

test("no import runs in a circle, also of types", () => {
  const cleared = new Set();
  const circleFrom = (file, trail) => {
    if (trail.includes(file)) return [...trail.slice(trail.indexOf(file)), file].join(" → ");
    if (cleared.has(file)) return undefined;
    cleared.add(file);
    return importsOf(file)
      .map((target) => circleFrom(target, [...trail, file]))
      .find(Boolean);
  };
  expect([...sources.keys()].flatMap((file) => circleFrom(file, []) ?? [])).toEqual([]);
});

test("an exported type has a name of its own", () => {
  const names = [...sources.values()].flatMap((text) =>
    [...text.matchAll(/^export (?:interface|type|class) (\w+)/gm)].map(([, name]) => name),
  );
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

test("zod is imported as a namespace, so that the build can leave out what is not used", () => {
  expect([...sources].filter(([, text]) => text.includes('import { z } from "zod"')).map(([file]) => file)).toEqual([]);
});

test("only src/mcp imports the MCP SDK", () => {
  const users = [...sources].filter(([, text]) => text.includes('"@modelcontextprotocol/')).map(([file]) => file);
  expect(new Set(users.map(partOf))).toEqual(new Set(["mcp"]));
});

test("outside src/agents, no code names an agent or reaches into its folder", () => {
  const own = agents.filter(({ id }) => fs.existsSync(`src/agents/${id}`)).map(({ id }) => id);
  // A model's name, such as claude-sonnet, is not the agent's.
  const named = new RegExp(`["'\`][^"'\`\\n]*(?<![\\w-])(?:${own.join("|")})(?![\\w-])`);
  const naming = [...sources]
    .filter(([file]) => partOf(file) !== "agents")
    .flatMap(([file, text]) => text.split("\n").map((line) => `${file}: ${line.replace(/^\s*(?:\/\/|\/?\*).*/, "")}`))
    .filter((line) => named.test(line));
  expect(naming).toEqual([]);
});
