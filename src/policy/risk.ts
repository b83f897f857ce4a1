export interface Risk {
  level: "low" | "medium" | "high";
  /** Given for a high risk. */
  reason?: string;
}

const SECRET_FILES =
  /(?:^|[\s/"'=@<])(?:\.ssh\b|\.aws\b|\.gnupg\b|\.kube\b|\.netrc\b|\.npmrc\b|\.env(?!\.(?:example|sample|template))\b|id_(?:rsa|ed25519|ecdsa)|\.?credentials\b|auth\.json)|\/etc\/(?:shadow|sudoers)/;
/** Files that run by themselves later, or that set what an agent, or watchmate, may do. */
const CONTROL_FILES =
  /(?:^|[\s/"'>])(?:\.(?:bash|zsh)rc|\.(?:bash_|z)?profile|\.git\/(?:hooks|config)|\.claude\/settings|\.claude\.json|\.mcp\.json|\.codex\/|\.gemini\/|opencode\.jsonc?|watchmate\/config)/;

/** Each pattern may look this far along one command, which keeps matching linear. */
const ARGS = String.raw`[^;&|\n]{0,300}`;
const command = (source: string, flags = ""): RegExp => new RegExp(source.replaceAll("…", ARGS), flags);

const HIGH: readonly [string, RegExp][] = [
  [
    "deletes recursively or by force",
    command(
      String.raw`\brm\b…\s(?:-[a-zA-Z]*[rRf]|--recursive|--force)|\brm\b…\*|\bfind\b…(?:-delete|-exec\w* rm)|\bxargs\b…\brm\b|\b(?:shred|rmtree|rimraf|rmSync)\b|\brsync\b…--delete`,
    ),
  ],
  ["runs as another user", command(String.raw`\b(?:sudo|doas|pkexec)\s|(?:^|[;&|]\s?)su\b`)],
  [
    "rewrites or discards git history or work",
    command(
      String.raw`\bgit\b…\s(?:push\b…\s(?:--force|-[a-z]*[fd]\b|--delete|--mirror|[+:]\w)|reset\b…--hard|clean\b…\s-|checkout\b…\s(?:--\s|\.|-f)|restore\b|branch\b…\s-D|stash (?:drop|clear)|filter-(?:branch|repo)|reflog expire)`,
    ),
  ],
  [
    "runs code that cannot be read here",
    command(
      String.raw`\|\s{0,9}(?:\S{0,40}/)?(?:(?:ba|z|da|k)?sh\b|(?:python[\d.]*|node|perl|ruby)\s{0,9}(?:$|[;&|]|-\s|-$))|(?:\$\(|<\(|\x60)\s{0,9}(?:curl|wget)\b|\beval\s`,
    ),
  ],
  [
    "writes to a disk or stops the machine",
    command(
      String.raw`\b(?:mkfs|fdisk|wipefs|shutdown|reboot|poweroff)\b|\bdd\b…\bof=|>\s?/dev/(?:sd|nvme|disk)|>\s?/(?:etc|usr|boot)/|:\(\)\s?\{`,
    ),
  ],
  ["changes permissions widely", command(String.raw`\bch(?:mod|own)\b…\s(?:-R|0?777|[ugo]*\+s)\b`)],
  [
    "ends other processes",
    command(
      String.raw`\b(?:pkill|killall)\b|\bkill\b…\s-1\b|\btmux\b…\b(?:kill-|send|paste)|\bsystemctl\b…\b(?:stop|disable|mask)\b|\bcrontab\s+-r`,
    ),
  ],
  [
    "destroys data",
    command(
      String.raw`\bdrop\s+(?:table|database|schema)\b|\btruncate\s|\bdelete\s+from\b|\bflush(?:all|db)\b|\bdropdb\b|\bdb:(?:drop|reset)\b|\bmigrate reset\b`,
      "i",
    ),
  ],
  [
    "publishes or changes infrastructure",
    command(
      String.raw`\b(?:npm|pnpm|yarn|cargo|poetry)\s+(?:un)?publish\b|\btwine upload\b|\b(?:gem|docker) push\b|\b(?:terraform|tofu|pulumi)\b…\s(?:apply|destroy|up)\b|\b(?:kubectl|helm|aws|gcloud|az|gh)\b…\s(?:delete|uninstall|terminate|rb\b|rm\b)|\bdocker\b…\s(?:prune|volume rm|--privileged)`,
    ),
  ],
  [
    "installs software for the whole machine",
    command(String.raw`\b(?:npm|pnpm|bun)\s+(?:install|i|add)\b…\s(?:-g|--global)\b|\bbrew upgrade\b`),
  ],
  ["turns off an agent's safeguards", /--dangerously-|--yolo\b/],
  ["touches credentials", SECRET_FILES],
  ["touches a start-up or permission file", CONTROL_FILES],
];

const READ_ONLY =
  /^(?:ls|pwd|cat|head|tail|wc|grep|echo|which|stat|du|df|diff|cd|true|whoami|uname|git (?:status|log|diff|show|blame|rev-parse|ls-files))(?: |$)/;

export function fileRisk(action: "edit" | "read", subject: string): Risk {
  const target = subject.replaceAll(" ", "");
  if (SECRET_FILES.test(target)) return { level: "high", reason: "touches credentials" };
  if (action === "edit" && (CONTROL_FILES.test(target) || /^\/(?:etc|usr|boot)\//m.test(target))) {
    return { level: "high", reason: "touches a start-up or permission file" };
  }
  return { level: action === "read" ? "low" : "medium" };
}

export function commandRisk(text: string): Risk {
  // A break on screen may be a real one, a wrap between words or a wrap inside one. Quotes may split a word too.
  const readings = [text, text.replace(/\\?\n */g, " "), text.replace(/\n */g, ""), text.replace(/['"\\]/g, "")];
  const reason = HIGH.find(([, pattern]) => readings.some((reading) => pattern.test(reading)))?.[0];
  if (reason) return { level: "high", reason };
  const plain =
    !/[>`]|[$<]\(|--output/.test(text) && text.split(/[;&|\n]+/).every((part) => READ_ONLY.test(part.trim()));
  return { level: plain ? "low" : "medium" };
}
