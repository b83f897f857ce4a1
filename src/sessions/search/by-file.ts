import path from "node:path";
import { didNotRun, type LogStep, type Session } from "../model.js";
import { type Conversation, toBytes } from "./conversation.js";
import type { Corpus } from "./corpus.js";
import { fold } from "./query.js";

/** A path as a caller names it: whole, or any number of its last parts. A folder stands for all that is in it. */
export class WantedPath {
  readonly #ending: string;

  constructor(given: string) {
    this.#ending = path.posix.normalize(`/${fold(given)}`).replace(/(?<=.)\/$/, "");
  }

  /** A log may give a path from its own folder, so this only asks for the last part. */
  mayBeIn({ paths }: Conversation): boolean {
    const name = toBytes(`/${path.posix.basename(this.#ending)}`);
    return paths.includes(`${name}\n`) || paths.includes(`${name}/`);
  }

  /** What a step did to it, if anything. */
  useBy(step: LogStep, { cwd = "/" }: Session): string | undefined {
    if (step.role !== "tool" || didNotRun(step) || step.mark === "inherited") return undefined;
    const uses = step.files.filter((use) => `${fold(path.posix.resolve(cwd, use.path))}/`.includes(`${this.#ending}/`));
    const use = uses.find(({ action }) => action !== "read") ?? uses[0];
    return use && `${use.action} ${use.path}`;
  }
}

/** The calls that touched a path: changes before reads, and the newer first. */
export async function touchesOf(
  wanted: WantedPath,
  corpus: Corpus,
  sinceMs: number,
): Promise<{ session: Session; step: LogStep; text: string }[]> {
  const possible: Session[] = [];
  await corpus.scan((session, conversation) => wanted.mayBeIn(conversation) && possible.push(session));
  const touches = new Map<string, { session: Session; step: LogStep; text: string }>();
  for (const session of possible) {
    for (const step of await corpus.stepsOf(session)) {
      const text = step.timeMs >= sinceMs ? wanted.useBy(step, session) : undefined;
      // A resumed session repeats its earlier calls.
      if (text) touches.set(`${step.key ?? `${session.id} ${step.line}`} ${step.timeMs}`, { session, step, text });
    }
  }
  const isRead = (text: string): number => Number(text.startsWith("read "));
  return [...touches.values()].sort((a, b) => isRead(a.text) - isRead(b.text) || b.step.timeMs - a.step.timeMs);
}
