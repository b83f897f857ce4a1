/** Whether a whole text fits a pattern in which `*` is any text. It never backtracks, so no pattern is slow. */
export function wildcardMatch(pattern: string, text: string): boolean {
  return pattern.includes("*") ? wildcardMatcher(pattern)(text) : pattern === text;
}

export function wildcardMatcher(pattern: string): (text: string) => boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  return (text) => {
    if (last === undefined) return text === first;
    if (!text.startsWith(first)) return false;
    let at = first.length;
    for (const piece of middle) {
      const found = text.indexOf(piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return text.length - last.length >= at && text.endsWith(last);
  };
}
