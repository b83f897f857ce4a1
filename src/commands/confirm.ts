import readline from "node:readline/promises";

/** Asks at the terminal, and is true only for a yes. */
export async function confirms(question: string, signal: AbortSignal): Promise<boolean> {
  const lines = readline.createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => lines.once("close", () => resolve("")));
  try {
    return /^y(?:es)?$/i.test(
      (await Promise.race([closed, lines.question(question, { signal }).catch(() => "")])).trim(),
    );
  } finally {
    lines.close();
  }
}
