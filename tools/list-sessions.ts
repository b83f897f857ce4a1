import * as z from "zod";
import { renderFitting } from "../src/core/budget.js";
import { defineTool, type View } from "../src/core/tool.js";
import { findSessions } from "../src/sessions/discovery/catalog.js";
import { summarize } from "../src/sessions/discovery/chosen.js";
import { withDetails } from "../src/sessions/discovery/details.js";
import { dayAndTime, label, renderWarnings } from "../src/sessions/render/session.js";
import { projectInScope, scopeArguments } from "../src/sessions/scope.js";
import { agentsWithLogs } from "../src/sessions/sources.js";
import { loadTopics } from "../src/sessions/topics/store.js";
import { fence, plural } from "../src/text/format.js";
import { table } from "../src/text/table.js";

const DEFAULT_LIMIT = 20;
const MAX_SUBAGENTS_SHOWN = 3;

export const listSessions = defineTool({
  name: "list_sessions",
  effect: "read",
  description: "List coding agents' sessions with their subagents, newest first.",
  input: {
    ...scopeArguments,
    agent: z.enum(agentsWithLogs()).optional(),
    limit: z.int().min(1).max(100_000).optional(),
    topics: z.boolean().optional().describe("List linked topics instead"),
  },
  command: {
    name: "session list",
    examples: ["session list", "session list --all-projects --limit 5", "session list --topics"],
  },
  async run(args, context) {
    if (args.topics) {
      const { topics, warnings } = await loadTopics(context);
      const rows = topics.map(({ topic, links }) => ({
        topic,
        links: links.length,
        sessions: [...new Set(links.map((link) => link.session))],
      }));
      return { topics: rows.slice(0, args.limit), total: rows.length, warnings };
    }
    const project = await projectInScope(args, context);
    const { sessions, warnings } = await findSessions({ agent: args.agent, project }, context);
    const parents = new Map(sessions.map(({ id, parent }) => [id, parent]));
    const top = sessions.filter(({ id, parent }) => !parent || parent === id || !parents.has(parent));
    const limit = args.limit ?? (Number.isFinite(context.maxChars) ? DEFAULT_LIMIT : top.length);
    const listed = [];
    for (const session of await withDetails(top.slice(0, limit), context)) {
      const family = new Set([session.id]);
      for (const member of family) for (const [id, parent] of parents) if (parent === member) family.add(id);
      const subagents = sessions.filter(({ id }) => id !== session.id && family.has(id));
      listed.push({ ...summarize(session), subagents: (await withDetails(subagents, context)).map(summarize) });
    }
    return { project: project?.root, sessions: listed, total: top.length, warnings };
  },
  render(data, view) {
    const warnings = renderWarnings(data.warnings, view);
    if (data.topics) return renderTopics(data.topics, data.total, warnings, view);
    const { sessions, total, project } = data;
    const where = project ? `in ${label(project)}` : "in any project";
    const [newest] = sessions;
    if (!newest) {
      const wider = project ? [`Look further: ${view.suggest("list_sessions", { all_projects: true })}`] : [];
      return [`No sessions ${where}.`, ...warnings, ...wider].join("\n");
    }
    const groups = sessions.map(({ id, agent = "", started = "", updated, cwd = "", title = "", subagents }) => [
      [label(id), agent, dayAndTime(started), dayAndTime(updated), cwd === project ? "" : label(cwd), title],
      ...subagents
        .slice(0, MAX_SUBAGENTS_SHOWN)
        .map((sub) => [
          `  ${label(sub.id)}`,
          "subagent",
          dayAndTime(sub.started ?? ""),
          dayAndTime(sub.updated),
          "",
          sub.title ?? "",
        ]),
      ...(subagents.length > MAX_SUBAGENTS_SHOWN
        ? [[`  and ${subagents.length - MAX_SUBAGENTS_SHOWN} more subagents`]]
        : []),
    ]);
    const lines = table(["SESSION", "AGENT", "STARTED (UTC)", "UPDATED", "PROJECT", "TITLE"], groups.flat()).split(
      "\n",
    );
    const blocks = groups.map((group, at) => lines.splice(0, group.length + (at === 0 ? 1 : 0)).join("\n"));
    return renderFitting(blocks, view.maxChars, (shown) =>
      [
        `${plural(total, "session")} ${where}${shown.length < total ? `; the newest ${shown.length} are shown (see limit, agent and cwd)` : ""}.`,
        ...warnings,
        fence(shown.join("\n"), "quoted"),
        `Next: ${view.suggest("extract_session_context", { session: newest.id })}`,
      ].join("\n"),
    );
  },
});

function renderTopics(
  topics: readonly { topic: string; links: number; sessions: string[] }[],
  total: number,
  warnings: readonly string[],
  view: View,
): string {
  const [first] = topics;
  if (!first) return ["No topics yet; link_session makes one.", ...warnings].join("\n");
  const lines = topics.map(
    ({ topic, links, sessions }) => `${topic}: ${plural(links, "link")} in ${plural(sessions.length, "session")}`,
  );
  return renderFitting(lines, view.maxChars, (shown) =>
    [
      `${plural(total, "topic")}${shown.length < total ? `; the first ${shown.length} are shown` : ""}.`,
      fence(shown.join("\n"), "quoted"),
      `Next: ${view.suggest("read_session", { topic: first.topic })}`,
      ...warnings,
    ].join("\n"),
  );
}
