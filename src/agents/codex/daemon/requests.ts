// The requests of the app server of Codex 0.177.3, and the replies that it takes.
import type { DirectAnswer, DirectCall } from "../../kit/direct.js";
import { type Fields, fields, list, records, text } from "../../kit/fields.js";
import { OWNER_WANTS_ASKING } from "../../kit/screen-reading.js";
import * as calls from "../../kit/tool-calls.js";

/** A request as it is understood. */
export interface ReadRequest {
  call: DirectCall;
  /** It names one of the user's own rules, which a yes from here would override. */
  byUsersRule: boolean;
  result(answer: DirectAnswer): object;
}

/** Each of these widens what a command may do, beyond running it. */
const WIDENING_FIELDS = ["networkApprovalContext", "additionalPermissions", "grantRoot"];
const CHANGES = new Map<unknown, "write" | "edit" | "delete">([
  ["add", "write"],
  ["update", "edit"],
  ["delete", "delete"],
]);
/** The model can name the shell, so only the system's own is taken off. */
const WRAPPED = /^(?:(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/)(?:ba|z|da)?sh -l?c /;
const WORD_PART = /'([^']*)'|"((?:[^"\\$`]|\\[\s\S])*)"|\\([^\n])|([\w%+,./:=@-]+)/y;

/** Undefined for a request that is not understood. `item` is the edit that it is about. */
export function readRequest(method: string, params: Fields, item: Fields | undefined): ReadRequest | undefined {
  const id = text(params.itemId) || text(params.turnId);
  const widenings = WIDENING_FIELDS.flatMap((field) =>
    params[field] ? `${field} ${JSON.stringify(params[field])}` : [],
  );
  const grant = widenings.length > 0 ? `widens the sandbox by ${widenings.join(" and ")}` : undefined;
  const decision = ({ effect }: DirectAnswer): object => ({ decision: effect === "allow" ? "accept" : "decline" });
  if (method === "item/commandExecution/requestApproval") {
    const offersOnce = params.availableDecisions == null || list(params.availableDecisions).includes("accept");
    const isPlain = (params.kind ?? "command") === "command" && (params.environmentId ?? "local") === "local";
    if (!offersOnce || !isPlain || !text(params.command) || !text(params.cwd).startsWith("/")) return undefined;
    const byUsersRule = /^`[\s\S]*` requires approval/.test(text(params.reason));
    const call = { id, tool: "command", ...calls.command(unwrapped(text(params.command)), params.cwd), grant };
    return { call: { ...call, caveat: byUsersRule ? OWNER_WANTS_ASKING : undefined }, byUsersRule, result: decision };
  }
  if (method === "item/fileChange/requestApproval") {
    const edit = editOf(records(item?.changes));
    return edit && { call: { id, tool: "apply_patch", ...edit, grant }, byUsersRule: false, result: decision };
  }
  const meta = fields(params._meta);
  if (
    method === "mcpServer/elicitation/request" &&
    meta.codex_approval_kind === "mcp_tool_call" &&
    text(meta.tool_name)
  ) {
    const tool = `${text(params.serverName)}.${text(meta.tool_name)}`;
    const result = ({ effect }: DirectAnswer): object =>
      effect === "allow" ? { action: "accept", content: {} } : { action: "decline" };
    return { call: { id, tool, ...calls.otherTool(tool, fields(meta.tool_params)) }, byUsersRule: false, result };
  }
  const asked = records(params.questions);
  if (method !== "item/tool/requestUserInput" || asked.length === 0 || asked.some(({ isSecret }) => isSecret))
    return undefined;
  const questions = asked.map(({ question, options }) => ({
    text: text(question),
    options: records(options).map(({ label }) => text(label)),
  }));
  const result = (answer: DirectAnswer): object => ({
    answers: Object.fromEntries(
      answer.effect === "reply" ? asked.map((each, at) => [text(each.id), { answers: [answer.answers[at]] }]) : [],
    ),
  });
  return { call: { id, tool: "request_user_input", action: "question", questions }, byUsersRule: false, result };
}

function editOf(changes: readonly Fields[]): calls.CallDetails | undefined {
  const files: NonNullable<DirectCall["files"]> = [];
  for (const { path, kind } of changes) {
    const change = CHANGES.get(fields(kind).type);
    const movedTo = text(fields(kind).move_path) || text(fields(kind).movePath);
    if (!change || !text(path).startsWith("/")) return undefined;
    files.push({ path: text(path), change: movedTo ? "delete" : change });
    if (movedTo) files.push({ path: movedTo, change: "write" });
  }
  const body = changes.map(({ path, diff }) => `*** ${text(path)}\n${text(diff)}`).join("\n");
  return files.length > 0 ? { action: "edit", files, body } : undefined;
}

/** The line inside `bash -lc 'LINE'`, or the whole where that is not exactly one plain word. */
export function unwrapped(command: string): string {
  const start = WRAPPED.exec(command)?.[0].length;
  if (start === undefined) return command;
  let line = "";
  for (WORD_PART.lastIndex = start; WORD_PART.lastIndex < command.length; ) {
    const [whole, single, double, escaped, plain] = WORD_PART.exec(command) ?? [];
    if (whole === undefined) return command;
    line += single ?? escaped ?? plain ?? double?.replace(/\\([$`"\\])|\\\n/g, "$1");
  }
  return line || command;
}
