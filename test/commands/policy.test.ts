import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "watchmate-policy-")));
afterAll(() => fs.rmSync(home, { recursive: true }));
const cwd = path.join(home, "shop");
const watchmate = (...args) =>
  execFileSync(process.execPath, ["dist/cli.js", "policy", ...args], { env: { HOME: home }, encoding: "utf8" });
function put(name, text) {
  fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
  fs.writeFileSync(path.join(home, name), text);
}

test("the rules that suggest prints can be pasted, and then hold in policy test", () => {
  const ran = [
    "ls",
    "./e2e.sh --headless",
    "./e2e.sh -v",
    "python3 -c 1",
    "python3 -c 1",
    "./deploy.sh",
    "./deploy.sh",
    "git push -u origin fix && gh pr create --fill",
  ];
  const records = ran.map((command, at) => ({
    type: "assistant",
    uuid: `u${at}`,
    sessionId: "s",
    cwd,
    timestamp: new Date().toISOString(),
    message: { role: "assistant", content: [{ type: "tool_use", id: `t${at}`, name: "Bash", input: { command } }] },
  }));
  put(".claude/projects/shop/s.jsonl", records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  const text = watchmate("suggest");
  expect(text).toContain("Of 8 commands in 1 session, supervise would have approved 1 (13%). Of high risk: 2 (25%).");
  const rules = text.slice(text.indexOf("rules:\n"));
  expect(rules.split("\n").slice(1, -1)).toEqual([
    '  - { command: "./e2e.sh *", in: "~/shop", then: approve } # 2 times',
    '  - { command: "git push*", in: "~/shop", then: approve } # 1 time',
    '  - { command: "gh pr create*", in: "~/shop", then: approve } # 1 time',
  ]);
  expect(watchmate("test", "--cwd", cwd, "./e2e.sh -q")).toMatch(/^ask: .* by supervise\.approve/);

  put(".config/watchmate/config.yaml", rules);
  expect(JSON.parse(watchmate("test", "--json", "--cwd", cwd, "--", "./e2e.sh", "-q"))).toMatchObject({
    then: "approve",
    rule: "rule 1 (command: ./e2e.sh *)",
  });
  const pushes = ["git push origin fix && gh pr create", "git push -f origin fix", "git push origin main"];
  expect(pushes.map((line) => watchmate("test", "--cwd", cwd, line).split(":")[0])).toEqual(["approve", "ask", "ask"]);
});
