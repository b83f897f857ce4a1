import { cursorOf, isNew, listRequests } from "../../clarifications/list.js";
import type { Context } from "../../core/context.js";
import type { Known } from "../../panes/watch/cursor.js";
import { errorCode } from "../../text/errors.js";
import { briefOf, type OpenQuestion } from "../pane-questions.js";

export interface QuestionEvent extends OpenQuestion {
  event: "question";
}

interface QuestionWatch {
  /** The open questions not reported yet: of the given panes, or of no known pane, or with no list, all. */
  fresh: (panes: readonly string[] | undefined) => Promise<QuestionEvent[]>;
  addedTo: (known: Known) => Known;
}

/** No pane has this id. */
const KEY = "questions";

/** Lets a wait on panes wake on a question too. It takes its own part out of the cursor, and `addedTo` puts it back. */
export function questionWatch(known: Known, context: Context): QuestionWatch {
  let reported = known.get(KEY) ?? "";
  known.delete(KEY);
  return {
    async fresh(panes) {
      const { requests } = await listRequests(context, "pending").catch((error: unknown) => {
        // Nobody can ask through a refused folder, and scan_panes reports it.
        if (errorCode(error) === "unsafe_folder") return { requests: [] };
        throw error;
      });
      const relevant = requests.filter(({ pane }) => !panes || !pane || panes.includes(pane));
      const fresh = relevant.filter((request) => isNew(request, reported));
      reported = cursorOf(relevant);
      return fresh.map((request) => ({ event: "question", ...briefOf(request, request.pane) }));
    },
    addedTo: (panes) => new Map([...panes, [KEY, reported]]),
  };
}
