import type { Place } from "../core/place.js";
import type { Action, Assessment } from "./action.js";
import { commandRisk, fileRisk } from "./risk.js";

/** A guide for the policy, not a sandbox. */
export function assess(action: Action, _place: Place): Assessment {
  const { level, reason = level === "low" ? "only reads" : "is not known to be everyday work" } = riskOf(action);
  return { level, reason, routine: level === "low" && action.kind !== "other" };
}

function riskOf(action: Action): { level: Assessment["level"]; reason?: string } {
  switch (action.kind) {
    case "command": {
      const risks = action.readings.map(commandRisk);
      const worst = risks.find(({ level }) => level === "high") ?? risks.find(({ level }) => level === "medium");
      return worst ?? { level: action.moreReadings ? "medium" : "low" };
    }
    case "tool": {
      const risk = commandRisk(`${action.name}\n${action.arguments ?? ""}`);
      return risk.level === "high" ? risk : { level: "medium" };
    }
    case "edit":
    case "read":
      return fileRisk(action.kind, action.files.map(({ path }) => path).join("\n"));
    case "grant":
      return { level: "high", reason: action.reason };
    default:
      return { level: action.kind === "other" ? "low" : "medium" };
  }
}
