// What every agent in the list must provide, so that a new one cannot leave a safety rule out.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { agents, agentsWith } from "../../src/agents/index.js";
import { parseKeys } from "../../src/panes/nudge/key-names.js";
import { identify } from "../../src/panes/processes/identify.js";
import { screens } from "../helpers/screens.js";
import { verdictOf } from "../helpers/verdict.js";

const host = { env: {}, home: "/home/dev" };

test("ids and programs are unique, and every folder is in the list", () => {
  for (const key of ["id", "program"]) expect(new Set(agents.map((agent) => agent[key])).size).toBe(agents.length);
  const folders = fs.readdirSync("src/agents").filter((name) => !/\.ts$|^(?:kit|others)$/.test(name));
  expect(agents.map(({ id }) => id)).toEqual(expect.arrayContaining(folders));
});

test.each(agents)("$id is known by its process, also under node and Nix", ({ id, program }) => {
  for (const argv of [[program], ["node", `/usr/local/bin/${program}`], [`/nix/store/x/bin/.${program}-wrapped`]])
    expect(identify([argv], "")).toMatchObject({ name: id, role: "agent" });
});

describe.each(agentsWith("screen"))("$id's screen", ({ id, screen, controlFiles, testedVersion }) => {
  const scenes = Object.entries(screens).filter(
    ([name, scene]) => name.startsWith(`${id}/`) && scene.expect.agent === id,
  );

  test("has a tested version with its recipe, control files, and fixtures of each state", () => {
    expect(testedVersion).toMatch(/^\d/);
    expect(fs.existsSync(`test/live/agents/${id}.ts`)).toBe(true);
    expect(controlFiles).not.toHaveLength(0);
    expect(scenes.map(([, scene]) => scene.expect.state)).toEqual(
      expect.arrayContaining(["idle", "working", "blocked"]),
    );
  });

  test("declares its keys, and none that only shows more also widens or interrupts", async () => {
    const { interrupt, widen, view, expand, clearDraft } = (await screen()).keys;
    expect(interrupt).not.toHaveLength(0);
    const all = [...interrupt, ...widen, ...view, ...(clearDraft ? [clearDraft] : [])];
    expect(parseKeys(all.join(" "))).toEqual(all);
    expect(view.filter((key) => [...widen, ...interrupt].includes(key))).toEqual([]);
    if (expand) expect(view).toContain(expand);
  });

  test("takes no standing grant for a one-time approval", async () => {
    const { labels } = await screen();
    const grants = [
      "Yes, and don't ask again",
      "Allow always",
      "Always allow",
      "Allow for this session",
      "Yes, allow all",
    ];
    for (const pattern of Object.values(labels)) expect(grants.filter((label) => pattern.test(label))).toEqual([]);
  });

  test("is known behind ssh by its idle screen", () => {
    const idle = scenes.filter(([, scene]) => scene.expect.state === "idle");
    const relayed = idle.map(([, { snapshot }]) =>
      verdictOf({ ...snapshot, command: "ssh", processes: [["ssh", "box"]] }),
    );
    expect(relayed.some(({ agent, state }) => agent !== "none" && state === "idle")).toBe(true);
  });
});

test.each(agentsWith("registration"))("$id's registration lies under the user's home", ({ registration }) => {
  expect(registration.files(host)).not.toHaveLength(0);
  for (const file of registration.files(host)) expect(file).toMatch(/^\/home\/dev\//);
  expect(JSON.stringify(registration.launchFields(["/bin/node", "serve"]))).toMatch(/\/bin\/node.*serve/);
});

test.each(agentsWith("logs"))("$id's log source loads", async ({ logs }) => {
  expect(await logs()).toHaveProperty("logsPending");
});
