import fc from "fast-check";
import { expect, test } from "vitest";
import { callsOfScript } from "../../../src/agents/codex/logs/script.js";

const read = (source) => callsOfScript("c", source);

test("literal arguments are read as JavaScript reads them", () => {
  const calls = read(String.raw`// @exec: {"yield_time_ms": 1000}
    const patch = "*** Begin Patch\n*** Delete File: old.js\n*** Update File: a.js\n*** Move to: b.js\n*** End Patch";
    // tools.exec_command({ cmd: "in a comment" })
    const [first] = await Promise.all([tools.exec_command({ cmd: "ls", 'cmd': 'echo \x41', workdir: "/srv" })]);
    await tools.apply_patch(patch);
    await tools.write_stdin({ session_id: 7, chars: "y\n" });
    text((await tools.mcp__orders__refund({ ids: [1, 2] })).content[0].text);`);
  expect(calls).toMatchObject([
    { action: "command", subject: "echo A", cwd: "/srv" },
    {
      action: "edit",
      files: [
        { path: "old.js", change: "delete" },
        { path: "a.js", change: "delete" },
        { path: "b.js", change: "write" },
      ],
    },
    { action: "input", subject: "y\n", terminal: "7" },
    { action: "tool", subject: "orders.refund", body: '{"ids":[1,2]}' },
  ]);
  expect(calls.filter((call) => call.partial)).toEqual([]);
});

test.each([
  'tools.exec_command({ cmd: "ls" + tail })',
  'tools.exec_command({ cmd: "ls", ...more })',
  'tools.exec_command({ cmd: "ls", [key]: "rm" })',
  'tools.exec_command({ cmd: "ls", workdir: folder })',
  'tools.exec_command({ cmd: "ls", shell: "/tmp/other" })',
  'tools.exec_command({ cmd: "ls", toJSON() { return other } })',
  'const cmd = "ls"; { const cmd = other; tools.exec_command({ cmd }) }',
  'const cmd = "ls"; ((cmd) => tools.exec_command({ cmd }))(other)',
  'let cmd = "ls"; cmd += other; tools.exec_command({ cmd })',
  'if (0) tools.exec_command({ cmd: "ls" }); tools.exec_command({ cmd: other })',
  'tools.exec_command({ cmd: "ls" }); const run = tools.exec_command; run(other)',
  'tools.exec_command({ cmd: "ls" }); eval(other)',
  '({})["__pro" + "to__"].toJSON = other; tools.exec_command({ cmd: "ls" })',
  'tools["exec_command"]({ cmd: "ls" })',
  "tools.exec_command({ cmd: ",
])("nothing passes for whole in: %s", (source) => {
  expect(new Set(read(source).map((call) => call.partial))).toEqual(new Set([true]));
});

test("any command comes back exactly", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", minLength: 1 }), (cmd) => {
      expect(read(`text(await tools.exec_command(${JSON.stringify({ cmd })}))`)).toEqual([
        { id: "c:0", tool: "exec_command", action: "command", subject: cmd },
      ]);
    }),
  );
});
