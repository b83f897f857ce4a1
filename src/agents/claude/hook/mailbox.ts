import { once } from "node:events";
import net from "node:net";
import { errorMessage, WatchmateError } from "../../../text/errors.js";
import type { Mailbox } from "../../kit/hook.js";

const TIMEOUT_MS = 5000;

/** Claude Code 2.1.358 starts a turn with the message, and tells its model that it is not the user's and approves nothing. */
export async function send({ socket, token }: Mailbox, content: string): Promise<void> {
  const lines = [
    { type: "auth", token },
    { type: "user", message: { role: "user", content } },
  ];
  const connection = net.connect(socket).resume();
  try {
    connection.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    await once(connection, "finish", { signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch (error) {
    throw new WatchmateError(
      "channel",
      `The agent takes no message: ${errorMessage(error)}.`,
      "Type it in its terminal.",
    );
  } finally {
    connection.on("error", () => connection.destroy()).unref();
  }
}
