// What the owner's rules and the project's files add to a judgement, as ratios within one run.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { decide } from "../src/policy/decide.js";
import { placeOf } from "../src/project/place.js";

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "watchmate-bench-")));
const shop = path.join(home, "shop");
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));

function medianMs(line, rules = []) {
  const settings = { rules, policy: { allow_once: true }, supervise: { approve: "routine" } };
  const times = many(9, () => {
    const start = performance.now();
    const place = placeOf(shop, { home, configFile: path.join(home, "config.yaml") });
    decide({ effect: "allow_once", unattended: true, action: { kind: "command", readings: [line] }, place }, settings);
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[4];
}

function report(what, ms, baseMs, base) {
  console.log(`${what}: ${ms.toFixed(1)} ms, ${(ms / baseMs).toFixed(1)} times ${base}`);
}

try {
  for (const folder of many(100, (at) => path.join(shop, `src/part${at}`))) {
    fs.mkdirSync(folder, { recursive: true });
    for (const name of many(100, (at) => `file${at}.ts`)) fs.writeFileSync(path.join(folder, name), "");
  }
  const line = many(100, (at) => `cp src/a${at}.ts src/b${at}.ts`).join(" && ");
  const kinds = [
    (at) => ({ command: `tool${at} *`, then: "approve", in: "~/shop" }),
    (at) => ({ command: `*danger${at}*`, then: "deny", in: "~/shop" }),
    (at) => ({ edit: `folder${at}/**`, then: "ask" }),
    (at) => ({ read: `src/**/*.kind${at}`, then: "deny" }),
  ];
  const rules = many(1000, (at) => kinds[at % kinds.length](at));
  const bare = medianMs(line);
  report("100 commands against 1,000 rules", medianMs(line, rules), bare, "the same with no rule");
  report("A search of 10,000 files", medianMs("grep -rn total ."), bare, "those 100 commands with no rule");
} finally {
  fs.rmSync(home, { recursive: true });
}
