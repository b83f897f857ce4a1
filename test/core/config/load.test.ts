import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { sandbox } from "../../helpers/test-sandbox.js";

const v1 = fs.readFileSync("test/fixtures/config/v1.yaml", "utf8");

test.for([
  ["as it is", v1],
  ["with a BOM, CRLF and blank lines", `\ufeff\r\n${v1.replaceAll("\n", "\r\n\r\n")}`],
  ["in UTF-16", Buffer.from(`\ufeff${v1}`, "utf16le")],
])("format version 1 opens whole %s", async ([, content]) => {
  const box = sandbox();
  box.writeConfig(content);
  expect((await box.context()).config).toMatchObject(parse(v1));
});

test("a flag wins over the environment, and that over the file", async () => {
  const box = sandbox();
  box.writeConfig(v1);
  expect((await box.context({}, { stateDir: "flag" })).stateDir).toBe(path.join(box.home, "flag"));
  expect((await box.context()).stateDir).toBe(box.env.WATCHMATE_STATE_DIR);
  expect((await box.context({}, { env: { WATCHMATE_STATE_DIR: "" } })).stateDir).toBe(
    path.join(box.home, "watchmate-state"),
  );
});

test("settings never come from the working folder", async () => {
  const box = sandbox({ XDG_CONFIG_HOME: "project" });
  box.write("project/watchmate/config.yaml", "policy: {allow_always: true}");
  expect((await box.context()).config.policy.allow_always).toBe(false);
});

test.for([
  ["policy:\n  allow_onse: false\n", /Unknown setting allow_onse in policy\. Valid: .*allow_once/],
  ["policy:\n  deny: nope\n", /policy\.deny: expected boolean; got "nope"/],
  ["backend: rules\n  x: [\n", /not valid YAML.*line \d/],
  ["version: 2\n", /upgrade watchmate/],
  ["#".repeat(300_000), /may have 262144/],
])("a faulty file is an error that names the cause (%#)", async ([content, message]) => {
  const box = sandbox();
  box.writeConfig(content);
  await expect(box.context()).rejects.toThrow(message);
});
