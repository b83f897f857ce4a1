// Runs the benchmarks. usage: npm run bench -- [NAME...]
import fs from "node:fs";
import { execa } from "execa";

const all = fs
  .readdirSync("bench")
  .flatMap((file) => /^(\w+)\.ts$/.exec(file)?.[1] ?? [])
  .filter((name) => name !== "index");
const wanted = process.argv.slice(2);
if (wanted.some((name) => !all.includes(name))) {
  console.error(`The benchmarks are: ${all.join(", ")}.`);
  process.exit(2);
}
for (const name of wanted.length > 0 ? wanted : all) {
  console.log(`\n== ${name}`);
  await execa(process.execPath, ["scripts/run.mjs", `bench/${name}.ts`], { stdio: "inherit" });
}
