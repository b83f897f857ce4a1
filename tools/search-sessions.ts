import * as z from "zod";
import { renderFitting } from "../src/core/budget.js";
import { defineTool } from "../src/core/tool.js";
import { findSessions } from "../src/sessions/discovery/catalog.js";
import { referenceTo } from "../src/sessions/discovery/chosen.js";
import { label, renderSource, renderWarnings } from "../src/sessions/render/session.js";
import { projectInScope, scopeArguments } from "../src/sessions/scope.js";
import { searchSessionLogs } from "../src/sessions/search/search.js";
import { parseTime } from "../src/sessions/time.js";
import { WatchmateError } from "../src/text/errors.js";
import { fence, plural } from "../src/text/format.js";
import { paneArgument, sessionArgument, targetSession, timeArgument } from "../src/workflows/target-session.js";

const LINES_AROUND = 20;

export const searchSessions = defineTool({
  name: "search_sessions",
  effect: "read",
  description:
    "Search what was said, and tool errors, in this project's sessions or in all. Ranked; gives session and line.",
  input: {
    query: z.string().min(1).max(1000).optional().describe('Words, "phrases" or a question'),
    file: z.string().trim().min(1).max(4096).optional().describe("Who touched this path"),
    session: sessionArgument.describe("Only this id or log path"),
    pane: paneArgument,
    ...scopeArguments,
    since: timeArgument.describe("ISO time or a span ago (2d)"),
    limit: z.int().min(1).max(10_000).default(15),
  },
  asGiven: ["query"],
  command: {
    name: "session search",
    positional: ["query"],
    examples: [
      "session search coupon",
      `session search '"integer cents"' --all-projects --since 7d`,
      "session search --file src/cart.js",
    ],
  },
  async run(args, context) {
    const { query, file } = args;
    if (query === undefined && file === undefined) {
      throw new WatchmateError(
        "usage",
        "The argument query is missing.",
        "Give words or a question as query, or a path as file.",
      );
    }
    const sinceMs = args.since ? parseTime(args.since, "since", context.now()) : Number.NEGATIVE_INFINITY;
    const single = args.session !== undefined || args.pane !== undefined;
    if (single && (args.cwd || args.all_projects)) {
      throw new WatchmateError(
        "usage",
        "One session and a whole project cannot both be searched.",
        "Give session or pane, or else cwd or all_projects.",
      );
    }
    const target = single ? await targetSession(args, context, "search_sessions") : undefined;
    const project = single ? undefined : await projectInScope(args, context);
    const found = target ? { sessions: [target.session], warnings: [] } : await findSessions({ project }, context);
    const sessions = found.sessions.filter(({ updatedMs }) => single || updatedMs >= sinceMs);
    const { matches, total, any_of, warnings } = await searchSessionLogs(
      sessions,
      { query, file, sinceMs, limit: args.limit },
      context,
    );
    return {
      query,
      file,
      any_of,
      project: project?.root,
      session: target && referenceTo(target.chosen),
      sessions_searched: sessions.length,
      total,
      matches,
      warnings: [...found.warnings, ...warnings],
    };
  },
  render({ query, file, any_of, project, session, sessions_searched, total, matches, warnings }, view) {
    const scope = session
      ? `session ${label(session)}`
      : `${plural(sessions_searched, "session")} of ${project ? label(project) : "all projects"}`;
    const [best] = matches;
    if (!best) {
      const wider = project
        ? [`Look further: ${view.suggest("search_sessions", { query, file, all_projects: true })}`]
        : [];
      return [
        `No match in ${scope}. ${file ? "A path is known only from edit and read tools and plain shell commands." : "Try other words for the same thing."}`,
        ...renderWarnings(warnings, view),
        ...wider,
      ].join("\n");
    }
    const entries = matches.map((match) => {
      const origin = session
        ? ""
        : `${label(match.session)} (${[match.agent, project ? "" : label(match.cwd ?? "")].filter(Boolean).join(", ")}) `;
      return `${view.style.dim(origin + renderSource(match) + (match.reply_to ? `, the reply to L${match.reply_to}` : ""))}\n  ${match.text}`;
    });
    const lines = `${Math.max(1, best.line - LINES_AROUND)}-${best.line + LINES_AROUND}`;
    const tools = best.subagent || best.role === "tool" || best.via === "summary" || undefined;
    return renderFitting(entries, view.maxChars, (shown) =>
      [
        `${plural(total, "match", "matches")} in ${scope}${shown.length < total ? `; the best ${shown.length} are shown` : ""}. Times are UTC.`,
        ...(any_of
          ? [`No message fits all the words, so these are ranked by any of: ${label(any_of.join(", "))}.`]
          : []),
        ...renderWarnings(warnings, view),
        fence(shown.join("\n"), "quoted"),
        `Read around the first: ${view.suggest("read_session", { session: session ?? best.session, lines, tools })}`,
      ].join("\n"),
    );
  },
});
