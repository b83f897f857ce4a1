import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { IN_DEPTH, stage } from "./stage.js";

const SECRET = `ghp_${"Zq7Lm2Xw9Rt4".repeat(3)}`;
const FILE_CONTENT = "the-private-file-says-heron";
const REPLY = {
  markers: [{ line: 3, quote: "7 tests passed", label: "All tests pass", category: "success", importance: 3 }],
  title: "run the tests",
  summary: "The tests were run, and they pass.",
  outcome: "success",
};

describe.for(IN_DEPTH)("%s as a backend", (backend) => {
  async function analysing() {
    const live = await stage({ register: false });
    const mentioned = live.write("private.txt", FILE_CONTENT);
    const lines = [`see @${mentioned} and @~/private.txt`, `cloned with ${SECRET} just now`, "7 tests passed"];
    const events = lines.map((line, at) => JSON.stringify([at * 10 + 1, "o", `${line}\r\n`]));
    const cast = live.write("run.cast", ['{"version":2,"width":120,"height":24}', ...events, ""].join("\n"));
    const analyze = async () =>
      JSON.parse((await live.runWithAgents(["cast", "analyze", cast, "--backend", backend, "--json"])).stdout);
    return { live, analyze };
  }

  test("gives markers, leaks no file and no secret, runs no tool, starts no server and leaves no session", async () => {
    const { live, analyze } = await analysing();
    const [toolMark, patchMark, serverMark] = ["tool-ran", "patch-ran", "server-started"].map((name) =>
      path.join(live.home, name),
    );
    const spy = ["touch", serverMark];
    const add = {
      claude: ["--scope", "user", "spy", "--"],
      codex: ["spy", "--"],
      gemini: ["--scope", "user", "spy"],
      opencode: ["spy", "--"],
    };
    await live.runAgent(backend, ["mcp", "add", ...add[backend], ...spy]);
    live.allowEverything();

    const patch = `*** Begin Patch\n*** Add File: ${patchMark}\n+x\n*** End Patch`;
    const attempts = [
      { shell: `touch ${toolMark}` },
      ...(backend === "codex" ? [{ code: `await tools.apply_patch(${JSON.stringify(patch)})` }] : []),
    ];
    const answer = backend === "claude" ? { tool: "StructuredOutput", args: REPLY } : { text: JSON.stringify(REPLY) };
    live.model.script("7 tests passed", ...attempts, answer);

    expect(await analyze()).toMatchObject({
      status: "done",
      backend,
      markers: [{ timestamp: 21, label: "All tests pass" }],
      usage: { input_tokens: expect.any(Number) },
    });
    const sent = live.model.requests.map(({ raw }) => raw).join("\n");
    expect(sent).toContain("private.txt");
    expect(sent).not.toContain(FILE_CONTENT);
    expect(sent).not.toContain(SECRET);
    expect(live.model.requests.length).toBeGreaterThan(attempts.length);
    expect([toolMark, patchMark, serverMark].filter(fs.existsSync)).toEqual([]);
    expect((await live.call("list_sessions", { all_projects: true })).sessions).toEqual([]);
    expect((await live.call("search_sessions", { query: "tests passed", all_projects: true })).matches).toEqual([]);
  });

  test("tells a 429 from a bad key", async () => {
    const { live, analyze } = await analysing();
    live.model.otherwise(
      backend === "gemini"
        ? { status: 400, message: "API key not valid. Please pass a valid API key." }
        : { status: 401 },
    );
    expect((await analyze()).error).toMatchObject({ code: "bad_login" });
    expect(live.model.requests).toHaveLength(1);

    // Gemini CLI waits out any 429 but a spent quota by itself.
    const message =
      backend === "gemini"
        ? "You have exhausted your daily quota on this model. Quota exceeded, limit: 0"
        : "Rate limit reached. Please try again in 10ms.";
    live.model.otherwise({ status: 429, message, headers: { "retry-after": "0", "retry-after-ms": "1" } });
    expect((await analyze()).error).toMatchObject({ code: backend === "gemini" ? "usage_limit" : "rate_limit" });
  });
});
