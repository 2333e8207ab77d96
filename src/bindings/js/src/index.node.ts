// The entry point in Node, which can read the module at once and so needs no set-up call.

import { readFileSync } from "node:fs";

import { initFromBytes } from "./module.js";

initFromBytes(readFileSync(new URL("./native/coppice_bg.wasm", import.meta.url)));

export * from "./index.js";
