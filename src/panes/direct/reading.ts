// One agent has one reading. Its own channel gives that where there is no screen, and makes a screen's dialog exact.
import path from "node:path";
import type { DirectRequest, DirectSession } from "../../agents/kit/direct.js";
import { plainText, unspaced } from "../../agents/kit/rows.js";
import type { ParsedDialog } from "../../agents/kit/screen-reading.js";
import type { Snapshot } from "../../agents/kit/snapshot.js";
import { turnErrorOf } from "../../agents/kit/turn-error.js";
import { dialogId } from "../dialog/describe.js";
import { fillFromLog } from "../dialog/fill.js";
import { dialogOfCall } from "../dialog/of-call.js";
import type { WeighedReading } from "../reading/witnesses.js";

/** What a look knows through the agent's own channel. */
export interface DirectLink {
  session: DirectSession;
  /** The request that the verdict's dialog stands for. */
  request?: DirectRequest | undefined;
  /** The dialog is also on a screen, so keys can answer it too. */
  onScreen: boolean;
}

export interface JoinedReading {
  reading: WeighedReading;
  direct: DirectLink;
}

/** `screen` is absent for an agent that has none to read. */
export function joinChannel(
  screen: WeighedReading | undefined,
  session: DirectSession,
  snapshot: Snapshot,
): JoinedReading {
  if (!screen) return fromChannel(session, session.requests[0], snapshot);
  const { dialog } = screen;
  if (!dialog) {
    // A request that a screen does not show has most likely just been answered at the keyboard.
    const unseen = session.requests.find(
      ({ hidden }) => hidden || screen.state === "unknown" || screen.state === "blocked",
    );
    return unseen ? fromChannel(session, unseen, snapshot) : { reading: screen, direct: { session, onScreen: true } };
  }
  const matches = session.requests.flatMap((request) => {
    const exact = dialog.kind === "permission" ? asExact(dialog, request, snapshot) : undefined;
    return exact ? [{ request, exact }] : [];
  });
  const { request, exact = dialog } = matches.length === 1 ? (matches[0] ?? {}) : {};
  const caveat = exact.caveat ?? (dialog.kind === "permission" ? session.caveat : undefined);
  return {
    reading: {
      ...screen,
      dialog: { ...exact, caveat },
      evidence: [...screen.evidence, ...(request ? (["channel"] as const) : [])],
    },
    direct: { session, request, onScreen: true },
  };
}

/** The dialog with all that the request adds to it, if it is about that very call. */
function asExact(
  dialog: ParsedDialog,
  { call }: DirectRequest,
  { screen, cwd = "/" }: Snapshot,
): ParsedDialog | undefined {
  const filled = dialog.call ? dialog : fillFromLog(dialog, [call], plainText(screen));
  const own = dialogOfCall(call);
  const contentOf = ({ action, subject, files, detail }: ParsedDialog): string => {
    if (action === "tool") return unspaced(`${subject.split(".").at(-1)} ${detail}`);
    return files
      ? JSON.stringify(files.map((file) => [path.resolve(cwd, file.path), file.change === "delete"]))
      : subject;
  };
  if (!filled.call || own.truncated || filled.action !== own.action || contentOf(filled) !== contentOf(own))
    return undefined;
  return { ...filled, folders: own.folders, caveat: filled.caveat ?? own.caveat, grant: own.grant ?? filled.grant };
}

function fromChannel(session: DirectSession, request: DirectRequest | undefined, { log }: Snapshot): JoinedReading {
  const direct = { session, request, onScreen: false };
  const common = { evidence: ["channel" as const], turnId: `${log?.turn_ms ?? log?.updated_ms ?? session.sinceMs}` };
  const reasoning = "The agent says so through its own channel.";
  if (request) {
    const asked = dialogOfCall(request.call, request.approver);
    const dialog = { ...asked, caveat: asked.caveat ?? session.caveat };
    return { direct, reading: { ...common, state: "blocked", dialog, drawnId: dialogId(dialog), reasoning } };
  }
  const { state, detail } = session;
  if (state === "waiting") {
    const unanswerable = "It waits, but its channel does not give the request, so only its own terminal can answer.";
    return { direct, reading: { ...common, state: "blocked", waitingFor: detail ?? "input", reasoning: unanswerable } };
  }
  if (state === "error" || (state === "idle" && !log?.running && log?.ended === "failed")) {
    const error = turnErrorOf(detail ?? log?.error ?? "The turn failed", false, log?.error);
    return { direct, reading: { ...common, state: "error", error, reasoning } };
  }
  return { direct, reading: { ...common, state, reasoning } };
}
