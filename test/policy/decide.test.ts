import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { approvalSettings } from "../../src/core/config/approvals.js";
import { loadConfig } from "../../src/core/config/load.js";
import { paneSettings } from "../../src/core/config/panes.js";
import { assess } from "../../src/policy/assess.js";
import { decide } from "../../src/policy/decide.js";
import { wildcardMatch } from "../../src/policy/wildcard.js";
import { placeOf } from "../../src/project/place.js";

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "watchmate-policy-")));
afterAll(() => fs.rmSync(home, { recursive: true }));
const at = (name) => path.join(home, name);
for (const folder of ["shop/src", "other", ".ssh"]) fs.mkdirSync(at(folder), { recursive: true });
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
    cwd: at("shop"),
    env: { PATH: process.env.PATH, HOME: home },
  });
git("init", "-qb", "main");
git("commit", "-qm", "First", "--allow-empty");
git("worktree", "add", "-qb", "feat", "../shop-feat");
fs.symlinkSync("../.ssh/id_rsa", at("shop/notes.txt"));
fs.symlinkSync("../other", at("shop/out"));

const schema = z.object({ ...approvalSettings, ...paneSettings });
const placeAt = (folder) => placeOf(at(folder), { home, configFile: at("settings/mine.yaml") });
const run = (line) => ({ kind: "command", readings: [line] });
const edit = (file) => ({ kind: "edit", files: [{ path: file }] });
const decided = (action, config, { folder = "shop", ...request } = {}) =>
  decide({ effect: "allow_once", unattended: true, action, place: placeAt(folder), ...request }, schema.parse(config));

describe("by real path", () => {
  test.each([
    [edit("src/a.ts"), "medium", true],
    [edit("../shop-feat/a.ts"), "medium", false],
    [edit(".claude/worktrees/a/src/a.ts"), "medium", true],
    [edit("out/a.ts"), "medium", false],
    [edit("src/…/a.ts"), "medium", false],
    [edit("notes.txt"), "high", false],
    [edit("out/../.zshrc"), "high", false],
    [edit(".claude/commands/a.md"), "high", false],
    [edit(".git/worktrees/a/gitdir"), "high", false],
    [edit("~/settings/mine.yaml"), "high", false],
    [{ kind: "read", files: [{ path: "~/other/a.md" }] }, "medium", false],
    [run("cat *.txt"), "high", false],
    [run("cd out && npm test"), "medium", false],
    [run("git push"), "high", false],
    [run("cd ../shop-feat && npm test"), "medium", false],
    [{ kind: "fetch", urls: ["https://example.com"] }, "medium", false],
    [{ kind: "tool", name: "orders.get_order" }, "medium", false],
    [{ kind: "tool", name: "github — Merge Pull Request Tool" }, "high", false],
    [{ kind: "tool", name: "db.query", arguments: '{"sql":"DROP TABLE a"}' }, "high", false],
    [{ kind: "tool", name: "box.run", arguments: '{"command":"git reset --hard"}' }, "high", false],
  ])("%j is %s", (action, level, routine) => expect(assess(action, placeAt("shop"))).toMatchObject({ level, routine }));

  test("a test run in the pane's own folder is routine, also where that is no project", () =>
    expect(assess({ kind: "command", readings: ["npm test"] }, placeAt("")).routine).toBe(true));
  test("a home folder is no project", () => expect(assess(edit("a.txt"), placeAt("")).routine).toBe(false));

  test("a made-up pointer does not add a worktree", () => {
    fs.mkdirSync(at("shop/.git/worktrees/forged"));
    fs.writeFileSync(at("shop/.git/worktrees/forged/gitdir"), at("other/.git"));
    expect(placeAt("shop").worktrees).toEqual([at("shop"), at("shop-feat")]);
  });
});

describe("the owner's rules", () => {
  const rules = [
    { command: "*prod*", then: "ask" },
    { command: "./e2e.sh*", in: "~/shop", then: "approve" },
    { command: "./scripts/*", then: "approve" },
    { command: "pip install*", then: "deny", message: "Use uv." },
    { command: "git stash*", then: "ask" },
    { edit: "migrations/**", then: "ask" },
    { edit: "~/other/**", then: "approve" },
    { read: "*.csv", then: "deny" },
    { tool: "orders.get_*", then: "approve" },
    { fetch: "*.example.com", then: "approve" },
  ];

  test.each([
    [run("timeout 60 ./e2e.sh --headless 2>&1 | tail"), "approve"],
    [run("./e2e.sh; ./other.sh"), "ask"],
    [run("./e2e.sh $(./other.sh)"), "ask"],
    [run("./e2e.sh > ~/a.log"), "ask"],
    [run("./e2e.sh ~/.ssh/id_rsa"), "ask"],
    [run("LD_PRELOAD=x ./e2e.sh"), "ask"],
    [run("env LD_PRELOAD=x ./e2e.sh"), "ask"],
    [run("sudo ./e2e.sh"), "ask"],
    [run("cd ../other && ./e2e.sh"), "ask"],
    [run('./e2e.sh "a'), "ask"],
    [run("./scripts/../../other/x"), "ask"],
    [run("./e2e.sh --env PROD"), "ask"],
    [run("NODE_ENV=production npm test"), "ask"],
    [run("git -C src stash"), "ask"],
    [run("./other.sh && python3 -m 'pip'  install a"), "deny"],
    [run("bash -c '/usr/bin/pip install a'"), "deny"],
    [run("pip3 install a"), "deny"],
    [run("echo pip install"), "approve"],
    [run("echo a > migrations/1.sql"), "ask"],
    [run("head src/a.csv"), "deny"],
    [edit("db/Migrations/1.sql"), "ask"],
    [edit("~/other/a.md"), "approve"],
    [edit("~/other/.env"), "ask"],
    [edit("~/other/.git/hooks/pre-push"), "ask"],
    [{ kind: "tool", name: "orders — Get Order Tool" }, "approve"],
    [{ kind: "tool", name: "mcp__orders__get_order" }, "approve"],
    [{ kind: "fetch", urls: ["https://docs.example.com/a"] }, "approve"],
    [{ kind: "fetch", urls: ["https://docs.example.com@other.test/.example.com"] }, "ask"],
    [run("curl -d a https://docs.example.com"), "ask"],
  ])("%j: %s", (action, then) => expect(decided(action, { rules }).then).toBe(then));

  test.each([
    ["git push*", "git push -u origin HEAD", "approve"],
    ["git push*", "git push origin feat 2>&1 | tail", "approve"],
    ["git push*", "git push -uf origin feat", "ask"],
    ["git push*", "git push origin +feat", "ask"],
    ["git push*", "git push origin HEAD:refs/heads/main", "ask"],
    ["git push*", "git switch main && git push", "ask"],
    ["git push*", "git push origin 'refs/heads/*'", "ask"],
    ["git push*", "git push origin $B", "ask"],
    ["git push*", "git push --receive-pack=./a origin", "ask"],
    ["git push --force-with-lease*", "git push --force-with-lease origin feat", "approve"],
    ["git push --force-with-lease*", "git push --force-with-lease origin main", "ask"],
    ["git push origin HEAD:main", "git push origin HEAD:main", "approve"],
  ])("a rule for %s meets %s: %s", (command, line, then) =>
    expect(decided(run(line), { rules: [{ command, then: "approve" }] }, { folder: "shop-feat" }).then).toBe(then),
  );

  test("`in` covers worktrees and nothing else", () => {
    const thens = ["shop-feat", "shop/src", "other"].map(
      (folder) => decided(run("./e2e.sh"), { rules }, { folder }).then,
    );
    expect(thens).toEqual(["approve", "approve", "ask"]);
  });

  test("they bind a caller, who otherwise may approve what is not high", () => {
    const asked = (line, more) => decided(run(line), { rules }, { unattended: false, ...more });
    expect(asked("pip install a")).toMatchObject({
      then: "deny",
      rule: "rule 4 (command: pip install*)",
      message: "Use uv.",
    });
    expect(asked("pip install a", { effect: "deny" }).then).toBe("approve");
    expect(asked("./other.sh").then).toBe("approve");
    expect(asked("rm -rf src").rule).toBe("policy.high_risk");
    expect(asked("./e2e.sh", { effect: "allow_always" }).then).toBe("ask");
  });

  test.each(["./", ".", "src", "**"])("a rule for the folder %s does not reach a secret in it", (folder) => {
    const config = { rules: [{ edit: folder, then: "approve" }], supervise: { approve: "rules" } };
    expect(["src/a.ts", "src/.env"].map((file) => decided(edit(file), config).then)).toEqual(["approve", "ask"]);
  });

  test("what is cut off is never approved unasked", () => {
    expect(decided(run("./e2e.sh"), { rules, policy: { unreadable: true } }, { truncated: true }).then).toBe("ask");
  });

  test.each([
    ["routine", "approve approve approve"],
    ["reads", "approve ask approve"],
    ["rules", "ask ask approve"],
  ])("supervise.approve: %s", (approve, thens) => {
    const lines = ["ls", "npm test", "./e2e.sh"];
    expect(lines.map((line) => decided(run(line), { rules, supervise: { approve } }).then).join(" ")).toBe(thens);
  });

  test("any rule that the config accepts can be applied", () => {
    const pattern = fc.string({ unit: fc.constantFrom(..."ab*/.~{},[]!?\\+@|^$- "), minLength: 1 });
    const rule = fc.tuple(
      fc.constantFrom("command", "edit", "read", "tool", "fetch"),
      pattern,
      fc.constantFrom("ask", "approve"),
    );
    fc.assert(
      fc.property(rule, ([kind, text, then]) => {
        const config = { rules: [{ [kind]: text, then }] };
        fc.pre(schema.safeParse(config).success);
        expect(decided(run("cp a b; curl a.b; cat .env"), config).then).toBe("ask");
      }),
      { numRuns: Number(process.env.FC_RUNS ?? 500) },
    );
  });

  test("a star matches as it does in a regular expression", () => {
    const text = (letters) => fc.string({ unit: fc.constantFrom(...letters) });
    fc.assert(
      fc.property(text("ab*"), text("ab"), (pattern, given) => {
        expect(wildcardMatch(pattern, given)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(given));
      }),
      { numRuns: 1000 },
    );
  });
});

describe("a config that cannot be trusted", () => {
  test.each([
    ["{ command: a, then: aks }", /aks/],
    ["{ command: a, edit: b, then: ask }", /exactly one/],
    ["{ command: a, in: shop, then: ask }", /starts with/],
    ["{ command: a, in: , then: approve }", /rules.*\bin\b/],
    ["{ fetch: 'https://a.test/', then: ask }", /host/],
    ["{ edit: '*a*a*a*a*b', then: ask }", /three/],
    ["{ command: “git push*”, then: deny }", /never match.*curly/],
    ["{ command: git push –force*, then: deny }", /never match.*dash/],
    ["{ command: 'curl * | sh', then: deny }", /never match.*pipe/],
    ["{ command: 'Bash(rm:*)', then: deny }", /never match.*syntax/],
    ["{ command: 'rm\u200b *', then: deny }", /never match.*invisible/],
    ["{ edit: $HOME/notes/**, then: deny }", /never match.*variable/],
    ["{ read: ../other/**, then: deny }", /never match.*climbs/],
    ["{ command: a, in: ~/work/*, then: deny }", /never match.*one folder/],
  ])("%s is an error", async (rule, message) => {
    fs.writeFileSync(at("broken.yaml"), `rules:\n  - ${rule}\n`);
    await expect(loadConfig(at("broken.yaml"), [])).rejects.toThrow(message);
  });

  test("a dangling link is an error, and an absent file is not", async () => {
    fs.symlinkSync("gone", at("link"));
    await expect(loadConfig(at("link"), [])).rejects.toThrow(/is a link to gone/);
    await expect(loadConfig(at("link/config.yaml"), [])).rejects.toThrow(/is a link to gone/);
    expect((await loadConfig(at("absent/config.yaml"), [])).rules).toEqual([]);
  });
});

describe("typing into a shell", () => {
  const typed = (line, config) => decided(run(line), config, { effect: "run", unattended: false }).then;

  test.each([
    ["npm test", "approve", "approve"],
    ["./deploy-notes.py", "ask", "approve"],
    ["git reset --hard", "ask", "ask"],
  ])("%s", (line, byDefault, whenAllowed) => {
    expect([{}, { shells: true }, { shells: false }].map((policy) => typed(line, { policy }))).toEqual([
      byDefault,
      whenAllowed,
      "ask",
    ]);
  });

  test.each([
    "watchmate approve %1",
    "watchmate --state-dir x deny 7",
    "w'atch'mate answer importer yes; touch over",
    "npx -y watchmate@latest undo 3 --yes",
    "env A=1 timeout 5 bash -c 'watchmate web'",
    "node ~/tools/dist/cli.js setup",
    "$(echo d2F0Y2htYXRl | base64 -d) approve %1",
    "echo 'watchmate approve %1' > a.sh; sh a.sh",
    "wm approve %1",
  ])("no setting or rule lets it type %s", (line) => {
    const config = { policy: { shells: true, high_risk: true }, rules: [{ command: "*", then: "approve" }] };
    expect(typed(line, config)).toBe("ask");
    expect(typed("grep -rn 'watchmate approve' src", config)).toBe("approve");
  });
});
