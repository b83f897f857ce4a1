// Tools that change a database's schema. Going forward on this machine is medium; going back, or elsewhere, is high.
import { DESTROYS, OTHER, READS, ROUTINE, SECRETS } from "../finding.js";
import { isRemote, REMOTE_DATABASE } from "./databases.js";
import { alarmInCode } from "./inline-code.js";
import { parseOptions } from "./options.js";
import type { Family, Program } from "./program.js";
import { fitsAny, type SubcommandRow, table } from "./table.js";

const GOES_BACK = `...reset|drop|down|downgrade|rollback*|undo*|revert|redo|flush|zero|dropAll|reset_db|truncate,
  ...*:reset|*:drop|*:rollback|*:fresh|*:refresh|*:wipe|*:undo*|*:revert|*:purge|*:truncate_all|*:down|*:schema:load|*:replant,
  --force-reset|--accept-data-loss, push --force`;
const GOES_FORWARD = "...migrate|upgrade|up|push|seed|apply|update|execute|run|loaddata|*:migrate|*:seed|migrat*:*";

function migrates(rows: readonly SubcommandRow[] = []): Program {
  const otherwise = table(rows);
  return (call) => {
    const options = parseOptions(call.args);
    if (fitsAny("test|spec", options)) return otherwise(call);
    if (fitsAny(GOES_BACK, options)) return [DESTROYS];
    const alarm = alarmInCode(call.args.join(" "));
    if (alarm) return [alarm];
    const changes = fitsAny(GOES_FORWARD, options) && !fitsAny("...status|list, --plan", options);
    return changes && isRemote(call) ? [REMOTE_DATABASE] : otherwise(call);
  };
}

export const migrations: Family = {
  prisma: migrates([
    [REMOTE_DATABASE, "migrate deploy"],
    [ROUTINE, "generate|format|validate"],
  ]),
  supabase: migrates([
    [OTHER, "db push --local"],
    [REMOTE_DATABASE, "db push, * deploy|delete, secrets set|unset, migration repair"],
    [DESTROYS, "stop --no-backup"],
  ]),
  "drizzle-kit": migrates([[ROUTINE, "generate|check"]]),
  alembic: migrates([[READS, "history|heads|current|branches|show"]]),
  "manage.py django-admin django": migrates([[ROUTINE, "test|check|makemigrations|showmigrations|sqlmigrate"]]),
  "rails artisan": migrates([
    [SECRETS, "credentials:*"],
    [ROUTINE, "test|test:*|routes|route:list|zeitwerk:check"],
  ]),
  flyway: (call) => (call.args.includes("clean") ? [DESTROYS] : migrates()(call)),
  "knex sequelize sequelize-cli typeorm liquibase migrate dbmate atlas diesel sqlx flask dbt": migrates(),
};
