import fs from "node:fs";
import { expect, test } from "vitest";
import { screen } from "../../helpers/screens.js";
import { sandbox } from "../../helpers/test-sandbox.js";
import { verdictOf } from "../../helpers/verdict.js";

test.for([
  ["perm-bash-80x24", "deny", "Left Enter"],
  ["perm-bash-option3", "allow_once", "Right Enter"],
])("from %s, the way to %s does not pass over the option that hides the subject", ([name, effect, keys]) => {
  const { dialog } = verdictOf(screen(`opencode/${name}`, ["Allow always", "Always allow"]));
  expect(dialog.options.find((option) => option.effect === effect).keys).toBe(keys);
});

test("setup writes into the user's config, and never runs the `mcp add` that would write into the project", async () => {
  const box = sandbox();
  fs.chmodSync(box.write("bin/opencode", "#!/bin/sh\nexit 1\n"), 0o755);
  const config = box.write(".config/opencode/opencode.json", '{ "model": "mine" }');
  expect(await box.run(["setup", "opencode"])).toMatchObject({ exitCode: 0 });
  expect(JSON.parse(fs.readFileSync(config, "utf8"))).toMatchObject({
    model: "mine",
    mcp: { watchmate: { type: "local", command: expect.arrayContaining(["serve"]) } },
  });
});
