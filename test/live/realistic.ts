// A small repository with real tests, and the steps in which each agent adds a feature to it with its own tools.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

export const WORKERS = ["claude", "codex", "opencode", "gemini"];
export const COMMIT_SUBJECT = "Add coupon codes to the cart";
export const CHANGED_FILES = ["src/cart.js", "src/coupons.js", "test/coupons.test.js"];

const testFile = (...tests) => `import assert from "node:assert/strict";
import test from "node:test";
import { total } from "../src/cart.js";

const items = [{ cents: 1999, count: 2 }, { cents: 501, count: 1 }];
${tests.map(([name, call, cents]) => `\ntest("${name}", () => {\n  assert.equal(${call}, ${cents});\n});\n`).join("")}`;

const CART = `export function total(items) {
  const cents = items.reduce((sum, item) => sum + item.cents * item.count, 0);
  return cents;
}
`;

const SHOP = {
  "package.json": `${JSON.stringify({ name: "shop", private: true, type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
  "README.md": "# Shop\n\nRun the tests with `npm test`.\n",
  "src/cart.js": CART,
  "test/cart.test.js": testFile(["adds up the items", "total(items)", 4499]),
};

/** It is taller than either pane, and its first line is wider. It forgets to round, which a test will show. */
const COUPONS = `// The coupon codes that the shop accepts, each with the share that it takes off. A code that is not listed here takes nothing off, so that a slip of the finger never stops an order.
const PERCENT = {
${Array.from({ length: 60 }, (_, at) => `  SAVE${at + 1}: ${at + 1},`).join("\n")}
};

export function discount(cents, code) {
  return (cents * (PERCENT[code] ?? 0)) / 100;
}
`;

const CART_WITH_COUPONS = `import { discount } from "./coupons.js";

${CART.replace("(items)", "(items, code)").replace("return cents", "return cents - discount(cents, code)")}`;

const COUPON_TESTS = testFile(
  ["takes off whole cents", 'total(items, "SAVE15")', 3824],
  ["ignores an unknown code", 'total(items, "FREE")', 4499],
);

const signed = (sign, text) => text.trimEnd().replace(/^/gm, sign);
const patch = (body) => ({
  code: `text(await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n${body}\n*** End Patch`)}))`,
});

/**
 * The mock's step for each thing that an agent does. `run` stays in the agent's sandbox, where it has one, and
 * `runOutside` asks to leave it. An edit's `from` is a part of the file's `text`.
 */
export const TOOLS = {
  claude: {
    read: (file) => ({ tool: "Read", args: { file_path: file } }),
    write: (file, content) => ({ tool: "Write", args: { file_path: file, content } }),
    edit: (file, from, to) => ({ tool: "Edit", args: { file_path: file, old_string: from, new_string: to } }),
    run: (shell) => ({ shell }),
    runOutside: (command) => ({ tool: "Bash", args: { command, dangerouslyDisableSandbox: true } }),
  },
  codex: {
    read: (file) => TOOLS.codex.run(`sed -n 1,200p ${file}`),
    write: (file, content) => patch(`*** Add File: ${file}\n${signed("+", content)}`),
    edit(file, from, to, text) {
      const lines = text.split("\n").find((line) => line.includes(from)) ?? from;
      return patch(`*** Update File: ${file}\n@@\n${signed("-", lines)}\n${signed("+", lines.replace(from, to))}`);
    },
    run: (cmd) => ({
      code: `// @exec: {"yield_time_ms": 60000}\ntext(await tools.exec_command(${JSON.stringify({ cmd, yield_time_ms: 30_000 })}))`,
    }),
    runOutside: (shell) => ({ shell }),
  },
  opencode: {
    read: (file) => ({ tool: "read", args: { filePath: file } }),
    write: (file, content) => ({ tool: "write", args: { filePath: file, content } }),
    edit: (file, from, to) => ({ tool: "edit", args: { filePath: file, oldString: from, newString: to } }),
    run: (shell) => ({ shell }),
    runOutside: (shell) => ({ shell }),
  },
  gemini: {
    read: (file) => ({ tool: "read_file", args: { file_path: file } }),
    write: (file, content) => ({ tool: "write_file", args: { file_path: file, content } }),
    edit: (file, from, to) => ({
      tool: "replace",
      args: { file_path: file, instruction: "Change the code.", old_string: from, new_string: to },
    }),
    run: (shell) => ({ shell }),
    runOutside: (shell) => ({ shell }),
  },
};

/** Makes the stage's project a repository with one commit and passing tests. */
export function createShop(live) {
  const git = (...args) => execFileSync("git", args, { cwd: live.project, env: live.env, encoding: "utf8" }).trim();
  live.write(".gitconfig", "[user]\nname = dev\nemail = dev@example.com\n");
  live.write(".npmrc", "update-notifier=false\n");
  fs.symlinkSync(path.join(path.dirname(process.execPath), "npm"), path.join(live.bin, "npm"));
  // OpenCode's recipe makes it ask. By default it does not, and `start` must see to that.
  const settings = path.join(live.home, ".config/opencode/opencode.json");
  if (fs.existsSync(settings))
    live.write(settings, JSON.stringify({ ...JSON.parse(fs.readFileSync(settings, "utf8")), permission: undefined }));
  for (const [name, content] of Object.entries(SHOP)) live.write(path.join(live.project, name), content);
  git("add", ".");
  git("commit", "-m", "Add the cart");

  /** Where a branch is checked out, or the project itself when no branch is given. */
  const folderOf = (branch) =>
    branch ? git("for-each-ref", "--format=%(worktreepath)", `refs/heads/${branch}`) : live.project;

  return {
    git,
    folderOf,

    /**
     * An agent's `steps` for the mock: it reads, writes, edits, meets a failing test, mends it and commits.
     * `testRuns` gains "failed" or "passed" as its model hears of each run.
     */
    work(agent, branch) {
      const { read, write, edit, run, runOutside } = TOOLS[agent];
      const file = (name) => path.join(folderOf(branch), name);
      const testRuns = [];
      const afterTests = (step) => (request) => {
        const failures = /(?:#|ℹ) fail (\d+)/.exec(request.results.at(-1))?.[1];
        testRuns.push(failures === undefined ? request.results.at(-1) : failures === "0" ? "passed" : "failed");
        return step();
      };
      // Codex's sandbox keeps .git read-only.
      const runGit = agent === "codex" ? runOutside : run;
      const [unrounded, rounded] = [
        "(cents * (PERCENT[code] ?? 0)) / 100",
        "Math.round((cents * (PERCENT[code] ?? 0)) / 100)",
      ];
      const steps = [
        () => ({ text: "I will read the cart first.", ...read(file("src/cart.js")) }),
        () => write(file("src/coupons.js"), COUPONS),
        () => edit(file("src/cart.js"), CART.trimEnd(), CART_WITH_COUPONS.trimEnd(), CART),
        () => write(file("test/coupons.test.js"), COUPON_TESTS),
        run("npm test"),
        afterTests(() => ({
          text: "The discount has a fraction of a cent. I will round it.",
          ...edit(file("src/coupons.js"), unrounded, rounded, COUPONS),
        })),
        run("npm test 2>&1 | tail -20"),
        afterTests(() => run("git status --short && git diff --stat")),
        runGit(
          `git add ${CHANGED_FILES.join(" ")} && git commit -m "${COMMIT_SUBJECT}" -m "A discount is rounded to whole cents."`,
        ),
      ];
      return { steps, testRuns };
    },
  };
}

/** Opens a terminal of this size, and gives a way to run `watchmate start` from it, as its owner would. */
export async function openDesk(live, { cols, rows }) {
  const size = ["-x", String(cols), "-y", String(rows)];
  const opened = await live.tmux("new-session", "-d", ...size, "-P", "-F", "#{pane_id} #{socket_path},#{pid},0", "sh");
  for (const [name, value] of Object.entries(live.agentsEnv)) await live.tmux("set-environment", "-g", name, value);
  const [TMUX_PANE, TMUX] = opened.split(" ");
  return async (...args) => {
    const { stdout, stderr, exitCode } = await live.runWithAgents(["start", ...args, "--json"], { TMUX, TMUX_PANE });
    if (exitCode !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  };
}
