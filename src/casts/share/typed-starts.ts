/** A place where the first letters of a private text stand. */
export interface Start {
  letters: string;
  /** What stands just before it. */
  leads: string[];
  endsWord: boolean;
  /** It is enough of the text to be masked wherever it stands. */
  isCertain: boolean;
}

/** Fewer letters than this begin many other words. */
const MIN_INSIDE_WORD_CHARS = 3;
const MIN_LONE_CHARS = 4;

/**
 * A line that is redrawn on each key shows every start of what is typed into it. A short start may also be an ordinary
 * word, so it is masked only behind the same lead as the text that it grew into.
 */
export class TypedStarts {
  /** Whether each start was seen as a word of its own, by its key. */
  private readonly doubtful = new Map<string, boolean>();
  private readonly certain = new Map<string, { lead: string; letters: string }>();
  private readonly confirmed = new Set<string>();

  note(start: Start): void {
    const { letters, leads, endsWord, isCertain } = start;
    if (isCertain) for (const lead of leads) this.certain.set(keyOf(lead, letters), { lead, letters });
    for (const key of keysOf(start)) this.doubtful.set(key, endsWord || this.doubtful.get(key) === true);
  }

  /** Call once all starts are noted. A text was typed when it was seen at several lengths. Tells whether any was. */
  settle(): boolean {
    for (const { lead, letters } of this.certain.values()) {
      const lengths = Array.from({ length: letters.length - 1 }, (_, at) => at + 1);
      const seen = lengths.filter((length) => this.doubtful.has(keyOf(lead, letters.slice(0, length))));
      for (const length of seen) {
        const key = keyOf(lead, letters.slice(0, length));
        const isLoneWord = length >= Math.min(MIN_LONE_CHARS, letters.length - 1) && this.doubtful.get(key);
        if (seen.length > 1 || isLoneWord) this.confirmed.add(key);
      }
    }
    return this.confirmed.size > 0;
  }

  has(start: Start): boolean {
    return keysOf(start).some((key) => this.confirmed.has(key));
  }
}

function keysOf({ letters, leads, endsWord }: Start): string[] {
  return endsWord || letters.length >= MIN_INSIDE_WORD_CHARS ? leads.map((lead) => keyOf(lead, letters)) : [];
}

function keyOf(lead: string, letters: string): string {
  return `${lead} ${letters}`;
}
