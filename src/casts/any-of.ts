/** Several patterns, each of which matches from the start of its text, tried as one. */
export class AnyOf {
  /** One for each set of flags. The `u` flag makes every `.` twice as slow, so only those that need it get it. */
  private readonly unions: RegExp[];

  constructor(patterns: readonly RegExp[]) {
    this.unions = [...new Set(patterns.map(({ flags }) => flags))].map((flags) => {
      const sources = patterns.filter((pattern) => pattern.flags === flags).map(({ source }) => source);
      // With the anchor outside, a text is tried at its start alone, and not at each character.
      return new RegExp(`^(?:${sources.join("|")})`, flags);
    });
  }

  test(text: string): boolean {
    for (const union of this.unions) if (union.test(text)) return true;
    return false;
  }
}

/** Patterns with what a match of each means. Most lines match none, which one test tells. */
export class FirstMatch<Meaning> {
  private readonly any: AnyOf;

  constructor(private readonly rules: readonly (readonly [RegExp, (match: RegExpExecArray) => Meaning])[]) {
    this.any = new AnyOf(rules.map(([pattern]) => pattern));
  }

  /** What the first pattern that matches makes of the text, or else what `otherwise` does. */
  read(text: string, otherwise: () => Meaning): Meaning {
    if (!this.any.test(text)) return otherwise();
    for (const [pattern, read] of this.rules) {
      const match = pattern.exec(text);
      if (match) return read(match);
    }
    return otherwise();
  }
}
