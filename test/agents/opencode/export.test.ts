import fs from "node:fs";
import { expect, test } from "vitest";
import { agentNamed } from "../../../src/agents/index.js";
import { shopHome } from "../../helpers/agent-logs.js";
import { fuzzRecords } from "../../helpers/log-fuzz.js";

const exportOf = (agent) => fs.readFileSync(`test/agents/${agent}/logs/export.json`, "utf8");

test.each([
  ["opencode", ["user: do-cfail", "tool: bash touch b && exit 3", "assistant: Done."]],
  ["kilo", ["user: -x do-kmcp", "tool: my-srv_poke", "assistant: Done."]],
])("what `%s export` prints is read as its session, also on one line", async (agent, said) => {
  const home = await shopHome();
  const document = JSON.parse(exportOf(agent));
  for (const [name, content] of Object.entries({ printed: exportOf(agent), compact: JSON.stringify(document) })) {
    const file = home.write(`${name}.json`, content);
    const { session, messages } = await home.data("read_session", { session: file, tools: true });
    expect(session).toMatchObject({ agent, id: document.info.id, cwd: "/home/dev/shop" });
    expect(messages.map(({ role, text }) => `${role}: ${text.split("\n")[0]}`)).toEqual(said);
  }
  const source = await agentNamed(agent).logs();
  fuzzRecords(source, source.files.messagesIn(document));
});
