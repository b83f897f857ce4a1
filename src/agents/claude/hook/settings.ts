import { fields, list, text } from "../../kit/fields.js";
import type { HookSettings } from "../../kit/hook.js";
import { approvals } from "../approvals.js";

/** By event, the seconds that the hook may take. A request may wait all night. */
export const HOOK_TIMEOUTS = { PreToolUse: 120, PermissionRequest: 86_400, Stop: 60, StopFailure: 60 };

const groupsOf = (config: unknown, event: string): readonly unknown[] => list(fields(fields(config).hooks)[event]);
const commandsOf = (group: unknown): string[] => list(fields(group).hooks).map((hook) => text(fields(hook).command));

export const hookSettings: HookSettings = {
  file: approvals.file,
  commandsIn: (config, isOurs) =>
    Object.fromEntries(
      Object.keys(HOOK_TIMEOUTS).map((event) => [event, groupsOf(config, event).flatMap(commandsOf).find(isOurs)]),
    ),

  changes(config, isOurs, command) {
    const lists = Object.entries(HOOK_TIMEOUTS).flatMap(([event, timeout]) => {
      const before = groupsOf(config, event);
      const ours = before.flatMap(commandsOf).filter(isOurs);
      if (command ? ours.length === 1 && ours[0] === command : ours.length === 0) return [];
      const others = before.flatMap((group) => {
        if (!commandsOf(group).some(isOurs)) return [group];
        const hooks = list(fields(group).hooks).filter((hook) => !isOurs(text(fields(hook).command)));
        return hooks.length > 0 ? [{ ...fields(group), hooks }] : [];
      });
      const after = [...others, ...(command ? [{ hooks: [{ type: "command", command, timeout }] }] : [])];
      return [{ keys: ["hooks", event], value: after.length > 0 ? after : undefined }];
    });
    const emptied = lists.filter(({ value }) => value === undefined).length;
    const isAllGone = emptied > 0 && emptied === Object.keys(fields(fields(config).hooks)).length;
    return isAllGone ? [{ keys: ["hooks"], value: undefined }] : lists;
  },

  disabledBy: (config) => (fields(config).disableAllHooks === true ? "disableAllHooks" : undefined),
};
