import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";

const PINNED = "test/live/pinned";

/**
 * Installs the four agents under .agents/ and returns the folder that holds their commands.
 * Install scripts stay off, because they would run an agent outside the isolation; the commands are linked here instead.
 */
export async function installAgents({ latest }) {
  const folder = path.resolve(".agents", latest ? "latest" : "pinned");
  const manifest = fs.readFileSync(path.join(PINNED, "package.json"), "utf8");
  const stamp = path.join(folder, "installed.json");
  const bin = path.join(folder, "bin");
  if (!latest && fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === manifest) return bin;

  fs.rmSync(folder, { recursive: true, force: true });
  fs.cpSync(PINNED, folder, { recursive: true });
  const newest = latest ? Object.keys(JSON.parse(manifest).dependencies).map((name) => `${name}@latest`) : [];
  await execa("npm", ["install", ...newest, "--ignore-scripts", "--no-audit", "--no-fund"], {
    cwd: folder,
    stdio: "inherit",
  });
  if (latest) await execa("npm", ["ls"], { cwd: folder, stdio: "inherit" });

  const platform = `${process.platform}-${process.arch}`;
  const programs = {
    claude: `@anthropic-ai/claude-code-${platform}/claude`,
    codex: "@openai/codex/bin/codex.js",
    gemini: "@google/gemini-cli/bundle/gemini.js",
    opencode: `opencode-${platform}${process.arch === "x64" ? "-baseline" : ""}/bin/opencode`,
  };
  fs.mkdirSync(bin);
  for (const [name, file] of Object.entries(programs))
    fs.symlinkSync(path.join("../node_modules", file), path.join(bin, name));
  fs.writeFileSync(stamp, manifest);
  return bin;
}
