// npm runs this when it installs the repository from a git URL. It builds the bundle that `bin` names.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

// Under pnpm this is a contributor's checkout, which builds when asked to.
if (process.env.npm_config_user_agent?.startsWith("pnpm/")) process.exit(0);

const { name, packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
// The outer command's --global must not reach the installs below.
const inherited = Object.entries(process.env).filter(([key]) => !/^npm_config_(global|prefix|force)$/i.test(key));
const env = { ...Object.fromEntries(inherited), CI: "true", TURBO_TELEMETRY_DISABLED: "1" };
const run = (command, cwd) => execSync(command, { cwd, env, stdio: ["ignore", 2, 2] });

if (!existsSync("bundle/index.js")) {
  run(`npx --yes ${packageManager} install --frozen-lockfile`);
  run(`npx --yes ${packageManager} run bundle`);
}

// With --global, npm links to its temporary clone and then deletes the clone (npm/cli#6984). A real folder in the
// link's place receives the package instead.
const installed = join(process.env.npm_config_global_prefix ?? "", "lib", "node_modules", name);
const isTemporary = process.cwd().includes("git-clone") && !process.env._PACOTE_NO_PREPARE_;
if (isTemporary && existsSync(installed) && realpathSync(installed) === process.cwd()) {
  unlinkSync(installed);
  mkdirSync(installed);
  copyFileSync("package.json", join(installed, "package.json"));
  run("npm install --omit=dev --ignore-scripts --no-package-lock", installed);
}
