import { DESTROYS, high, OTHER, READS } from "../finding.js";
import { mentionsProduction } from "./alarms.js";
import { destroysData } from "./inline-code.js";
import { parseOptions } from "./options.js";
import { always, type Family, type Program, type ProgramCall, type ProgramEffect, uses } from "./program.js";
import { secretsIn, table } from "./table.js";

export const REMOTE_DATABASE = high("changes a database that may be remote");
const WRITES =
  /\b(?:insert|update|delete|alter|create|grant|revoke|replace|merge|copy|vacuum|reindex|call|set|remove|pg_terminate_backend)(?:One|Many)?\b/i;
const LOOKS =
  /^\s*(?:(?:select|show|describe|explain select)\s[^;\\]*|\\(?:d[a-z]?\+?|l)(?: [\w.]+)?|\.(?:tables|schema|indexes)(?: \w+)?|pragma table_info\(\w+\));?\s*$/i;

/** A function in a query can do anything, so only the commonest are taken for reads. */
function onlyLooks(query: string): boolean {
  const bare = query.replace(/\b(?:count|sum|min|max|avg|in|table_info|length|lower|coalesce) ?\(/gi, "");
  return (
    query.length < 5000 && LOOKS.test(query) && !/\w\s*\(|\binto\b|pass|secret|token|pg_(?:shadow|authid)/i.test(bare)
  );
}

/** Whether a command names a host other than this machine, or takes its address from a variable. */
export function isRemote({ args, context }: Pick<ProgramCall, "args" | "context">): boolean {
  const hosts = [
    ...parseOptions(args, "-h --host").values("-h --host"),
    ...[...context.matchAll(/(?::\/\/(?:[^\s/@]{0,200}@)?|\b(?:PGHOST|host)=)([\w.-]+)/g)].map(([, host = ""]) => host),
  ];
  const outsideQuery = context.split(/ (?:-c|-e|--eval|--command) /)[0] ?? "";
  return (
    hosts.some((host) => !/^(?:localhost|127\.0\.0\.1|db|postgres|\/.*)$/.test(host)) ||
    mentionsProduction(outsideQuery) ||
    /\$\{?\w*(?:URL|URI|DSN)/.test(context)
  );
}

const client: Program = (call): ProgramEffect[] => {
  const { name, args, input } = call;
  const { operands, flags, has, values } = parseOptions(
    args.filter((arg) => !/^-(?:header|column|line|list|table|box|json|csv|readonly)$/.test(arg)),
    "-c -e -f -h -U -u -d -P --command --execute --eval --file --host --query",
  );
  const isFile = /sqlite|duckdb/.test(name);
  const queries = [
    ...values("-c -e --command --execute --eval --query"),
    ...(isFile ? operands.slice(1) : []),
    ...(input?.text ? [input.text] : []),
  ];
  if (
    destroysData(args.join(" ")) ||
    queries.some((query) => destroysData(query) || (/\bupdate\s+\S+\s+set\b/i.test(query) && !/\bwhere\b/i.test(query)))
  )
    return [DESTROYS];
  const remote = !isFile && isRemote(call);
  const unseen = has("-f --file") || (input !== undefined && input.text === undefined);
  if (remote && (unseen || queries.some((query) => !onlyLooks(query) && WRITES.test(query)))) return [REMOTE_DATABASE];
  const plain = flags.every((flag) => /^(?:-[cehUudpPtAxX]+|--(?:command|execute|host|csv))$/.test(flag));
  const reads = plain && !remote && !unseen && queries.length > 0 && queries.every(onlyLooks);
  return [reads ? READS : OTHER, ...(isFile ? uses("read", operands.slice(0, 1)) : secretsIn(args))];
};

const redis: Program = (call) => {
  const { operands, flags } = parseOptions(call.args, "-h -p -n -a -u --pattern", true);
  const verb = (operands[0] ?? call.input?.text ?? "").trim().toLowerCase();
  if (/^(?:flush|shutdown)/.test(verb) || (/^(?:del|unlink)$/.test(verb) && call.context.includes("xargs")))
    return [DESTROYS];
  const looks = /^(?:ping|info|dbsize|keys|scan|ttl|type|exists|get|hget|hgetall|llen|lrange|smembers)$/.test(verb);
  if (isRemote(call)) return [looks || verb === "" ? OTHER : REMOTE_DATABASE];
  return [looks && !call.input && flags.every((flag) => /^-[hpn]$/.test(flag)) ? READS : OTHER];
};

export const databases: Family = {
  "psql pgcli mysql mariadb mongo mongosh sqlite3 duckdb cqlsh clickhouse-client cockroach sqlcmd cypher-shell": client,
  "redis-cli valkey-cli": redis,
  "dropdb dropuser pg_resetwal pg_dropcluster": always(DESTROYS),
  "pg_restore mongorestore mongoimport": (call) => [
    parseOptions(call.args).has("-c --clean --drop") ? DESTROYS : isRemote(call) ? REMOTE_DATABASE : OTHER,
  ],
  mysqladmin: table([[DESTROYS, "...drop|shutdown"]]),
  pg_isready: always(READS),
  "kafka-topics kafka-topics.sh rabbitmqctl etcdctl": table([[DESTROYS, "--delete, del|reset|purge_queue|delete_*"]]),
};
