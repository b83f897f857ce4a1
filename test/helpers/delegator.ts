import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { cli, createSandbox } from "./sandbox.js";
import { screen } from "./screens.js";

/** Passes for Claude Code: it notes its arguments, logs its prompt and a reply, and shows an idle screen. */
const AGENT = `#!/usr/bin/env node
const fs = require("fs"), { HOME } = process.env, id = "00000000-0000-4000-8000-" + String(process.pid).padStart(12, "0");
const prompt = process.argv.at(-1), cwd = process.cwd();
if (prompt.includes("Ask first")) require("child_process").execFileSync(process.execPath, [${JSON.stringify(cli)}, "ask", "Which?", "--work-continues"]);
if (prompt.includes("Stay on")) process.on("SIGHUP", () => {});
if (prompt.includes("crash")) { console.log("No licence found"); process.exit(3); }
const put = (file, text) => (fs.mkdirSync(require("path").dirname(file), { recursive: true }), fs.writeFileSync(file, text));
put(HOME + "/started.json", JSON.stringify({ args: process.argv.slice(2), cwd, env: process.env }));
const record = (type, content, more) => JSON.stringify({ type, uuid: type, sessionId: id, cwd, timestamp: new Date().toISOString(), message: { role: type, content, ...more } }) + "\\n";
setTimeout(() => {
  put(HOME + "/.claude/projects/p/" + id + ".jsonl", record("user", prompt) + record("assistant", [{ type: "text", text: "All done." }], { stop_reason: "end_turn" }));
  put(HOME + "/.claude/sessions/" + process.pid + ".json", JSON.stringify({ pid: process.pid, sessionId: id, status: "idle" }));
  process.stdout.write(fs.readFileSync(HOME + "/screen", "utf8").trimEnd().replaceAll("\\n", "\\r\\n"));
}, 500);
setTimeout(() => {}, 600000);
`;

export function delegator({ onTestFinished }) {
  const box = createSandbox();
  onTestFinished(box.dispose);
  fs.chmodSync(box.write("bin/claude", AGENT), 0o755);
  box.write("screen", screen("claude/idle-after-answer-80x24").screen);
  const identity = "git config --global user.name Dev; git config --global user.email dev@example.com";
  const sh = async (script, folder = ".") => {
    const env = { HOME: box.home, PATH: process.env.PATH };
    return (await execa("sh", ["-ec", script], { cwd: path.resolve(box.home, folder), env, extendEnv: false })).stdout;
  };
  return {
    box,
    sh,
    /** A repository with one commit, which holds `src/a.txt` and what `setup` makes. */
    async repository(name, setup = ":") {
      box.write(`${name}/src/a.txt`, "a");
      await sh(`${identity}; git init -qb main; ${setup}; git add -A; git commit -qm Start`, name);
      return path.join(box.home, name);
    },
    start: (args, options) => box.call("start_agent", { agent: "claude", ...args }, options),
    started: () => JSON.parse(fs.readFileSync(path.join(box.home, "started.json"), "utf8")),
  };
}

export const ADD_SUBMODULE = "git -c protocol.file.allow=always submodule -q add ../prices vendor/prices";
