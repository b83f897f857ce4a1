// An agent's own account of a call, as a dialog, so that it is judged and shown like one that was read from a screen.
import type { DirectCall, DirectRequest } from "../../agents/kit/direct.js";
import type { Effect, ParsedDialog, ParsedOption } from "../../agents/kit/screen-reading.js";
import { withCall } from "./fill.js";

const option = (label: string, effect: Effect): ParsedOption => ({ label, effect, selected: false, keys: [] });
const [YES, NO] = [option("Yes", "allow_once"), option("No", "deny")];
const OWN_WORDS: ParsedOption = { ...option("Your own words", "other"), field: {} };

export function dialogOfCall(call: DirectCall, approver: DirectRequest["approver"] = "anyone"): ParsedDialog {
  const { action, questions = [], caveat, grant, partial } = call;
  const blank = { subject: call.tool, choice: "digit", hints: "", caveat, grant } as const;
  if (action === "question") {
    const [first, ...others] = questions;
    const labels = others.length === 0 ? (first?.options ?? []) : [];
    const detail = questions.map(({ text, options }, at) => `${at + 1}. ${text} (${options.join(", ")})`).join("\n");
    return {
      ...blank,
      kind: "question",
      call: { id: call.id },
      subject: questions.map(({ text }) => text).join("\n"),
      detail: others.length > 0 ? `${detail}\nAnswer each on a line of its own.` : undefined,
      options: [...labels.map((label) => option(label, "other")), OWN_WORDS],
    };
  }
  const options = approver === "nobody" ? [NO] : [YES, NO];
  return { ...withCall({ ...blank, kind: "permission", options }, call), truncated: partial === true };
}
