// Races the built package against parse5: `npm run bench -- FOLDER LARGE_PAGE`.
// Each page counts with its best time of several, and the two take turns.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { parse } from "coppice-html";
import * as parse5 from "parse5";

const ROUNDS = 9;
const KEYS = 500;
const [folder, largePath] = process.argv.slice(2);

/** @param {() => void} work */
function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The best times of Coppice and of parse5. @param {string} source */
function race(source) {
  let [ours, theirs] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    ours = Math.min(ours, milliseconds(() => parse(source).free()));
    theirs = Math.min(theirs, milliseconds(() => parse5.parse(source, { sourceCodeLocationInfo: true })));
  }
  return [ours, theirs];
}

const names = readdirSync(folder).filter((name) => name.endsWith(".html"));
const times = names.map((name) => race(readFileSync(join(folder, name), "utf8")));
const [ours, theirs] = [0, 1].map((side) => times.reduce((sum, pair) => sum + pair[side], 0));
console.log(`Parse of ${names.length} pages: ${(theirs / ours).toFixed(1)}× parse5 with locations`);

const large = readFileSync(largePath, "utf8");
const [, wholeParse] = race(large);
let page = parse(large);
const keys = Array.from({ length: KEYS }, (_, key) => {
  const paragraphs = page.select("p");
  const { end } = paragraphs[(key * 7919) % paragraphs.length].startTagSpan;
  return milliseconds(() => (page = page.splice({ start: end, end }, "x")));
}).sort((a, b) => a - b);
const share = (rank) => `1/${Math.round(wholeParse / keys[Math.floor(KEYS * rank)])}`;
console.log(`A keystroke against a parse5 parse: median ${share(0.5)}, 99th percentile ${share(0.99)}`);

const module = readFileSync(new URL(import.meta.resolve("coppice-html/coppice.wasm")));
console.log(`The module: ${Math.round(module.length / 1000)} KB, and ${Math.round(gzipSync(module, { level: 9 }).length / 1000)} KB gzipped`);
