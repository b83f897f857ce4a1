import { randomUUID } from "node:crypto";
import type { Context } from "../../../core/context.js";
import type { ProcessResult } from "../../../system/process.js";
import { keySequence } from "../key-sequence.js";
import type { Pane, PaneInput } from "../multiplexer.js";
import { isServerAbsent, runTmux, targetOf, tmuxFailure } from "./client.js";

/** A paste into a dead pane crashes tmux 3.3a, so the pane is tested in the same step of the server that sends. */
const TAKES_INPUT = "#{==:#{pane_dead}#{pane_input_off}#{pane_in_mode}#{pane_synchronized},0000}";
const SENT = "watchmate-sent";
const [GAP, EDGE] = ["[^A-Za-z0-9]+", "[^A-Za-z0-9]*"];
/** A command to tmux may have about 16,000 bytes. */
const MAX_PATTERN_CHARS = 1000;

export async function send(pane: Pane, input: PaneInput, context: Context): Promise<boolean> {
  const target = targetOf(pane);
  const server = ["-S", pane.address];
  const condition = [
    ...searchesFor(input.whileShowing ?? []),
    ...(input.unlessShowing ?? []).map(noRowStarts),
    ...rowsInPlace(input),
  ].reduce((all, search) => `#{&&:${all},${search}}`, TAKES_INPUT);
  const guarded = (deliver: string): string[] => [
    "if-shell",
    "-F",
    "-t",
    target,
    condition,
    `${deliver} ; display-message -p ${SENT}`,
  ];
  // Text goes through a buffer from stdin: as an argument it would lose a final ";" and be read as flags after a "-".
  const paste = async (text: string, flag: string): Promise<ProcessResult> => {
    const buffer = `watchmate-${randomUUID()}`;
    const deliver = guarded(`paste-buffer -d ${flag} -r -b ${buffer} -t ${target}`);
    const pasted = await runTmux(server, ["load-buffer", "-b", buffer, "-", ";", ...deliver], context, text);
    if (!pasted.stdout.includes(SENT)) await runTmux(server, ["delete-buffer", "-b", buffer], context);
    return pasted;
  };

  let result =
    "paste" in input
      ? await paste(input.paste, input.typed ? "" : "-p")
      : await runTmux(server, guarded(`send-keys -t ${target} ${keyWords(input.key)}`), context);
  // tmux 3.7 refuses keys while its only client is a read-only one. It takes their bytes as a paste, which -S keeps as they are.
  if ("key" in input && result.stderr.includes("client is read-only"))
    result = await paste(keySequence(input.key), "-S");
  if (result.stdout.includes(SENT)) return true;
  if (result.exitCode === 0 || isServerAbsent(result) || /can't find|has exited/.test(result.stderr)) return false;
  throw tmuxFailure(result);
}

/** A single character goes as its bytes, which need no quoting. A key's name has been validated. */
function keyWords(key: string): string {
  return [...key].length === 1 ? `-H ${Buffer.from(key).toString("hex").replace(/../g, "$& ")}` : key;
}

/** Only letters and spaces stand for themselves, since other characters can mean something in a format or a pattern. */
function noRowStarts(text: string): string {
  return `#{==:#{C/r:^${text.replace(/[^A-Za-z ]+/g, "[^A-Za-z ]+")}},0}`;
}

/** A search gives the number of the first row that fits. Outside ASCII, what counts as a letter depends on tmux's locale. */
function rowsInPlace({ whileRows }: PaneInput): string[] {
  const wordsOf = (row: string): string => row.match(/[A-Za-z0-9]+/g)?.join(GAP) ?? "";
  const { screen = [], kept = [] } = whileRows ?? {};
  const foreign = screen.filter((row) => /[\p{L}\p{N}]/u.test(row.replace(/[ -~]/g, ""))).map(wordsOf);
  return kept
    .map(wordsOf)
    .filter((words) => words !== "" && !foreign.includes(words) && words.length <= MAX_PATTERN_CHARS)
    .map((words) => `#{==:#{C/r:^${EDGE}${words}${EDGE}$},${screen.findIndex((row) => wordsOf(row) === words) + 1}}`);
}

/** tmux searches one row at a time, with a glob inside a format, so only each text's longest plain word is used. */
function searchesFor(texts: readonly string[]): string[] {
  return texts.flatMap((text) => {
    const [word] = (text.match(/[A-Za-z0-9]{2,}/g) ?? []).sort((a, b) => b.length - a.length);
    return word ? `#{C:${word}}` : [];
  });
}
