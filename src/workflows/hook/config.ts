// Reading and checking the config costs more than a hook may take, so what it came to is kept until the file changes.
import type { Config } from "../../core/config/load.js";
import { readSettled, stampOf } from "../../core/config/settled.js";
import { type Host, stateDirOf } from "../../core/host.js";
import { Records } from "../../store/records.js";
import { cannotWrite, errorCode } from "../../text/errors.js";

interface CheckedConfig {
  file: string;
  stamp: string;
  /** Another build of watchmate may have other defaults. */
  build: string;
  value: Config;
}

const checked = new Records<CheckedConfig>("cache/hook", 1);

/** While the file is broken, this gives the last that was not, so that its rules still hold. That is not `isCurrent`. */
export async function hookConfig(host: Host): Promise<{ value: Config; stamp: string; isCurrent: boolean }> {
  const { configFile: file, shutdown, options } = host;
  const store = { stateDir: stateDirOf(host) };
  const build = stampOf(process.argv[1] ?? "");
  const stored = checked.read("config", store);
  const last = stored?.file === file && stored.build === build ? stored : undefined;
  if (last?.stamp === stampOf(file)) return { ...last, isCurrent: true };
  const { loadConfig } = await import("../../core/config/load.js");
  try {
    const read = await readSettled(file, shutdown, () => loadConfig(file, options.backendNames));
    keep({ ...read, file, build }, store);
    return { ...read, isCurrent: true };
  } catch (error) {
    if (last && errorCode(error)) return { ...last, isCurrent: false };
    throw error;
  }
}

function keep(config: CheckedConfig, store: { stateDir: string }): void {
  try {
    checked.write("config", config, store);
  } catch (error) {
    if (!cannotWrite(error)) throw error;
  }
}
