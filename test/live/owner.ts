import { expect } from "vitest";
import { cli } from "../helpers/sandbox.js";
import { openTerminal } from "./terminal.js";

/** What the owner of a stage does: supervise, read the inbox, and answer at a terminal of their own. */
export function ownerOf(live) {
  const inbox = async () => JSON.parse((await live.run(["inbox", "--json"])).stdout).items;
  return {
    inbox,
    async supervise(...flags) {
      const child = live.run(["supervise", ...flags]);
      live.onDispose(() => child.kill());
      let said = "";
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (said += text));
      await expect.poll(() => said).toContain("Supervising");
      return { child, said: () => said };
    },
    /** The item that waits with this in its subject. */
    async itemAbout(words) {
      const find = async () => (await inbox()).find(({ subject }) => subject.includes(words));
      await expect.poll(find).toBeDefined();
      return find();
    },
    async approve({ id }) {
      const desk = openTerminal(live, [process.execPath, cli, "approve", id]);
      await expect.poll(desk.screen).toContain("Type yes");
      desk.press("yes\r");
      await expect.poll(desk.screen).toContain("Approved");
    },
  };
}

/** Scripts the model with steps that are taken in turn, whatever else is said in between. More can be pushed on the queue. */
export function queueSteps(live, cue, steps) {
  const queue = [...steps];
  const next = (request) => {
    const step = queue.shift() ?? { text: `All done with ${cue}.` };
    return typeof step === "function" ? step(request) : step;
  };
  live.model.script(cue, ...Array(100).fill(next));
  return queue;
}
