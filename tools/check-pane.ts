import * as z from "zod";
import { plainText } from "../src/agents/kit/rows.js";
import { paneContext } from "../src/channels/context.js";
import { paneSession } from "../src/channels/pane-session.js";
import { maxChars } from "../src/core/arguments.js";
import { defineTool } from "../src/core/tool.js";
import { adviseAll } from "../src/panes/advice/advise.js";
import { llmFallback, paneTarget } from "../src/panes/arguments.js";
import { inspectPane } from "../src/panes/inspect.js";
import { renderReply, renderVerdict } from "../src/panes/render.js";
import { fence } from "../src/text/format.js";
import { openQuestions, questionLine } from "../src/workflows/pane-questions.js";

export const checkPane = defineTool({
  name: "check_pane",
  effect: "read",
  openWorld: true,
  description:
    "Tell whether the agent in a pane is working, idle, blocked or in error. A dialog comes with its subject, risk, options and id; an idle agent with its last reply.",
  input: {
    pane: paneTarget,
    llm: llmFallback,
    verbose: z.boolean().optional().describe("Add the screen"),
    max_chars: maxChars,
  },
  command: { name: "check", positional: ["pane"], examples: ["check %3", "check api:0.1 --llm --verbose --json"] },
  async run({ pane, llm, verbose }, context) {
    const seen = await inspectPane(pane, paneContext(context));
    const [[verdict = seen.verdict], session, { questions }] = await Promise.all([
      adviseAll([seen], { llm, single: true }, context),
      paneSession(seen, context),
      openQuestions([seen], context),
    ]);
    const asked = questions.filter((question) => question.pane === seen.pane.id);
    const evidence = verbose
      ? { screen: plainText(seen.snapshot.screen).trimEnd(), snapshot: seen.snapshot }
      : undefined;
    const reply = { last_reply: session.last_reply?.text, last_reply_line: session.last_reply?.line };
    return { ...verdict, ...session, ...reply, questions: asked.length > 0 ? asked : undefined, ...evidence };
  },
  render(data, view) {
    const { session, last_reply, questions = [], screen } = data;
    const head = [
      renderVerdict(data, view),
      ...questions.slice(0, 5).map((question) => questionLine(question, view)),
      session && `Session: ${session}`,
      data.session_warning,
    ]
      .filter(Boolean)
      .join("\n");
    const shownScreen = screen && `Screen:\n${fence(screen)}`;
    const reply = last_reply && renderReply(last_reply, view.maxChars - head.length - (shownScreen?.length ?? 0));
    return [head, reply, shownScreen].filter(Boolean).join("\n");
  },
});
