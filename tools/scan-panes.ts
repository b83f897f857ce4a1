import * as z from "zod";
import { STATES } from "../src/agents/kit/screen-reading.js";
import { paneContext } from "../src/channels/context.js";
import { renderFitting } from "../src/core/budget.js";
import { defineTool } from "../src/core/tool.js";
import { adviseAll } from "../src/panes/advice/advise.js";
import { llmFallback, sessionFilter } from "../src/panes/arguments.js";
import { inspectPanes, urgencyOf } from "../src/panes/inspect.js";
import { NO_PANES, stateLabel, summary, waitHint } from "../src/panes/render.js";
import { clip, plural } from "../src/text/format.js";
import { table } from "../src/text/table.js";
import { openQuestions, questionLine } from "../src/workflows/pane-questions.js";

const MAX_QUESTIONS = 5;

export const scanPanes = defineTool({
  name: "scan_panes",
  effect: "read",
  openWorld: true,
  description: "Give the state of every pane at once, those that need attention first. Start here.",
  input: { filter: sessionFilter, states: z.array(z.enum(STATES)).optional(), llm: llmFallback },
  command: { name: "scan", examples: ["scan", "scan --filter '^api' --states blocked,error"] },
  async run({ filter, states, llm }, context) {
    const inspections = await inspectPanes(filter, paneContext(context));
    const [advised, { questions, warning }] = await Promise.all([
      adviseAll(inspections, { llm }, context),
      openQuestions(inspections, context),
    ]);
    const verdicts = advised.map((verdict) => {
      const asked = questions.filter(({ pane }) => pane === verdict.pane);
      return { ...verdict, questions: asked.length > 0 ? asked : undefined };
    });
    // A pane with an open question needs attention whatever its screen shows.
    const rank = (verdict: (typeof verdicts)[number]): number =>
      Math.min(urgencyOf(verdict), verdict.questions ? 1 : Number.POSITIVE_INFINITY);
    verdicts.sort((a, b) => rank(a) - rank(b));
    const counts = STATES.map(
      (state) => [state, verdicts.filter((verdict) => verdict.state === state).length] as const,
    );
    return {
      counts: Object.fromEntries(counts.filter(([, count]) => count > 0)),
      panes: verdicts.filter(({ state }) => !states?.length || states.includes(state)),
      questions: questions.filter(({ pane }) => !filter || !pane || verdicts.some((verdict) => verdict.pane === pane)),
      warning,
    };
  },
  render({ counts, panes, questions, warning }, view) {
    const { maxChars, style, suggest } = view;
    const asked = [
      ...questions.slice(0, MAX_QUESTIONS).map((question) => questionLine(question, view)),
      questions.length > MAX_QUESTIONS && `${questions.length - MAX_QUESTIONS} more questions are open.`,
      warning,
    ]
      .filter(Boolean)
      .join("\n");
    const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
    if (total === 0) return `${NO_PANES}\n${asked}`.trimEnd();
    const cells = panes.map((verdict) => [
      verdict.own ? `${verdict.pane} (you)` : verdict.pane,
      clip(verdict.location ?? "", 40),
      verdict.program ?? verdict.agent,
      stateLabel(verdict, style),
      [verdict.questions && "has an open question", summary(verdict)].filter(Boolean).join(", "),
    ]);
    const urgent = panes.find(
      ({ own, state, resolves_itself }) => !own && !resolves_itself && (state === "blocked" || state === "error"),
    );
    return renderFitting(cells, maxChars, (rows, omitted) =>
      [
        `${plural(total, "pane")}: ${Object.entries(counts)
          .map(([state, count]) => `${count} ${state}`)
          .join(", ")}.`,
        rows.length > 0
          ? table(["PANE", "WHERE", "RUNS", "STATE", "DETAIL"], rows)
          : "None is in the states asked for.",
        omitted > 0 && `${omitted} more, none more urgent; narrow with filter or states.`,
        asked,
        urgent
          ? `Next: ${suggest("check_pane", { pane: urgent.pane })}`
          : counts.working && `To wait: ${waitHint(view)}`,
      ]
        .filter(Boolean)
        .join("\n"),
    );
  },
});
