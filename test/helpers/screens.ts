import fs from "node:fs";
import path from "node:path";

/**
 * Screens of the real agents, driven by a scripted model, and of ordinary programs. By name, such as
 * `claude/perm-bash-80x24`, each has its `snapshot` and the model-labelled verdict to `expect`.
 * A file holds its screen as a list of rows, so that a change to one can be read in a diff.
 */
export const screens = Object.fromEntries(
  fs
    .readdirSync("test/agents")
    .map((agent) => [agent, path.join("test/agents", agent, "screens")])
    .concat([["other", "test/panes/screens"]])
    .filter(([, folder]) => fs.existsSync(folder))
    .flatMap(([owner, folder]) =>
      fs.readdirSync(folder).map((file) => {
        const { snapshot, expect } = JSON.parse(fs.readFileSync(path.join(folder, file), "utf8"));
        const scene = { expect, snapshot: { ...snapshot, screen: snapshot.screen.join("\n") } };
        return [`${owner}/${path.basename(file, ".json")}`, scene];
      }),
    ),
);

/** A scene's snapshot, after replacing each `[from, to]` in its screen. */
export function screen(name, ...replacements) {
  const { snapshot } = screens[name];
  let text = snapshot.screen;
  for (const [from, to] of replacements) {
    const changed = text.replace(from, () => to);
    if (changed === text) throw new Error(`${name} does not hold ${from}`);
    text = changed;
  }
  return { ...snapshot, screen: text };
}

/** Claude Code with this text in its input box, idle or in the middle of a turn. */
export function claudeWithDraft(draft, { working = false } = {}) {
  return screen(working ? "claude/working-thinking-80x24" : "claude/idle-after-answer-80x24", [
    "❯\u00a0",
    `❯\u00a0${draft}`,
  ]);
}
