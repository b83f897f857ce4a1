import { expect, test } from "vitest";
import { agentNamed, agentsWith } from "../../src/agents/index.js";

/** What makes an agent ask in /home/dev/shop, given its settings files by their paths under the home folder. */
async function asking(id, files = {}, site = {}) {
  return (await agentNamed(id).launch()).asking({
    program: id,
    env: {},
    home: "/home/dev",
    folders: ["/home/dev/shop"],
    repository: "/home/dev/shop",
    sandbox: true,
    run: async () => ({ exitCode: 0, stdout: "" }),
    readSettings: async (names) => names.map((name) => files[name.replace("/home/dev/", "")]),
    ...site,
  });
}
const line = async (...args) => (await asking(...args)).arguments.join(" ");

test.each(agentsWith("launch"))("$id is given no bypass flag, and a prompt is no flag", async (agent) => {
  const words = [
    ...((await asking(agent.id)).arguments ?? []),
    ...(await agent.launch()).arguments({ prompt: "--x y" }),
  ];
  expect(words.filter((word) => agent.bypassFlags?.includes(word))).toEqual([]);
  expect(words.slice(0, words.includes("--") ? words.indexOf("--") : undefined)).not.toContain("--x y");
});

test.each([
  ["claude", {}, "--permission-mode default"],
  ["claude", { ".claude/settings.json": { permissions: { defaultMode: "acceptEdits" } } }, "--permission-mode default"],
  [
    "claude",
    { "shop/.claude/settings.local.json": { permissions: { defaultMode: "dontAsk" } } },
    "--permission-mode dontAsk",
  ],
  ["gemini", { ".gemini/settings.json": { general: { defaultApprovalMode: "auto_edit" } } }, "--approval-mode default"],
  ["gemini", { ".gemini/settings.json": { general: { defaultApprovalMode: "plan" } } }, "--approval-mode plan"],
  ["qwen", {}, "--approval-mode default"],
  ["qwen", { "shop/.qwen/settings.json": { tools: { approvalMode: "plan" } } }, "--approval-mode plan"],
])("%s with %j gets %s", async (id, files, expected) => {
  expect(await line(id, files)).toContain(expected);
});

test.runIf(process.platform === "linux")(
  "without bwrap, Claude Code starts without its sandbox and says so",
  async () => {
    const { arguments: words, note } = await asking("claude");
    expect([JSON.parse(words.at(-1)), note]).toEqual([
      { sandbox: { autoAllowBashIfSandboxed: false } },
      expect.stringContaining("bwrap"),
    ]);
  },
);

const trusted = { projects: { "/home/dev/shop": { trust_level: "trusted" } } };
test.each([
  [trusted, false, ""],
  [{ approval_policy: "never", sandbox_mode: "danger-full-access" }, false, " -a on-request -s workspace-write"],
  [{ profile: "free", profiles: { free: { approval_policy: "never" } } }, false, " -a on-request"],
  [trusted, true, " -a on-request -s workspace-write"],
  [{}, true, " -a on-request -s read-only"],
  [{ ...trusted, sandbox_mode: "read-only" }, true, " -a on-request -s read-only"],
  [{ ...trusted, default_permissions: "own" }, true, " -a on-request -s read-only"],
])("Codex with %j, resumed %s, gets%s", async (config, resumed, expected) => {
  const site = { resumedLog: resumed ? "log" : undefined };
  expect(await line("codex", { ".codex/config.toml": config }, site)).toBe(`-c approvals_reviewer="user"${expected}`);
});

const ASK = { "*": "ask" };
const OTHERS = { "webfetch*": ASK, "websearch*": ASK };
test.each([
  [{}, { "bash*": ASK, "edit*": ASK, ...OTHERS }],
  [{ permission: "deny" }, {}],
  [{ permission: { bash: "ask" }, tools: { write: false } }, OTHERS],
  [
    { permission: { edit: "deny", bash: { "*": "allow", "git push*": "deny" } } },
    { "bash*": { ...ASK, "git push*": "deny" }, ...OTHERS },
  ],
  [
    { mcp: { db: {} }, permission: { "*": "ask", "db_*": "allow", db_drop: "deny" } },
    { "db_**": "ask", "db_drop*": "deny" },
  ],
])("OpenCode with %j keeps every stricter rule", async (config, expected) => {
  const { env } = await asking("opencode", { "shop/opencode.json": config });
  expect(env.OPENCODE_PERMISSION).toBe(JSON.stringify(expected));
});

test.each([
  ["pi", {}, {}],
  ["opencode", { "shop/opencode.json": { agent: { build: { permission: { bash: "allow" } } } } }, {}],
  ["opencode", {}, { run: async () => ({ stdout: "2.2.5\n" }) }],
  ["copilot", { ".copilot/settings.json": { defaultPermissionMode: "allow-all" } }, {}],
  ["copilot", {}, { resumedLog: "test/agents/copilot/allowed-all.jsonl" }],
])("%s with %j and %j cannot be made to ask", async (id, files, site) => {
  expect((await asking(id, files, site)).asks).toBe(false);
});
