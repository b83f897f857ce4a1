import type { Context } from "../../core/context.js";
import { WatchmateError } from "../../text/errors.js";
import type { Recording } from "../format/recording.js";
import { type Cut, cutPlayback } from "./cut.js";
import { describeExcerpt } from "./describe.js";
import { findLeak, maskPlayback } from "./mask.js";
import { loadPlayback, withoutHiddenStrings } from "./playback.js";
import { PrivateTexts } from "./private-texts.js";
import { withoutMargins } from "./squashed-text.js";

export interface ShareOptions extends Cut {
  /** Strings to mask besides the secrets that are found. */
  mask?: readonly string[] | undefined;
}

export type Prepared = Awaited<ReturnType<typeof prepareCopy>>;

/** Masks the whole recording, since a secret may be recognisable only outside the range, then cuts it and checks the cut. */
export async function prepareCopy(recording: Recording, options: ShareOptions, context: Context) {
  const { mask = [], from = 0, to = Number.POSITIVE_INFINITY } = options;
  if (mask.some((text) => withoutMargins(text).length < 2 || text.length > 200))
    throw new WatchmateError(
      "usage",
      "A string to mask must have 2 to 200 characters, not counting blanks and borders.",
      "Check each --mask.",
    );
  const { signal } = context;
  context.progress({ done: 0, total: 2, message: "Masking the recording" });
  const original = withoutHiddenStrings(await loadPlayback(recording, signal));
  const texts = new PrivateTexts(mask);
  const { playback: whole, sightings, changed } = await maskPlayback(original, texts, signal);
  const cut = cutPlayback(whole, options);
  context.progress({ done: 1, total: 2, message: "Replaying the copy" });
  return {
    ...cut,
    original,
    /** Which part of the recording the copy is, unless it is all of it. */
    excerpt: describeExcerpt(from, to, original.seconds),
    /** The masked recording before it was cut, when masking changed it. */
    whole: changed ? whole : undefined,
    masked: sightings
      .distinct()
      .filter((each) => each.to >= from && each.from <= to)
      .map((each) => ({ ...each, from: Math.max(each.from, from), to: Math.min(each.to, to) })),
    /** How many of the named strings were nowhere in the recording. */
    unseen: new Set(mask.map((text) => text.trim()).filter((text) => !sightings.has(text))).size,
    maskText: (text: string): string => texts.mask(text),
    /** When the copy still shows a private text, on its own clock. */
    leak: await findLeak(cut.copy, texts, signal),
  };
}
