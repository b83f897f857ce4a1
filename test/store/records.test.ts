import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { Records } from "../../src/store/records.js";
import { sandbox } from "../helpers/test-sandbox.js";

const counters = new Records("counters", 1);
const increment = (context) => counters.update("a", context, (before) => ({ count: (before?.count ?? 0) + 1 }));

test("forty changes at once lose none, and a record is private", async () => {
  const context = await sandbox().context();
  await Promise.all(Array.from({ length: 40 }, () => increment(context)));
  expect([...counters.readAll(context)]).toEqual([["a", { count: 40 }]]);
  expect(fs.statSync(path.join(counters.folder(context), "a.json")).mode & 0o777).toBe(0o600);
  await counters.update("a", context, () => undefined);
  expect(fs.readdirSync(counters.folder(context))).toEqual([]);
});

test("a torn record is absent, and a newer one is refused and kept", async () => {
  const box = sandbox();
  const context = await box.context();
  box.write("state/counters/a.json", '{"version":1,"cou');
  expect(await increment(context)).toEqual({ count: 1 });
  const file = box.write("state/counters/a.json", '{"version":2}');
  await expect(increment(context)).rejects.toThrow("has version 2");
  expect(fs.readFileSync(file, "utf8")).toBe('{"version":2}');
});

test("a read-only caller sees its own changes, and leaves the disk alone", async () => {
  const context = await sandbox().context();
  await increment(context);
  const trial = { ...context, readOnly: true, unsaved: new Map() };
  await increment(trial);
  expect([counters.read("a", trial), counters.read("a", context)]).toEqual([{ count: 2 }, { count: 1 }]);
});
