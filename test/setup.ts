import fc from "fast-check";

// Property tests are seeded, so a failure repeats on every machine.
fc.configureGlobal({ seed: 110 });
