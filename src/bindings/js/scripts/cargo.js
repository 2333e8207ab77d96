// Runs a cargo that can compile for WebAssembly, after installing the target if need be.
// As a command, `node scripts/cargo.js clippy` passes its arguments on.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const TARGET = "wasm32-unknown-unknown";
export const PACKAGE = join(import.meta.dirname, "..");
export const REPOSITORY = join(PACKAGE, "../../..");

const CONDA_RUST = "1.96.0";

/** @param {string} program */
const isInstalled = (program) => spawnSync(program, ["--version"]).status === 0;

/** @param {string} program @param {string[]} args */
const install = (program, args) => execFileSync(program, args, { stdio: ["ignore", 2, 2] });

/** @returns {NodeJS.ProcessEnv} An environment in which `cargo` has the target. */
function environment() {
  const asked = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  if (asked.status === 0 && existsSync(asked.stdout.trim())) return process.env;

  // conda-forge comes first, since it changes nothing outside the repository.
  const tools = process.env.COPPICE_TOOLS ?? join(REPOSITORY, "target/tools");
  const prefix = join(tools, `rust-wasm-${CONDA_RUST}`);
  const inPrefix = { ...process.env, PATH: join(prefix, "bin") + delimiter + process.env.PATH };
  if (existsSync(join(prefix, "lib/rustlib", TARGET))) return inPrefix;
  if (isInstalled("micromamba")) {
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
    install("micromamba", ["create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge", ...packages]);
    return inPrefix;
  }
  if (!isInstalled("rustup")) throw new Error(`install Rust with its ${TARGET} target, or rustup or micromamba to fetch it`);
  install("rustup", ["target", "add", TARGET]);
  return process.env;
}

/** Runs cargo in the package's folder. @param {string[]} args */
export function cargo(...args) {
  const env = { ...environment(), CARGO_TARGET_DIR: join(PACKAGE, "target") };
  // Standard output is left to `npm pack`, which prints the tarball's name there.
  const { status } = spawnSync("cargo", args, { cwd: PACKAGE, env, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (process.argv[1] === import.meta.filename) cargo(...process.argv.slice(2));
