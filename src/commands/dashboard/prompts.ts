import { answerClarification } from "../../../tools/answer-clarification.js";
import { nudgePane } from "../../../tools/nudge-pane.js";
import type { NewAnswer } from "../../clarifications/answer.js";
import type { Clarification } from "../../clarifications/request.js";
import type { Dialog } from "../../panes/dialog/describe.js";
import { errorCode, errorMessage } from "../../text/errors.js";
import { oneLine } from "../../text/format.js";
import type { Invocation } from "../invocation.js";
import type { DashboardRow } from "./board.js";

/** A line that the person types. It is bound to what was on the screen when it opened, however the list moves after. */
export interface Prompt {
  label: string;
  value: string;
  /** What the value stands for, shown behind it. */
  meaning?: (value: string) => string;
  /** Gives a line for the status bar, or the next prompt. */
  submit: (value: string) => Promise<string | Prompt>;
}

type CallTool = Invocation["call"];

/** The prompt that a key opens on an item, or why it opens none. No single key ever sends anything. */
export function promptFor(
  key: string,
  { verdict, request }: DashboardRow,
  call: CallTool,
): Prompt | string | undefined {
  const digit = /^[1-9]$/.test(key) ? key : "";
  if (!digit && key !== "a" && key !== "t") return undefined;
  if (request) return key === "t" ? "Press a to answer a question." : questionPrompt(request, [], call, digit);
  if (!verdict) return "Press y to approve this, or n to decline it.";
  const { pane, dialog } = verdict;
  const nudge = async (args: object): Promise<string> =>
    call(nudgePane, { pane, ...args }).then(
      ({ text }) => text().split("\n", 1).join(""),
      (error: unknown) => {
        if (errorCode(error) !== "policy") throw error;
        return `${errorMessage(error)} ${dialog ? "Press y to read it all and approve it once." : "Press g to type it in the pane."}`;
      },
    );
  if (key === "t")
    return {
      label: `Text for ${pane}`,
      value: "",
      submit: (text) => nudge({ text, allow_shell: verdict.state === "not_agent" }),
    };
  if (!dialog) return `${pane} shows no dialog. Press t to send text.`;
  if (key === "a")
    return { label: `Own answer for ${pane}`, value: "", submit: (answer) => nudge({ answer, dialog_id: dialog.id }) };
  return {
    label: `Option${dialog.multi_select ? "s" : ""} for ${pane}`,
    value: digit,
    meaning: (value) => labelsOf(value, dialog)?.join(", ") ?? "no such option",
    async submit(value) {
      const labels = labelsOf(value, dialog);
      return labels ? nudge({ options: labels, dialog_id: dialog.id }) : `There is no option ${value}.`;
    },
  };
}

function labelsOf(value: string, { options, multi_select }: Dialog): string[] | undefined {
  const numbers = value.split(/[\s,]+/).filter(Boolean);
  const labels = numbers.flatMap((number) => options[Number(number) - 1]?.label ?? []);
  return labels.length === numbers.length && (multi_select ? labels.length > 0 : labels.length === 1)
    ? labels
    : undefined;
}

/** Asks for one question after another, and saves the answers together. A number stands for that option. */
function questionPrompt(
  request: Clarification,
  given: readonly NewAnswer[],
  call: CallTool,
  value = "",
  index = 0,
): Prompt {
  const { question_id, text = "", options = [] } = request.questions[index] ?? {};
  const optionFor = (typed: string): string | undefined =>
    /^\d+$/.test(typed) && !options.includes(typed) ? options[Number(typed) - 1] : undefined;
  return {
    label: oneLine(text),
    value,
    meaning: (typed) => optionFor(typed) ?? "",
    async submit(typed) {
      const responses = typed.trim() ? [...given, { question_id, answer: optionFor(typed) ?? typed }] : given;
      if (index + 1 < request.questions.length) return questionPrompt(request, responses, call, "", index + 1);
      const { data } = await call(answerClarification, {
        request_id: request.request_id,
        responses,
        answered_by: "the dashboard",
      });
      return data.idle_pane ? `Answered. ${data.idle_pane} is idle: send it text to wake it.` : "Answered.";
    },
  };
}
