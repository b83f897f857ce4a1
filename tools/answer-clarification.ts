import * as z from "zod";
import { answer } from "../src/clarifications/answer.js";
import { renderForAnswerer } from "../src/clarifications/render.js";
import { defineTool } from "../src/core/tool.js";
import { answererOf } from "../src/workflows/asker.js";
import { idlePaneOf } from "../src/workflows/pane-questions.js";

const text = z.string().max(20_000).optional();

export const answerClarification = defineTool({
  name: "answer_clarification",
  effect: "write",
  description: "Answer an agent's open question. If the decision is the human's, ask them first.",
  input: {
    request_id: z.string().min(1).max(200),
    responses: z
      .array(
        z.strictObject({
          question_id: text,
          answer: z
            .string()
            .max(100_000)
            .refine((value) => value.trim() !== "", "expected an answer that is not empty"),
          context: text,
          reasoning: text,
        }),
      )
      .max(200),
    resume_signal: z.boolean().default(true).describe("false saves the answers but keeps the agent waiting"),
    replace: z.boolean().optional().describe("Correct an answer that is not yet collected"),
    answered_by: z.string().min(1).max(200).optional(),
  },
  command: {
    name: "answer",
    examples: [
      "answer",
      "answer req-3f9a1c07be PostgreSQL",
      "answer importer Q1=PostgreSQL Q2=no",
      "answer importer SQLite --replace",
    ],
  },
  async run({ answered_by, ...reply }, context) {
    const who = answered_by ?? context.caller.client ?? (context.surface === "cli" ? "the command line" : "a script");
    const request = await answer({ ...reply, answered_by: who, answerer: await answererOf(context) }, context);
    return { ...request, idle_pane: request.status === "answered" ? await idlePaneOf(request, context) : undefined };
  },
  render: renderForAnswerer,
});
