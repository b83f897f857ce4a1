import fs from "node:fs";
import { expect, test } from "vitest";
import { sessionOfAgent } from "../../../src/sessions/index.js";
import { shopHome } from "../../helpers/agent-logs.js";
import { fixture, OPENCODE_SESSION } from "../../sessions/logs.js";

test("its database is OpenCode's in a folder of its own, and its title names a pane's session", async () => {
  const home = await shopHome();
  home.write(".local/share/kilo/kilo.db", fs.readFileSync(fixture("opencode.db")));
  const { session } = await home.data("read_session", { session: OPENCODE_SESSION });
  expect(session.agent).toBe("kilo");
  const { sessions } = await home.data("list_sessions", { cwd: session.cwd });
  const { title } = sessions.find(({ id }) => id === OPENCODE_SESSION);
  const found = (agent, start) => sessionOfAgent({ agent, cwd: session.cwd, title: `${start} | ${title}` }, home.host);
  expect((await found("kilo", "Kilo CLI")).id).toBe(OPENCODE_SESSION);
  expect(await found("opencode", "OC")).toBeUndefined();
});
