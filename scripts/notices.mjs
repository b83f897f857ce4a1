import fs from "node:fs";
import path from "node:path";

/**
 * The licence of each library that went into the bundle, as one text.
 * @param {string[]} inputs the bundled files
 */
export function noticesFor(inputs) {
  const folders = new Set(
    inputs.flatMap((file) => /^(?:[\w-]+:)?(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//.exec(file)?.[1] ?? []),
  );
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
    const files = fs.readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice|copying)/i.test(file));
    return [
      `${name} ${version} (${license})`,
      ...files.map((file) => fs.readFileSync(path.join(folder, file), "utf8").trim()),
    ].join("\n\n");
  });
  return `watchmate bundles these libraries.\n\n${[...new Set(notices)].sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
