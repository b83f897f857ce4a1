import { hostOf, isLocalHost, judgeUrl } from "../fetch.js";
import { high, OTHER, READS, REMOTE, type RiskFinding } from "../finding.js";
import { mentionsProduction } from "./alarms.js";
import { alarmInCode } from "./inline-code.js";
import { parseOptions } from "./options.js";
import { always, type Family, type Program, type ProgramEffect, uses } from "./program.js";
import { secretsIn } from "./table.js";

const SENDS =
  "-d -F -T --data --data-raw --data-binary --data-urlencode --json --form --form-string --data-ascii --upload-file --post-data --post-file --body-data";
const VALUED = `${SENDS} -X -H -u -A -b -c -e -m -w -x -D -K --request --method --header --user --max-time --connect-timeout --retry --write-out --output --output-document --url`;

function request(urls: readonly string[], changes: boolean): RiskFinding[] {
  const leaves = changes && urls.some((url) => !isLocalHost(hostOf(url)) && !/^\W*\$\{?\w*(?:BASE|LOCAL)/.test(url));
  return [...(leaves ? [REMOTE] : []), ...urls.map(judgeUrl), OTHER];
}

const transfers: Program = ({ name, args }): ProgramEffect[] => {
  const output = name === "wget" ? "-O -P --output-document" : "-o -D -c --output";
  const { operands, has, values } = parseOptions(
    args,
    name === "wget" ? `${output} --header --method --post-data --post-file -T -t` : `${VALUED} ${output}`,
  );
  const [method] = values("-X --request --method");
  const sends = name === "wget" ? has("--post-data --post-file") : has(SENDS) && !has("-G --get");
  const changes = method ? !/^(?:GET|HEAD|OPTIONS)$/i.test(method) : sends;
  const sent = [
    ...values(`${SENDS} -H`).flatMap((value) => /(?:^|=)[@<]([^;]+)/.exec(value)?.[1] ?? []),
    ...values("-T -K --upload-file --post-file"),
  ];
  const urls = [...operands, ...values("--url")];
  const local = urls.flatMap((url) => /^file:\/\/(.*)/i.exec(url)?.[1] ?? []);
  return [...request(urls, changes), ...uses("read", [...sent, ...local]), ...uses("write", values(output))];
};

const httpie: Program = ({ args }) => {
  const { operands } = parseOptions(args, "-a -o");
  const method = /^[A-Z]+$/.test(operands[0] ?? "") ? operands.shift() : undefined;
  const [url = "", ...items] = operands;
  const changes = method ? !/^(?:GET|HEAD)$/.test(method) : items.some((item) => /^\w+(?::?=(?!=)|@)/.test(item));
  return [...request([url.replace(/^:/, "localhost:")], changes), ...secretsIn(items)];
};

const ssh: Program = ({ args }) => {
  const { operands, has } = parseOptions(args, "-i -p -o -l -L -R -J -F", true);
  const [host = "", ...command] = operands;
  if (args.join() === "-V") return [READS];
  if (has("-G -Q")) return [OTHER];
  if (has("-R")) return [high("opens this machine to others")];
  if (command.length === 0 && host.startsWith("git@")) return [OTHER];
  const looks = /^(?:uptime|hostname|df|free|ls|ps|whoami|uname|docker ps|systemctl status)(?: [\w ./-]*)?$/.test(
    command.join(" "),
  );
  return [
    looks && !mentionsProduction(host)
      ? OTHER
      : (alarmInCode(command.join(" ")) ?? high("runs commands on another machine")),
  ];
};

export const network: Family = {
  "curl wget": transfers,
  "http https xh": httpie,
  "ssh mosh": ssh,
  "sftp ftp lftp ssh-copy-id": always(REMOTE),
  "nc ncat netcat socat telnet": ({ args, input }) => {
    const probes =
      parseOptions(args).has("-z") || (args.some(isLocalHost) && !args.some((arg) => /^-[ec]$|exec/i.test(arg)));
    return [
      probes || (!input && args.length === 2 && !/:/.test(args.join())) ? OTHER : high("opens a network connection"),
    ];
  },
  "ngrok cloudflared localtunnel lt": always(high("opens this machine to others")),
};
