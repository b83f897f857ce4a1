import fs from "node:fs";
import { reference } from "./reference.js";

fs.writeFileSync("docs/tools.md", reference());
