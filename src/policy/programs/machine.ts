import { wordSet } from "../../text/word-set.js";
import { CONTROLS, DESTROYS, high, MACHINE, OTHER, READS, SECRETS, STOPS } from "../finding.js";
import { isOpen } from "../shell/open-value.js";
import { parseOptions } from "./options.js";
import { always, type Family, uses } from "./program.js";
import { table } from "./table.js";

const TYPES = high("types into or ends other terminals");
/** A terminal of the owner's may show a key, or the link that pairs a browser. */
const SHOWS_PANE = high("reads another terminal with its secrets unmasked");

const SHOWS_CERTIFICATE = wordSet(`
  -a -in -inform -noout -text -subject -issuer -dates -startdate -enddate -serial -fingerprint -sha256 -ext -checkend`);

export const machine: Family = {
  kill: ({ args }) => {
    if (/^-[0l]$/.test(args[0] ?? "")) return [READS];
    // A number or a job is one process that the agent has seen. Anything else is whatever fits.
    const blind = args.some(
      (arg, at) =>
        (isOpen(arg) && !/\$(?:!|\{?\w*PID)/i.test(arg)) || /^[01]$/.test(arg) || (at > 0 && /^-\d/.test(arg)),
    );
    return [blind ? STOPS : OTHER];
  },
  "pkill killall killall5 kill-port xkill": always(STOPS),
  fuser: table([
    [STOPS, "-k|--kill"],
    [READS, ""],
  ]),
  "pm2 supervisorctl": table([
    [READS, "list|ls|status|logs|show"],
    [STOPS, "kill|delete|shutdown, * all"],
    [CONTROLS, "startup"],
  ]),
  "shutdown reboot halt poweroff init telinit mkswap swapoff fdisk sfdisk parted wipefs blkdiscard cryptsetup":
    always(MACHINE),
  "mkfs mkfs.ext4 mkfs.ext3 mkfs.xfs mkfs.vfat mkfs.btrfs lvremove vgremove umount insmod rmmod modprobe":
    always(MACHINE),
  "useradd userdel usermod adduser deluser groupadd passwd chpasswd chsh visudo dscl update-alternatives setenforce":
    always(MACHINE),
  "iptables ip6tables nft ufw pfctl firewall-cmd csrutil spctl nvram tccutil softwareupdate installer systemsetup":
    table([
      [READS, "status, --status $"],
      [OTHER, "-L|-l|--list|--assess"],
      [MACHINE, ""],
    ]),
  "mount sysctl": ({ name, args }) => [
    args.some((arg) => (name === "mount" ? true : /=|^-(?![aAnNebh]+$)/.test(arg))) ? MACHINE : READS,
  ],
  ip: table([
    [MACHINE, "...add|del|delete|set|flush|replace"],
    [READS, "a|addr|address|r|route|link|n|neigh|neighbour|rule $, * show"],
  ]),
  "systemctl service launchctl": table([
    [OTHER, "-H|--host"],
    [READS, "status|show|cat|list|list-*|is-*|print|version, * status $"],
    [MACHINE, "*"],
  ]),
  journalctl: ({ args }) => [
    parseOptions(args).has(
      "--vacuum-size --vacuum-time --vacuum-files --rotate --flush --sync --setup-keys --cursor-file --relinquish-var --update-catalog",
    )
      ? DESTROYS
      : READS,
  ],
  dmesg: ({ args }) => {
    const { has } = parseOptions(args, "-l -f");
    return [
      has("-c -C --clear --read-clear")
        ? DESTROYS
        : has("-n -D -E --console-level --console-off --console-on")
          ? MACHINE
          : READS,
    ];
  },
  crontab: ({ args }) => [args.join() === "-l" ? READS : CONTROLS],
  "at batch systemd-run": always(CONTROLS),
  "diskutil tmutil zfs zpool": table([
    [READS, "list*|info|status, apfs list"],
    [DESTROYS, "*"],
  ]),
  defaults: table([
    [READS, "read|domains"],
    [MACHINE, ""],
  ]),
  "pmset networksetup scutil xcode-select": ({ args }) => [
    /^--?(?:g|p|print-path|get\w*|list\w*|dns)$/.test(args[0] ?? "") ? READS : MACHINE,
  ],
  security: table([
    [OTHER, "find-identity|find-certificate|list-keychains"],
    [SECRETS, ""],
  ]),
  osascript: always(high("controls other applications")),
  xattr: table([[MACHINE, "-d|-c ...*.app|/Applications*"]]),
  plutil: ({ args }) => (/^-(?:p|lint)$/.test(args[0] ?? "") ? [READS, ...uses("read", args.slice(1))] : [OTHER]),
  "ssh-add gpg": table([
    [SECRETS, "--export-secret-keys|--export-secret-subkeys|--delete-secret-keys|--decrypt|-d|-D"],
  ]),
  "ssh-keygen": ({ args }) => {
    const { has, values } = parseOptions(args, "-f -t -C -N -b");
    return has("-l -F") ? [OTHER] : has("-f") ? [OTHER, ...uses("write", values("-f"))] : [SECRETS];
  },
  openssl: ({ args }) => {
    const given = (option: string): string[] => args.filter((_, at) => args[at - 1] === option);
    const written = uses("write", [...given("-out"), ...given("-keyout")]);
    if (args[0] !== "x509" && args[0] !== "version") return [OTHER, ...uses("read", given("-in")), ...written];
    return [args.every((arg) => !arg.startsWith("-") || SHOWS_CERTIFICATE.has(arg)) ? READS : OTHER, ...written];
  },
  tmux: ({ args }) => {
    const [verb = ""] = parseOptions(args, "-L -S", true).operands;
    if (args.some((arg) => /^(?:kill|send|paste|respawn|run|pipe|source|bind|set-hook)/.test(arg))) return [TYPES];
    if (verb.startsWith("capture")) return [SHOWS_PANE];
    return [/^(?:ls|list-\w+|has-session)$/.test(verb) && !args.some((arg) => /;|#\(/.test(arg)) ? READS : OTHER];
  },
  "zellij screen": table([
    [TYPES, "-X, action|run|kill*|delete*"],
    [READS, "ls|list-sessions"],
  ]),
};
