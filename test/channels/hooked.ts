import fs from "node:fs";
import path from "node:path";
import { night } from "../helpers/night.js";

export const SESSION = "12be5513-33f6-4773-9333-eae9366ee7bd";
export const payload = (name) => JSON.parse(fs.readFileSync(`test/fixtures/payloads/${name}.json`, "utf8"));

/** A night in which the test runs Claude Code's hook itself, with the payloads that it was seen to send. */
export function hooked(t, config) {
  const world = night(t, config);
  const { box } = world;
  const [cwd, log] = [path.join(box.home, "shop"), path.join(box.home, `.claude/projects/shop/${SESSION}.jsonl`)];
  const records = [];
  const hook = (name, command, { env, ...more } = {}) => {
    const given = JSON.parse(JSON.stringify(payload(`claude/${name}`)).replaceAll("/home/dev/shop", cwd));
    const input = {
      ...given,
      session_id: SESSION,
      cwd,
      transcript_path: log,
      ...(command && { tool_input: { command } }),
      ...more,
    };
    const child = box.run(["hook", "claude"], { input: JSON.stringify(input), env });
    box.onDispose(() => child.kill());
    const said = child.then(({ stdout, exitCode }) => (exitCode === 0 ? JSON.parse(stdout || "{}") : { exitCode }));
    return Object.assign(said, { child });
  };
  const verdictOn = async (command, more) =>
    (await hook("PreToolUse-shell", command, more)).hookSpecificOutput?.permissionDecision;
  return {
    ...world,
    cwd,
    hook,
    verdictOn,
    async supervising(...flags) {
      const supervisor = world.start(...flags);
      await t.expect.poll(supervisor.printed).toContain("Supervising");
      return supervisor;
    },
    /** Has the status file of this process say so. */
    status: (pid, status) =>
      box.write(
        `.claude/sessions/${pid}.json`,
        JSON.stringify({ pid, sessionId: SESSION, cwd, status, statusUpdatedAt: Date.now() }),
      ),
    /** Adds a call and its result to the session's log. */
    called(name, input, failed = false) {
      const id = `toolu_${records.length}`;
      const add = (type, content) => {
        const place = { uuid: `u${records.length}`, parentUuid: records.at(-1)?.uuid ?? null, cwd, sessionId: SESSION };
        records.push({
          type,
          message: { id: place.uuid, role: type, content },
          timestamp: new Date().toISOString(),
          ...place,
        });
      };
      if (records.length === 0) add("user", "Work through the list");
      add("assistant", [{ type: "tool_use", id, name, input }]);
      add("user", [{ type: "tool_result", tool_use_id: id, content: "output", is_error: failed }]);
      box.write(log, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    },
  };
}
