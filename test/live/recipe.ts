// A recipe, in agents/NAME.ts, says how one agent is installed and how it runs offline against the mock model:
//
//   package      its npm package; the version is the agent's `testedVersion`
//   program      the file to run, under node_modules
//   newerNode    true when that file is a script that needs Node 22 or later
//   ready        what is on the screen once it takes input
//   configure    from { url, project, home } to { env, files, args }; the files are under HOME
//   shell        from a command to the mock's step that runs it, where the mock's own `shell` step does not fit
//   asksBeforeTools  true when `setup --approve` cannot keep it from asking before a watchmate tool
//   release      from a version to the fields above that differ in that release
export const KEY = "dummy-key-for-the-mock-model";
