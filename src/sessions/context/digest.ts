import { cutMiddle } from "../../text/format.js";
import { type LogMessage, type ShownMessage, showMessage } from "../model.js";
import { briefState, type WorkState } from "../state/state.js";
import type { ActiveFile } from "./active-files.js";
import { asQuote, type Heading, inLogOrder, type Quote, type QuoteIndex } from "./quotes.js";
import type { HandoffMaterial, Share } from "./shares.js";

export interface Digest extends QuoteIndex {
  state: WorkState;
  /** What the agent wrote for itself at the latest compaction. */
  summary: ShownMessage | undefined;
  /** The conversation before the window: the human's messages, and each turn's last reply. */
  other_words: Quote[];
  /** What a supervisor typed into the agent's pane. */
  relayed: ShownMessage[];
  files: ActiveFile[];
  messages: ShownMessage[];
  /** How many of each did not fit. */
  omitted: Record<Heading | "files" | "messages", number>;
}

/** The digest with nothing cut. */
export function wholeDigest(material: HandoffMaterial, state: WorkState): Digest {
  return digestOf(material, material, state, showMessage);
}

/** The digest that these shares of the room make. */
export function sharedDigest(shares: readonly Share[], material: HandoffMaterial, state: WorkState): Digest {
  const allowed = new Map<LogMessage, number>();
  const index: QuoteIndex = { goals: [], decisions: [], constraints: [], patterns: [] };
  const files: ActiveFile[] = [];
  let shownState: WorkState = {};
  for (const share of shares) {
    if (share.kind === "message") allowed.set(share.message, share.chars);
    else if (share.kind === "quote") index[share.heading].unshift(share.quote);
    else if (share.kind === "file") files.push(share.file);
    else shownState = share.detailed ? state : briefState(state);
  }
  const isShown = (message: LogMessage): boolean => allowed.has(message);
  const { earlier, messages, summary } = material;
  const shown = {
    index,
    files,
    earlier: earlier.filter(isShown),
    messages: messages.filter(isShown),
    summary: summary && isShown(summary) ? summary : undefined,
  };
  return digestOf(shown, material, shownState, (message) => {
    const whole = compact(message);
    return { ...whole, text: cutMiddle(whole.text, allowed.get(message) ?? 0) };
  });
}

function digestOf(
  shown: HandoffMaterial,
  all: HandoffMaterial,
  state: WorkState,
  show: (message: LogMessage) => ShownMessage,
): Digest {
  const isRelayed = ({ role }: LogMessage): boolean => role === "supervisor";
  const omitted = (heading: Heading): number => all.index[heading].length - shown.index[heading].length;
  return {
    state,
    ...shown.index,
    other_words: shown.earlier.filter((each) => !isRelayed(each)).map((each) => asQuote(show(each), true)),
    relayed: [...shown.earlier, ...shown.messages].filter(isRelayed).map(show),
    summary: shown.summary && show(shown.summary),
    files: shown.files,
    messages: shown.messages.map(show),
    omitted: {
      goals: omitted("goals"),
      decisions: omitted("decisions"),
      constraints: omitted("constraints"),
      patterns: omitted("patterns"),
      files: all.files.length - shown.files.length,
      messages: all.earlier.length + all.messages.length - shown.earlier.length - shown.messages.length,
    },
  };
}

/** The conversation in order: what came before the window, then the window. */
export function conversationIn({ other_words, relayed, messages }: Digest): ShownMessage[] {
  const earlier = [
    ...other_words.map((quote) => ({ ...quote, role: quote.speaker })),
    ...relayed
      .filter(({ line }) => !messages.some((each) => each.line === line))
      .map((each) => ({ ...each, earlier: true })),
  ];
  return [...earlier.sort(inLogOrder), ...messages];
}

/** A result is fitted by trial, so each message is asked for many times. */
const prepared = new WeakMap<LogMessage, ShownMessage>();

/** Without the characters that only lay it out. */
function compact(message: LogMessage): ShownMessage {
  const { role, text } = message;
  const shown = prepared.get(message) ?? {
    ...showMessage(message),
    text: (role === "assistant" ? text.replace(/(?<![/*])\*\*(?![/*])|^[-|: ]{3,}$/gm, "") : text)
      .replace(/([-=─━·_])\1{5,}/g, "$1$1$1")
      .replace(/\s{2,}|\t/g, (space) => (space.includes("\n") ? "\n" : " ")),
  };
  prepared.set(message, shown);
  return shown;
}
