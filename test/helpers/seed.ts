import fc from "fast-check";

// Property tests are repeatable. FC_SEED and FC_RUNS turn them into a longer fuzzing run.
fc.configureGlobal({ seed: Number(process.env.FC_SEED ?? 1), numRuns: Number(process.env.FC_RUNS ?? 100) });
