import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { WebSocketServer } from "ws";
import { readRequest, unwrapped } from "../../src/agents/codex/daemon/requests.js";
import { matchTerminals } from "../../src/panes/direct/terminals.js";
import { shellQuote } from "../../src/text/format.js";
import { night } from "../helpers/night.js";
import { payload } from "./hooked.js";

/** A daemon with one thread that waits for a request, as Codex's was seen to behave. Its terminal is a pane that watchmate does not see. */
async function daemon(t, name, change = {}, { terminal = true, steers = true } = {}) {
  const world = night(t);
  const cwd = path.join(world.box.home, "shop");
  const here = (file) => JSON.parse(JSON.stringify(payload(`codex/${file}`)).replaceAll("/home/dev/shop", cwd));
  const program = path.join(world.box.home, "codex");
  fs.symlinkSync(fs.realpathSync(path.join(world.box.bin, "cat")), program);
  if (terminal) await night(t).box.tmux("new-session", "-d", "-c", cwd, program);
  const seconds = Math.ceil(Date.now() / 1000);
  const thread = { ...here("thread-read").thread, createdAt: seconds, recencyAt: seconds };
  let request = { ...here(name), ...change, params: { ...here(name).params, ...change.params } };
  const heard = [];
  const server = http.createServer();
  const sockets = new WebSocketServer({ server }).on("connection", (socket) =>
    socket.on("message", (data) => {
      const { id, method, params, result } = JSON.parse(data);
      const tell = (message) => socket.send(JSON.stringify(message));
      if (method === "turn/steer" && !steers) return tell({ id, error: { message: "this turn takes no message" } });
      if (method === "turn/steer") heard.push(params.input[0].text);
      if (method && id) tell({ id, result: { data: [thread.id], thread } });
      if (method === "thread/resume" && request) tell(request);
      if (!result) return;
      heard.push(result);
      [request, thread.status] = [undefined, { type: "active", activeFlags: [] }];
      tell({ method: "serverRequest/resolved", params: { threadId: thread.id, requestId: id } });
      tell({ method: "thread/status/changed", params: { threadId: thread.id, status: thread.status } });
    }),
  );
  const socket = world.box.write(".codex/app-server-control/app-server-control.sock", "");
  fs.rmSync(socket);
  server.listen(socket);
  world.box.onDispose(() => [...sockets.clients].map((client) => client.terminate()) && server.close());
  return { ...world, heard, pane: `@${thread.id}` };
}
const running = (line) => ({ params: { command: `/bin/bash -lc ${shellQuote(line)}` } });

describe.concurrent("Codex's daemon", () => {
  test("what may leave the sandbox is approved, and the rest is set aside with a message", async (t) => {
    const routine = await daemon(t, "requestApproval-shell", running("git commit -m 'Add it'"));
    const other = await daemon(t, "requestApproval-shell", running("npm test"));
    for (const { start } of [routine, other]) start("--away");
    await t.expect.poll(() => routine.heard).toEqual([{ decision: "accept" }]);
    await t.expect.poll(() => other.heard).toEqual([t.expect.stringContaining("set aside"), { decision: "decline" }]);
  });

  test("a denial goes out although its message cannot", async (t) => {
    const { start, heard } = await daemon(t, "requestApproval-shell", running("npm test"), { steers: false });
    await t.expect.poll(start("--away").printed).toContain("takes no message");
    t.expect(heard).toEqual([{ decision: "decline" }]);
  });

  test.for([
    ["names one of the user's rules", "requestApproval-shell-ask-rule", true, "only the owner"],
    ["comes from a closed terminal", "requestApproval-shell", false, "no option"],
  ])("a request that %s gets no approval", async ([, name, terminal, refusal], t) => {
    const { start, told, heard, box, pane } = await daemon(t, name, running("git status"), { terminal });
    start();
    await t.expect.poll(told).toEqual([t.expect.stringMatching(terminal ? /own settings/ : /closed/)]);
    const { dialog } = await box.call("check_pane", { pane: pane.slice(0, 9) });
    await t
      .expect(box.call("nudge_pane", { pane, option: "allow_once", dialog_id: dialog.id }))
      .rejects.toThrow(new RegExp(refusal, "i"));
    t.expect(heard).toEqual([]);
  });

  test("a request that is not understood is said once, and left alone", async (t) => {
    const { start, told, heard } = await daemon(t, "requestApproval-shell", {
      method: "item/teleport/requestApproval",
    });
    const { child } = start("--wait-seconds", "3");
    t.expect((await child).stderr.split("not understood")).toHaveLength(2);
    t.expect([told().length, heard]).toEqual([1, []]);
  });
});

test("each kind of request is read, with the reply that answers it", () => {
  const read = (name) => {
    const { method, params } = payload(`codex/${name}`);
    return readRequest(method, params, payload("codex/item-started-edit").params.item);
  };
  expect(read("requestApproval-shell").call).toMatchObject({
    action: "command",
    subject: "touch d1",
    cwd: "/home/dev/shop",
  });
  expect(read("requestApproval-edit").call.files).toEqual([{ path: "/home/dev/notes2.txt", change: "write" }]);
  expect(read("requestApproval-mcp").call).toMatchObject({
    subject: "tracker.create_issue",
    body: '{"title":"Totals"}',
  });
  expect(read("requestApproval-mcp").result({ effect: "allow" })).toEqual({ action: "accept", content: {} });
  expect(read("requestUserInput-question").result({ effect: "reply", answers: ["SQLite"] })).toEqual({
    answers: { choice: { answers: ["SQLite"] } },
  });
});

test("a request with any field changed is read without a fault, and a denial never accepts", () => {
  const names = ["requestApproval-shell", "requestApproval-edit", "requestApproval-mcp", "requestUserInput-question"];
  fc.assert(
    fc.property(fc.constantFrom(...names), fc.nat(), fc.jsonValue({ maxDepth: 2 }), (name, pick, junk) => {
      const { method, params } = payload(`codex/${name}`);
      const field = Object.keys(params)[pick % Object.keys(params).length];
      const read = readRequest(method, { ...params, [field]: junk }, { changes: junk });
      expect(JSON.stringify(read?.result({ effect: "deny" }) ?? "")).not.toContain("accept");
    }),
  );
});

test("a line is taken out of its shell only where the shell would read the same", async () => {
  const pieces = fc.array(fc.constantFrom("a", " ", "'", '"', "\\", "$", "x", ";", "`", "\n"), { maxLength: 8 });
  for (const word of fc.sample(pieces, 300).map((each) => each.join(""))) {
    const whole = `/bin/bash -lc ${word}`;
    const line = unwrapped(whole);
    if (line !== whole)
      expect((await execa("sh", ["-c", `printf %s ${word}`], { stripFinalNewline: false })).stdout).toBe(line);
    expect(unwrapped(`/bin/zsh -lc ${shellQuote(`echo ${word}`)}`)).toBe(`echo ${word}`);
  }
  expect(unwrapped("./bash -lc ls")).toBe("./bash -lc ls");
});

test("a thread is known to have a terminal only while none of its folder's can have closed", () => {
  const thread = (session, createdMs, promptedMs) => ({
    agent: "codex",
    session,
    cwd: "/p",
    state: "waiting",
    requests: [{ approver: "anyone" }],
    inDaemon: { createdMs, promptedMs },
  });
  const terminal = (pid, startedMs) => ({ pid, agent: "codex", cwd: "/p", startedMs });
  const approvers = (threads, terminals) =>
    matchTerminals(threads, terminals).map(({ session }) => session.requests[0].approver);
  const [a, b] = [thread("a", 1e5, 9e5), thread("b", 5e5, 9e5)];
  expect(approvers([a, b], [terminal(1, 1e5), terminal(2, 5e5)])).toEqual(["anyone", "anyone"]);
  expect(approvers([a, b], [terminal(2, 5e5)])).toEqual(["nobody", "anyone"]);
  // It was resumed in a later terminal, or was left behind before that one opened.
  expect([approvers([a], [terminal(3, 8e5)]), approvers([a], [terminal(3, 2e6)])]).toEqual([["anyone"], ["nobody"]]);
  expect(approvers([a, thread("twin", 1e5, 9e5)], [terminal(1, 1e5)])).toEqual(["nobody", "nobody"]);
});
