// Builds dist/: the module, wasm-bindgen's glue for it, and the TypeScript around both.

import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { PACKAGE, REPOSITORY, TARGET, cargo } from "./cargo.js";

process.chdir(PACKAGE);
for (const folder of ["dist", "src/native"]) rmSync(folder, { recursive: true, force: true });

cargo("build", "--locked", "--release", "--target", TARGET);
cargo("run", "--locked", "--package", "coppice-js-glue", `target/${TARGET}/release/coppice.wasm`, "src/native");
const tsc = fileURLToPath(import.meta.resolve("typescript/bin/tsc"));
execFileSync(process.execPath, [tsc], { stdio: ["ignore", 2, 2] });

// The glue's own types are left behind: none of them is public.
for (const file of ["coppice.js", "coppice_bg.wasm"]) cpSync(join("src/native", file), join("dist/native", file));
await import("./embed.js");
for (const file of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(join(REPOSITORY, file), file);
