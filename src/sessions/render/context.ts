import type { View } from "../../core/tool.js";
import { fence, plural } from "../../text/format.js";
import type { Chosen } from "../../workflows/target-session.js";
import { shortPath } from "../context/active-files.js";
import type { SessionContext } from "../context/extract.js";
import { HEADINGS, type Heading } from "../context/weights.js";
import { dayAndTime, renderChosen, renderSource, renderWarnings } from "./session.js";

const TITLES: Record<Heading, string> = {
  goals: "User goals",
  decisions: "Recent decisions",
  constraints: "Technical constraints",
  patterns: "Project patterns",
};

/** Which session and window, then all that is quoted from it in one fence. */
export function renderContext(data: Chosen & SessionContext, view: Pick<View, "style">): string {
  const { window, omitted } = data;
  const day = data.messages.at(-1)?.time.slice(0, 10) ?? "";
  const section = (title: string, lines: readonly string[], more: number): string[] =>
    lines.length + more === 0
      ? []
      : [[view.style.bold(`## ${title}${more > 0 ? ` (${more} more not shown)` : ""}`), ...lines].join("\n")];
  const files = ["edited", "read"].flatMap((action) => {
    const used = data.files.filter((file) => file.action === action);
    const names = used.map(({ path, line }) => `${shortPath(path, data.session.cwd)} (L${line})`);
    return used.length > 0 ? [`- ${action}: ${names.join(", ")}`] : [];
  });
  const sections = [
    ...HEADINGS.flatMap((heading) =>
      section(
        TITLES[heading],
        data[heading].map(
          (quote) => `- ${view.style.dim(renderSource({ ...quote, role: quote.speaker }, day))}: ${quote.text}`,
        ),
        omitted[heading],
      ),
    ),
    ...section("Active files", files, omitted.files),
    ...section(
      "Recent messages",
      data.messages.map((message) => `- ${view.style.dim(renderSource(message, day))}: ${message.text}`),
      omitted.messages,
    ),
  ];
  return [
    renderChosen(data, view),
    [
      `${plural(window.messages, "message")} from ${dayAndTime(window.from)} to ${dayAndTime(window.until)} UTC`,
      window.widened ? "; the window was widened, as the minutes asked for held too few." : ".",
      window.looked_back_to_line
        ? ` Earlier constraints were sought back to line ${window.looked_back_to_line} and in the log's opening only.`
        : "",
    ].join(""),
    ...renderWarnings(data.warnings, view),
    ...(sections.length > 0 ? [fence(sections.join("\n\n"), "quoted")] : []),
  ].join("\n");
}
