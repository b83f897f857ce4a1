import fs from "node:fs";
import { withAgentTable } from "./agent-table.js";
import { reference } from "./reference.js";

fs.writeFileSync("docs/tools.md", reference());
fs.writeFileSync("docs/agents.md", withAgentTable(fs.readFileSync("docs/agents.md", "utf8")));
