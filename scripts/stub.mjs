/**
 * Puts other contents in place of a module. If an upgrade has moved the module, the build fails.
 * @param {RegExp} filter
 * @param {string} contents
 * @returns {import("esbuild").Plugin}
 */
export function stub(filter, contents) {
  return {
    name: `stub ${filter}`,
    setup(bundler) {
      let used = false;
      bundler.onLoad({ filter }, () => {
        used = true;
        return { contents };
      });
      bundler.onEnd(() => ({ errors: used ? [] : [{ text: `The stub for ${filter} matches no module.` }] }));
    },
  };
}
