import path from "node:path";
import { expect, test } from "vitest";
import { hook } from "../../src/agents/claude/hook/index.js";
import { readRequest } from "../../src/agents/codex/daemon/requests.js";
import { OWNER_WANTS_ASKING } from "../../src/agents/kit/screen-reading.js";
import { actionKeyOf, grantKeyOf, isSameAgent } from "../../src/channels/request.js";
import { judgeDialog } from "../../src/panes/dialog/judge.js";
import { dialogOfCall } from "../../src/panes/dialog/of-call.js";
import { sandbox } from "../helpers/test-sandbox.js";
import { payload } from "./hooked.js";

const OWNER = { home: "/home/dev", env: {}, stateDir: "/state", cacheDir: "/cache", configFile: "/config.yaml" };

function keyOf(agent, call, more) {
  const dialog = dialogOfCall(call);
  const { action, place } = judgeDialog(dialog, { cols: 80, cwd: "/home/dev/shop", agent }, OWNER);
  return actionKeyOf({ ...dialog, action, place: { ...place, ...more } });
}

test("a yes to a command does not cover it outside the sandbox, in another tool or on another branch", () => {
  const call = (input, more) =>
    hook.read(
      { ...payload("claude/PermissionRequest-shell"), tool_input: { command: "git push", ...input }, ...more },
      {},
    ).call;
  const plain = keyOf("claude", call());
  const others = [
    keyOf("claude", call({ dangerouslyDisableSandbox: true })),
    keyOf("claude", call({}, { tool_name: "Monitor" })),
    keyOf("claude", call(), { branch: "main" }),
  ];
  expect(others).not.toContain(plain);
  expect(keyOf("claude", { ...call({ description: "Once more" }), caveat: OWNER_WANTS_ASKING })).toBe(plain);
});

test("a yes to a wider sandbox covers only that widening, in that folder", () => {
  const { method, params } = payload("codex/requestApproval-shell");
  const key = (write, cwd = params.cwd) =>
    keyOf("codex", readRequest(method, { ...params, cwd, additionalPermissions: { fileSystem: { write } } }).call);
  expect(new Set([key(["/tmp/a"]), key(["/tmp/a"]), key(["/"]), key(["/tmp/a"], "/home/dev")]).size).toBe(3);
});

test("a yes to a script does not cover it once its body has changed", () => {
  const box = sandbox();
  const keyWith = (body) => {
    const cwd = path.dirname(box.write("shop/deploy.sh", `#!/bin/sh\n${body}\n`));
    const dialog = dialogOfCall({ id: "1", tool: "Bash", action: "command", subject: "sh deploy.sh", cwd });
    return grantKeyOf({ ...dialog, ...judgeDialog(dialog, { cols: 80, cwd, agent: "claude" }, OWNER) });
  };
  const bodies = ["rsync -a dist/ web:/test", "rsync -a dist/ web:/test", "rsync -a dist/ web:/live"];
  expect(new Set(bodies.map(keyWith)).size).toBe(2);
});

test("another session in the same pane is another agent", () => {
  const first = { key: "k", agent: "claude", session: "a" };
  expect(["a", undefined, "b"].map((session) => isSameAgent(first, { ...first, session }))).toEqual([
    true,
    true,
    false,
  ]);
});
