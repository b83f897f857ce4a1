import type { PrivateText } from "./private-texts.js";

/** One masked text, without the text: when it was first and last to be seen, on the recording's clock. */
export interface Masked {
  kind: PrivateText["kind"];
  chars: number;
  from: number;
  to: number;
}

/** When each private text was to be seen. */
export class Sightings {
  private readonly byText = new Map<string, Masked>();

  add({ kind, text }: PrivateText, seconds: number): void {
    const known = this.byText.get(text);
    if (known) widen(known, { from: seconds, to: seconds });
    else this.byText.set(text, { kind, chars: text.length, from: seconds, to: seconds });
  }

  has(text: string): boolean {
    return this.byText.has(text);
  }

  /** A secret that was typed or cut short was also seen as its own start or end. Those count as the secret itself. */
  distinct(): Masked[] {
    const all = [...this.byText];
    const secrets = mergeStarts(all.filter(([, { kind }]) => kind === "secret"));
    const backwards = secrets.map(([text, masked]): Sighting => [text.split("").reverse().join(""), masked]);
    return [...mergeStarts(backwards), ...all.filter(([, { kind }]) => kind !== "secret")]
      .map(([, masked]) => masked)
      .sort((a, b) => a.from - b.from);
  }
}

type Sighting = [text: string, masked: Masked];

/** In descending order, a text comes straight after those that start with it. */
function mergeStarts(entries: readonly Sighting[]): Sighting[] {
  const kept: Sighting[] = [];
  for (const [text, masked] of entries.toSorted(([a], [b]) => (a < b ? 1 : -1))) {
    const last = kept.at(-1);
    if (last?.[0].startsWith(text)) widen(last[1], masked);
    else kept.push([text, masked]);
  }
  return kept;
}

function widen(masked: Masked, { from, to }: Pick<Masked, "from" | "to">): void {
  masked.from = Math.min(masked.from, from);
  masked.to = Math.max(masked.to, to);
}
