// Writes the built module as a script, for the entry points that cannot count on finding its file.

import { readFileSync, writeFileSync } from "node:fs";

const inDist = (name) => new URL(`../dist/${name}`, import.meta.url);
const base64 = readFileSync(inDist("native/coppice_bg.wasm"), "base64");
writeFileSync(inDist("embedded-module.js"), `export const BASE64 = "${base64}";\n`);
