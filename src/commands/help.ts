import type { Command } from "commander";

/** The commands by the job that they do, in the order in which a newcomer needs them. */
const JOBS: Record<string, readonly string[]> = {
  "Set up:": ["setup", "doctor"],
  "Leave agents working:": ["start", "supervise", "stop", "policy"],
  "Answer what waits:": ["inbox", "approve", "deny", "reply", "questions", "answer", "dashboard", "web"],
  "Review and take back:": ["activity", "checkpoints", "diff", "undo"],
  "Look at one agent, or send it something:": ["scan", "check", "watch", "nudge", "list", "capture", "explain"],
  "Read logs and recordings:": ["session", "cast"],
  "For agents and scripts:": ["serve", "hook", "ask", "call"],
};

export function groupByJob(program: Command): void {
  const order = Object.values(JOBS).flat();
  for (const command of program.commands) {
    const [job] = Object.entries(JOBS).find(([, names]) => names.includes(command.name())) ?? [];
    if (job) command.helpGroup(job);
    if (!command.summary())
      command.summary(
        command
          .description()
          .split(/(?<=\.) /, 1)
          .join(""),
      );
  }
  // Commander lists the groups in the order of its own commands.
  (program.commands as Command[]).sort((a, b) => order.indexOf(a.name()) - order.indexOf(b.name()));
  program.helpCommand("help [command]", "Show a command's arguments and examples.");
}
