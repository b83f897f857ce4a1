// From a snapshot to a reading: the agent's own parser, else the general reader, then the other witnesses.

import { agentNamed, agentsWith } from "../../agents/index.js";
import { readLayout } from "../../agents/kit/general/index.js";
import { repaint } from "../../agents/kit/repaint.js";
import { parseRows, type Row, sliceRow } from "../../agents/kit/rows.js";
import type { ScreenDriver } from "../../agents/kit/screen-driver.js";
import { type ScreenReading, unrecognised } from "../../agents/kit/screen-reading.js";
import type { Snapshot } from "../../agents/kit/snapshot.js";
import { sha256 } from "../../text/format.js";
import { dialogId } from "../dialog/describe.js";
import { withKnownEffects } from "../dialog/effect.js";
import { fillFromLog, withPossibleFolders } from "../dialog/fill.js";
import { withLimitMenu } from "../dialog/limit-menu.js";
import { identify, type PaneProgram } from "../processes/identify.js";
import { readOtherProgram } from "./other-program.js";
import { findAgentOnScreen } from "./relay.js";
import { type MainArea, withoutSidePanel } from "./side-panel.js";
import { type WeighedReading, weigh } from "./witnesses.js";

export interface PaneReading {
  program: PaneProgram;
  /** Absent for a program without a parser. */
  driver: ScreenDriver | undefined;
  reading: WeighedReading;
}

/** By agent id. */
export type Drivers = ReadonlyMap<string, ScreenDriver>;

/** No terminal is larger, and the bounds keep a made-up snapshot from costing more than a real one. */
const MAX_ROWS = 1000;
const MAX_COLUMNS = 2000;

/** Pure. `drivers` holds those that `driversFor` gives, or more. */
export function readPane(snapshot: Snapshot, drivers: Drivers): PaneReading {
  const program = programOf(snapshot);
  const rows = rowsOf(snapshot);
  const behind = program.relays ? findAgentOnScreen(rows, snapshot, drivers) : undefined;
  if (behind) {
    const reasoning = `${behind.reading.reasoning} The agent runs behind ${program.name}, and is known only by its screen.`;
    const reading = completed({ ...behind.reading, reasoning, evidence: ["screen"] }, behind.area, behind.driver);
    return { program: { name: behind.id, role: "agent", relays: true }, driver: behind.driver, reading };
  }
  if (program.role !== "agent")
    return {
      program,
      driver: undefined,
      reading: { ...readOtherProgram(rows, snapshot, program), evidence: ["screen"] },
    };

  const driver = drivers.get(program.name);
  const area = withoutSidePanel(rows, snapshot);
  const parsed = driver && parse(driver, area);
  // ps joins the arguments, so a task that starts with "review" looks like a subcommand. An interface on screen settles it.
  if (program.headless && (!parsed || parsed.state === "unknown")) {
    const reasoning = `${program.name} runs headless here, so its screen says nothing of its state.`;
    return { program, driver, reading: { ...unrecognised(reasoning), evidence: [] } };
  }
  const seen = fromScreen(parsed, area);
  return {
    program: { ...program, headless: false },
    driver,
    reading: weigh(completed(seen, area, driver), snapshot, driver),
  };
}

/** The history above the screen is read only for the top of a dialog that is cut off. */
function parse(driver: ScreenDriver, { rows, snapshot }: MainArea): ScreenReading {
  const reading = driver.read(repaint(rows, driver.paint), snapshot);
  if (!reading.dialog?.truncated || !snapshot.above) return reading;
  const taller = driver.read(
    repaint(rowsOf({ ...snapshot, screen: `${snapshot.above}\n${snapshot.screen}` }), driver.paint),
    snapshot,
  );
  return taller.dialog?.kind === reading.dialog.kind && !taller.dialog.truncated ? taller : reading;
}

function fromScreen(parsed: ScreenReading | undefined, { rows, snapshot }: MainArea): WeighedReading {
  const own: WeighedReading | undefined = parsed && { ...parsed, evidence: ["screen"] };
  if (own && (own.state === "unknown" ? own.recognised : !(own.dialog && own.tentative))) return own;
  const layout = readLayout(rows, snapshot);
  // A parser that has missed a changed input box may take its footer for a legend, or a quotation for a dialog.
  if (own?.dialog && (layout.state === "blocked" || layout.state === "unknown" || layout.inputHidden)) return own;
  // A streaming agent can look exactly idle: one that has no parser always, and a known one behind a draft.
  const tentative =
    layout.state === "idle" && snapshot.changing === undefined && (!parsed || layout.draft !== undefined);
  return { ...layout, reasoning: `No parser knows this screen. ${layout.reasoning}`, tentative, evidence: ["layout"] };
}

function completed(
  reading: WeighedReading,
  { rows, snapshot, columns }: MainArea,
  driver: ScreenDriver | undefined,
): WeighedReading {
  if (!reading.dialog) return reading;
  const { pending: calls = [], plan } = snapshot.log ?? {};
  // A plan that is proposed in a reply has no call, and is asked about once the turn has ended.
  const pending = plan ? [...calls, { id: sha256(plan), tool: "", action: "plan" as const, body: plan }] : calls;
  const screen = pending.length > 0 ? rows.map(({ text }) => text).join("\n") : "";
  const filled = fillFromLog({ ...withLimitMenu(reading.dialog, reading.error), columns }, pending, screen);
  const dialog = calls.length > 0 || snapshot.log?.logs_pending ? withPossibleFolders(filled, calls, screen) : filled;
  return { ...reading, drawnId: dialogId(reading.dialog), dialog: withKnownEffects(dialog, driver?.labels) };
}

export function rowsOf({ screen }: Snapshot): Row[] {
  return parseRows(screen)
    .slice(-MAX_ROWS)
    .map((row) => (row.text.length > MAX_COLUMNS ? sliceRow(row, 0, MAX_COLUMNS) : row));
}

export function programOf({ processes, command, title, other_agents }: Snapshot): PaneProgram {
  return identify(processes, command, title, other_agents);
}

/** Loads the parsers that a program's screen may need: its own, or every one when it only relays another's screen. */
export async function driversFor({
  name,
  role,
  relays,
}: Pick<PaneProgram, "name" | "role" | "relays">): Promise<Drivers> {
  const own = role === "agent" ? agentNamed(name) : undefined;
  const wanted = agentsWith("screen").filter((agent) => relays || agent === own);
  return new Map(await Promise.all(wanted.map(async ({ id, screen }) => [id, await screen()] as const)));
}
