import type { ProgressToken, ServerNotification } from "@modelcontextprotocol/sdk/types.js";
import type { Progress } from "../core/context.js";
import { errorMessage } from "../text/errors.js";
import { printable } from "../text/format.js";
import { redact } from "../text/redact.js";

const MIN_GAP_MS = 500;
/** OpenCode ends a call after 60 s without progress, so a long call sends some whether or not its tool does. */
const HEARTBEAT_MS = 10_000;

interface Channel {
  sendNotification: (notification: ServerNotification) => Promise<void>;
}

/** Sends a call's progress. The protocol demands a rising number, so it counts notices and the message has the figures. */
export function reportProgress(
  token: ProgressToken | undefined,
  channel: Channel,
): { report: (progress: Progress) => void; stop: () => void } {
  let active = token !== undefined;
  let sent = 0;
  let lastSentAt = Number.NEGATIVE_INFINITY;
  let message = "Working";
  const send = (): void => {
    if (!active || token === undefined) return;
    lastSentAt = performance.now();
    channel
      .sendNotification({
        method: "notifications/progress",
        params: { progressToken: token, progress: ++sent, message: redact(printable(message)) },
      })
      .catch((error: unknown) => process.stderr.write(`watchmate: progress was not sent: ${errorMessage(error)}\n`));
  };
  const heartbeat = setInterval(send, HEARTBEAT_MS);
  return {
    report: (progress) => {
      message = progress.total
        ? `${progress.message} (${Math.floor((100 * progress.done) / progress.total)}%)`
        : progress.message;
      if (performance.now() - lastSentAt >= MIN_GAP_MS) send();
    },
    stop: () => {
      active = false;
      clearInterval(heartbeat);
    },
  };
}
