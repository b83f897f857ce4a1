import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { markCast } from "../../../tools/mark-cast.js";
import { cast, workbench } from "../recordings.js";

test("removing markers gives the recording as it would be without them", async () => {
  const { tool, save } = await workbench();
  const steps = fc.array(fc.tuple(fc.nat(9), fc.constantFrom("output", "kept", "unwanted")), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(steps, fc.constantFrom(2, 3), async (drawn, version) => {
      let time = 0;
      const events = [[1, "unwanted"], ...drawn].map(([gap, kind]) => {
        time += gap / 4;
        return [time, kind === "output" ? "o" : "m", kind];
      });
      const path = save(cast(events, { version }));
      const { removed } = await tool(markCast, { path, remove: [{ label: "unwanted" }] });
      const staying = events.filter(([, , text]) => text !== "unwanted");
      expect(fs.readFileSync(path, "utf8")).toBe(cast(staying, { version }));
      expect(removed).toHaveLength(events.length - staying.length);
    }),
    { numRuns: 25 },
  );
});

test("a marker is named by its time or its label, and a name that fits none changes nothing", async () => {
  const { tool, save } = await workbench();
  const text = cast([
    [1.7, "m", "[PLAN] One"],
    [2, "m", "[PLAN] Two"],
    [3, "m", "Three"],
    [4, "end"],
  ]);
  const path = save(text);
  await expect(tool(markCast, { path, remove: ["Two", "Four"] })).rejects.toThrow(/remove\[1\] names no marker/);
  await expect(tool(markCast, { path, remove: [{}] })).rejects.toThrow(/names no marker/);
  expect(fs.readFileSync(path, "utf8")).toBe(text);
  const { removed } = await tool(markCast, { path, remove: [{ timestamp: 1 }, "Two"] });
  expect(removed.map(({ label }) => label)).toEqual(["[PLAN] One", "[PLAN] Two"]);
});

test("a result says what the output held before", async () => {
  const { tool, save } = await workbench();
  const [path, output] = [save(cast([[2, "mine"]])), save(cast([[2, "theirs"]]))];
  const mark = (label) => tool(markCast, { path, output, markers: [{ timestamp: 1, label, category: "design" }] });
  expect((await mark("First")).overwrote_other_recording).toBe(true);
  const again = await mark("Second");
  expect([again.overwrote_other_recording, again.replaced_markers]).toEqual([
    undefined,
    [{ timestamp: 1, label: "[DESIGN] First" }],
  ]);
});
