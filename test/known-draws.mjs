// Loaded ahead of the command under test. A study with no seed then draws a known one, so a failure repeats everywhere.
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";

let next = Number(process.env.FIRST_DRAW);
crypto.randomInt = () => next++;
syncBuiltinESMExports();
