import type { View } from "../../core/tool.js";
import { fence, plural } from "../../text/format.js";
import { shortPath } from "../context/active-files.js";
import { conversationIn } from "../context/digest.js";
import type { SessionContext } from "../context/extract.js";
import { HEADINGS, type Heading, type Quote } from "../context/quotes.js";
import type { Chosen } from "../discovery/chosen.js";
import type { ShownMessage } from "../model.js";
import { describeUsage } from "../state/usage.js";
import { dayAndTime, renderChosen, renderSource, renderWarnings } from "./session.js";
import { renderState } from "./state.js";

const TITLES: Record<Heading, string> = {
  goals: "User goals",
  decisions: "Recent decisions",
  constraints: "Technical constraints",
  patterns: "Project patterns",
};

/** Which session and window, then all that is quoted from it in one fence. */
export function renderContext(data: Chosen & SessionContext, view: Pick<View, "style">): string {
  const { window, omitted } = data;
  const day = window.last?.slice(0, 10) ?? "";
  const section = (title: string, lines: readonly string[], more: number): string[] =>
    lines.length + more === 0
      ? []
      : [[view.style.bold(`## ${title}${more > 0 ? ` (${more} more not shown)` : ""}`), ...lines].join("\n")];
  const files = ["edited", "read"].flatMap((action) => {
    const used = data.files.filter((file) => file.action === action);
    const names = used.map(
      ({ path, line, subagent }) => `${shortPath(path, data.session.cwd)} (${subagent ? "subagent" : `L${line}`})`,
    );
    return used.length > 0 ? [`- ${action}: ${names.join(", ")}`] : [];
  });
  // Further lines are indented, so that none of them can pass for a heading or another message.
  const said = (message: ShownMessage): string =>
    `- ${view.style.dim(renderSource(message, day))}: ${message.text.replace(/\n(?=.)/g, "\n  ")}`;
  const quoted = (quotes: readonly Quote[]): string[] =>
    quotes.map((quote) =>
      quote.speaker === "tool"
        ? `- ${quote.text}${quote.line ? ` (L${quote.line})` : ""}`
        : said({ ...quote, role: quote.speaker }),
    );
  const sections = [
    ...section("State of the work", renderState(data.state, data.session.cwd), 0),
    ...HEADINGS.flatMap((heading) => section(TITLES[heading], quoted(data[heading]), omitted[heading])),
    ...section("The agent's own summary of what came before", data.summary ? [said(data.summary)] : [], 0),
    ...section("Active files", files, omitted.files),
    ...section("Recent messages", conversationIn(data).map(said), omitted.messages),
  ];
  return [
    renderChosen(data, view),
    [
      `${plural(window.messages, "message")} from ${dayAndTime(window.from)} to ${dayAndTime(window.until)} UTC`,
      window.widened ? "; the window was widened, as the minutes asked for held too few." : ".",
      window.looked_back_to_line
        ? ` What came earlier was sought back to line ${window.looked_back_to_line} and in the log's opening only.`
        : "",
      data.usage ? ` Tokens: ${describeUsage(data.usage)}.` : "",
      data.picked_by === "rules" ? "" : ` A model (${data.picked_by}) picked the quotations.`,
    ].join(""),
    ...renderWarnings(data.warnings, view),
    ...(sections.length > 0 ? [fence(sections.join("\n\n"), "quoted")] : []),
  ].join("\n");
}
