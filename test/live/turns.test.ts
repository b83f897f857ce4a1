import path from "node:path";
import { expect, test } from "vitest";
import { paneContext } from "../../src/channels/context.js";
import { sessionIn } from "../../src/channels/pane-session.js";
import { inspectPane } from "../../src/panes/inspect.js";
import { turnOf } from "../../src/sessions/index.js";
import { among, stage } from "./stage.js";

const content = Array.from({ length: 80 }, (_, line) => `This is line number ${line}.`).join("\n");
const WRITES = {
  claude: (file) => ({ tool: "Write", args: { file_path: file, content } }),
  gemini: (file) => ({ tool: "write_file", args: { file_path: file, content } }),
  opencode: (file) => ({ tool: "write", args: { filePath: file, content } }),
  codex(file) {
    const patch = `*** Begin Patch\n*** Add File: ${file}\n${content.replace(/^/gm, "+")}\n*** End Patch`;
    return { code: `await tools.apply_patch(${JSON.stringify(patch)})` };
  },
};

test.each(among(...Object.keys(WRITES)))(
  "the log of %s holds the whole call while its dialog is open",
  async (agent) => {
    const live = await stage({ register: false });
    const pane = await live.start(agent, { cols: 80, rows: 24, args: agent === "codex" ? ["-s", "read-only"] : [] });
    const context = await live.context();
    const look = async () => {
      const inspection = await inspectPane(pane, paneContext(context));
      const session = await sessionIn(inspection, context);
      return { state: inspection.verdict.state, ...(session && (await turnOf(session, context))) };
    };
    live.model.script("make a file", { shell: "touch made.txt" });
    await live.type(pane, "make a file");
    await expect.poll(look).toMatchObject({
      state: "blocked",
      running: true,
      logs_pending: true,
      pending: [{ action: "command", subject: "touch made.txt" }],
    });
    await live.tmux("send-keys", "-t", pane, "Escape");
    await expect.poll(look).toMatchObject({ state: "idle", running: false, ended: "denied", pending: [] });

    live.model.script("write the notes", WRITES[agent](path.join(live.project, "notes.txt")));
    await live.type(pane, "write the notes");
    await expect.poll(look).toMatchObject({
      state: "blocked",
      pending: [
        { action: "edit", files: [{ change: "write" }], body: expect.stringMatching(/number 0\..*number 79\./s) },
      ],
    });
  },
);
