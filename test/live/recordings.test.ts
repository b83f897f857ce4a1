import { expect, test } from "vitest";
import { paneContext } from "../../src/channels/context.js";
import { resolvePane, survey } from "../../src/panes/find.js";
import { startRecorder } from "../../src/workflows/record/detached.js";
import { IN_DEPTH, stage } from "./stage.js";

test.each(IN_DEPTH)("a recording of %s gives its failure and then its success", async (agent) => {
  const live = await stage({ register: false });
  live.allowEverything();
  live.write(
    "shop/check.sh",
    'test -f fixed && echo "Tests: 7 passed" || { echo "Tests: 1 failed, 6 passed"; exit 1; }',
  );
  const pane = await live.start(agent);
  const context = paneContext(await live.context());
  const path = await startRecorder(resolvePane(pane, await survey(context)), context);
  // A model takes a while, and nobody could read what an instant one leaves on the screen.
  const slowly = (step) => () => new Promise((resolve) => setTimeout(resolve, 1000, step));
  async function ask(prompt, shell, text) {
    live.model.script(
      prompt,
      slowly(
        agent === "codex" ? { code: `text(await tools.exec_command(${JSON.stringify({ cmd: shell })}))` } : { shell },
      ),
      slowly({ text }),
    );
    await live.type(pane, prompt);
    await expect.poll(() => live.screen(pane)).toContain(text);
  }
  await ask("Please run the suite", "sh check.sh", "Done. Everything is in order.");
  await ask("Now mend the rounding", "touch fixed && sh check.sh", "The rounding uses whole cents.");

  const story = async () => {
    const { markers } = await live.call("analyze_cast", { path, backend: "rules" });
    return markers.map(({ category, label }) => `${category}: ${label}`).join("\n");
  };
  await expect.poll(story).toMatch(/success: Finished: The rounding uses whole cents$/);
  const [first, second] = (await story()).split("planning: Asked: Now mend the rounding");
  expect(first).toMatch(/^planning: Asked: Please run the suite\n.*failure: Ended with a failing check/s);
  expect([first.includes("success"), second.includes("failure")]).toEqual([false, false]);
});
