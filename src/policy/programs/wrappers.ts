// Programs that run another command.

import { wordsIn } from "../../text/word-set.js";
import { high, OTHER, READS, ROUTINE, RUNS_CODE, SECRETS } from "../finding.js";
import { openValue } from "../shell/open-value.js";
import { judgeAssignment } from "../shell/variables.js";
import { parseOptions } from "./options.js";
import type { Family, Program, ProgramEffect } from "./program.js";

/** `valued` and `plain` are its harmless options, and `skip` counts its own operands. */
export function wraps(valued = "", plain = "", skip = 0): Program {
  const harmless = wordsIn(`${valued} ${plain}`);
  return ({ args }) => {
    const { operands, flags } = parseOptions(args, valued, true);
    const run = operands.slice(skip);
    const known = flags.every((flag) => harmless.includes(flag) || (!flag.startsWith("--") && flag.length > 2));
    return [...(known && run.length > 0 ? [] : [OTHER]), ...(run.length > 0 ? [{ run }] : [])];
  };
}

const env: Program = ({ args }) => {
  const { operands, flags, values } = parseOptions(args, "-u -C -S --unset --chdir --split-string", true);
  const at = operands.findIndex((operand) => !operand.includes("="));
  const scripts = values("-S --split-string").map((script) => ({ script: [script, ...operands].join(" ") }));
  if (scripts.length > 0) return [OTHER, ...scripts];
  if (at < 0) return [SECRETS];
  const settings = operands
    .slice(0, at)
    .flatMap((each) => judgeAssignment(each.split("=", 1)[0] ?? "", each.slice(each.indexOf("=") + 1), true));
  const folders = values("-C --chdir").map((folder) => ({ folder }));
  return [
    ...(flags.every((flag) => /^-[iuC]$|^--(?:unset|chdir)$/.test(flag)) ? [] : [OTHER]),
    ...settings,
    ...folders,
    { run: operands.slice(at) },
  ];
};

const xargs: Program = ({ args, input }) => {
  const { operands, flags, values } = parseOptions(args, "-n -P -I -L -d -s -a -J --max-args --max-procs", true);
  const plain =
    flags.every((flag) => /^-[0rtnPIL]|^--(?:null|no-run-if-empty|max-args|max-procs)$/.test(flag)) &&
    !flags.includes("-a");
  const files = (plain && input?.files) || [openValue("$input")];
  const [marker] = values("-I -J");
  const command = operands.length > 0 ? operands : ["echo"];
  const run = marker
    ? command.flatMap((word) =>
        word.includes(marker) ? files.map((file) => word.replaceAll(marker, () => file)) : word,
      )
    : [...command, ...files];
  // A file's name becomes code when it is put into a script.
  const intoCode = marker !== undefined && command.some((word) => word !== marker && word.includes(marker));
  return [...(plain && !intoCode ? [] : [OTHER]), { run }];
};

const command: Program = ({ args }): ProgramEffect[] => {
  const { operands, has } = parseOptions(args, "", true);
  return has("-v -V") || operands.length === 0 ? [READS] : [{ run: operands, sameShell: true }];
};

/** The wrapper itself is not everyday work, but what it runs may still be dangerous. */
const unsure =
  (valued: string, skip = 0): Program =>
  (call) => [OTHER, ...wraps(valued, "", skip)(call)];

export const wrappers: Family = {
  "env cross-env": env,
  xargs,
  "command builtin": command,
  "timeout gtimeout": wraps("-k -s --kill-after --signal", "--foreground --preserve-status -v", 1),
  time: wraps("-f", "-p -v -l"),
  "nice ionice": wraps("-n -c"),
  stdbuf: wraps("-i -o -e"),
  "caffeinate xvfb-run unbuffer chronic noglob xcrun": wraps("", "-a -i -d -s"),
  "nohup setsid busybox strace ltrace valgrind parallel": unsure("-o -e -j"),
  "flock taskset chrt setarch faketime": unsure("-w", 1),
  arch: (call) => {
    const args = call.args.filter((arg, at) => at > 0 || !/^-(?:arm64e?|x86_64)$/.test(arg));
    return args.length === 0 ? [READS] : wraps("-arch")({ ...call, args });
  },
  "c8 nyc": (call) =>
    /^(?:report|check-coverage)$/.test(call.args[0] ?? "")
      ? [ROUTINE]
      : [ROUTINE, ...wraps("-r --reporter", "--all")(call)],
  shx: wraps(),
  "dotenv env-cmd": unsure("-e -f"),
  "watch hyperfine": ({ name, args }) => {
    const { operands } = parseOptions(args, "-n -w -r --warmup --runs", true);
    return [OTHER, ...(name === "watch" ? [operands.join(" ")] : operands).map((script) => ({ script }))];
  },
  concurrently: ({ args }) => [
    RUNS_CODE,
    ...parseOptions(args, "-n -c -p -s -m --names --prefix --prefix-colors --success --max-processes").operands.map(
      (script) => ({
        script: script.replace(/^(npm|pnpm|yarn|bun):(\S+)/, "$1 run '$2'"),
      }),
    ),
  ],
  "sudo doas pkexec su runuser chroot nsenter": ({ args }) => {
    const { operands } = parseOptions(args, "-u -g", true);
    return [high("runs as another user"), ...(operands.length > 0 ? [{ run: operands }] : [])];
  },
};
