// A live agent and its request, in terms that are the same for every channel.
import { type DialogKind, type Effect, OWNER_WANTS_ASKING } from "../agents/kit/screen-reading.js";
import type { Action } from "../policy/action.js";
import { stepsOf } from "../policy/assess.js";
import type { Workplace } from "../project/place.js";
import { sha256 } from "../text/format.js";

export interface LiveAgent {
  /** Names it on disk. Unlike a pane's id, it is not used again after a restart of tmux. */
  key: string;
  /** As callers name it: a pane's id, or `@SESSION`. */
  pane: string;
  agent: string;
  location?: string | undefined;
  /** The names that `filter` and `exclude_sessions` are matched against. */
  names: string[];
  cwd?: string | undefined;
  session?: string | undefined;
}

export interface ApprovalRequest {
  /** Differs between two askings of the same thing. It is also the id of the request's item in the inbox. */
  id: string;
  from: LiveAgent;
  kind: DialogKind;
  /** The command, the files, the address or the question, not yet redacted. */
  subject: string;
  detail?: string | undefined;
  action: Action;
  place: Workplace;
  /** `exact` is the agent's own account of the call. Of a `partial` one, something cannot be read. */
  certainty: "exact" | "screen" | "partial";
  choices: Effect[];
}

/** Short enough to type. */
export function shortId(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 8);
}

/** The same for two requests that would do exactly the same. The model words a command's description anew each time. */
export function actionKeyOf({ action, subject, detail, place }: ApprovalRequest): string {
  const rest =
    action.kind === "command"
      ? [action.folders ?? [place.cwd], place.branch]
      : [place.cwd, detail, action.kind === "grant" && [action.reason, action.folders, place.branch]];
  // That one says why the agent asks. The others say more of the call, such as that it runs outside the sandbox.
  const caveat = action.caveat === OWNER_WANTS_ASKING ? undefined : action.caveat;
  return sha256(JSON.stringify([action.kind, subject, rest, action.leavesSandbox === true, caveat]));
}

/** What a later yes is bound to: the action, and the bodies of the scripts that it runs, which the agent may since have changed. */
export function grantKeyOf(request: ApprovalRequest): string {
  const inScripts = stepsOf(request.action, request.place).filter(({ within }) => within);
  const body = new Set(inScripts.map(({ commands, findings }) => JSON.stringify([commands, findings])));
  return sha256(JSON.stringify([actionKeyOf(request), ...body]));
}

/** A pane keeps its key when its agent ends and another starts there. */
export function isSameAgent(a: LiveAgent | undefined, b: LiveAgent): boolean {
  return a?.key === b.key && a.agent === b.agent && (!a.session || !b.session || a.session === b.session);
}
