import opencode from "./opencode.js";

export default {
  package: "@kilocode/cli",
  program: "@kilocode/cli/bin/kilo",
  newerNode: true,
  ready: opencode.ready,
  configure(place) {
    const { env, files } = opencode.configure(place);
    return {
      env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name.replace("OPENCODE", "KILO"), value])),
      files: { ".config/kilo/kilo.json": files[".config/opencode/opencode.json"] },
    };
  },
};
