import type { MarkerCandidate } from "./curate.js";

const FILLER = new Set(
  "a an and asked at before can could for i in is it me my of on please ran so that the this to want we with would you".split(
    " ",
  ),
);
const MAX_WORDS = 5;

/** A name for the recording, from a model's title or else from what was asked or done first. */
export function suggestFileName(title: string | undefined, markers: readonly MarkerCandidate[]): string | undefined {
  const subject =
    title ??
    (markers.find(({ label }) => label.startsWith("Asked: ")) ?? markers.find(({ weight }) => weight > 1))?.label;
  const firstSentence = subject?.toLowerCase().split(/[.?!] /, 1)[0];
  const words = firstSentence?.match(/[\p{L}\p{N}]{1,20}/gu)?.filter((word) => !FILLER.has(word)) ?? [];
  return words.length > 0 ? `${words.slice(0, MAX_WORDS).join("-")}.cast` : undefined;
}
