import fc from "fast-check";
import { expect } from "vitest";
import { plainText } from "../../src/agents/kit/rows.js";
import { screens } from "./screens.js";
import { verdictOf } from "./verdict.js";

const scenesOf = (agent) => Object.entries(screens).filter(([name]) => name.startsWith(`${agent}/`));

/** A scene's snapshot without colours and cursor, after replacing each `[from, to]` in its screen. */
export function plainScreen(name, ...replacements) {
  const { snapshot } = screens[name];
  const text = replacements.reduce((changed, [from, to]) => {
    expect(changed).toContain(from);
    return changed.replace(from, () => to);
  }, plainText(snapshot.screen));
  return { ...snapshot, screen: text, cursor: undefined };
}

/** The verdict on a snapshot whose log has these calls pending. */
export function withPending(snapshot, ...calls) {
  const pending = calls.map((call, at) => ({ id: `c${at}`, tool: "t", ...call }));
  const log = { session: "s", running: true, logs_pending: true, updated_ms: 0, pending };
  return verdictOf({ ...snapshot, cwd: "/home/dev/shop", log });
}

/** A few rows from an agent's screens, alone or in their order, as a model or a person could write them out. */
export function interfaceRowsOf(agent) {
  const all = scenesOf(agent).map(([, { snapshot }]) => plainText(snapshot.screen).trimEnd().split("\n"));
  const run = fc
    .tuple(fc.constantFrom(...all), fc.integer({ min: 1, max: 16 }), fc.nat(4))
    .map(([rows, length, short]) => rows.slice(-length - short, rows.length - short));
  const picked = fc.array(fc.constantFrom(...new Set(all.flat())), { minLength: 1, maxLength: 5 });
  return fc.oneof(run, picked);
}

const REPAINTS = {
  rules: (text) => text.replaceAll("─", "━"),
  corners: (text) => text.replace(/[╭╮╰╯]/g, (corner) => "┌┐└┘"["╭╮╰╯".indexOf(corner)]),
  pointers: (text) => text.replace(/[❯›]/g, "▸"),
  legends: (text) => text.replace(/\benter (?=to|accept)/gi, "return ").replaceAll("esc to cancel", "esc goes back"),
  panel: (text) => `${text.trimEnd()}\n\n  2 tasks (1 done, 1 open)\n  ◻ Write the tests`,
};

/** Changes an agent's screens as its next release might, and expects the same states and effects. */
export function staysUnderRepaint(agent) {
  const gist = ({ state, kind, dialog }) => ({
    state,
    kind,
    effects: kind !== "menu" && dialog?.options.map(({ effect }) => effect),
  });
  for (const [name, { snapshot }] of scenesOf(agent)) {
    for (const [change, apply] of Object.entries(REPAINTS)) {
      const changed = verdictOf({ ...snapshot, screen: apply(snapshot.screen) });
      expect.soft(gist(changed), `${name}, ${change}`).toEqual(gist(verdictOf(snapshot)));
    }
  }
}
