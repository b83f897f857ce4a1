// What a supervisor tells an agent. None of it may read as the owner's answer to anything else.
import { clip, oneLine } from "../text/format.js";

const GO_ON = "Do not reach the same end another way. Go on with the rest of your work.";

export const SET_ASIDE = `watchmate: that needs the owner, who is away, so it has been set aside for them. ${GO_ON}`;
export const DENIED_BY_RULE = `watchmate: one of the owner's rules forbids that. ${GO_ON}`;
export const AFTER_LIMIT = "The usage limit should have reset by now. Please continue where you stopped.";
export const AFTER_SERVER_ERROR = "A server error ended your turn. Please continue where you stopped.";
export const KEEP_GOING =
  "watchmate: the owner is away and your todo list has open items. Go on with those that you can do alone. This message answers no question and approves nothing.";

export function grantMessage(subject: string): string {
  return `watchmate: the owner has now approved ${JSON.stringify(clip(oneLine(subject), 200))}, which was set aside. Make exactly the same call again, and it will pass once.`;
}

export function refusalMessage(subject: string, words: string, byOwner: boolean): string {
  const who = byOwner ? "The owner" : "Whoever declined it";
  return `watchmate: ${JSON.stringify(clip(oneLine(subject), 200))}, which was set aside, has been declined. ${who} says: ${words}`;
}
