// Races the history against Yjs and Loro on recorded typing: `npm run bench:history -- TRACE...`.
// A trace is gzipped JSON from josephg/editing-traces. Each of its transactions is one step, and each
// library keeps all of them. Every figure comes from a new process, so that memory is its own.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { gunzipSync } from "node:zlib";

const ROUNDS = 9;

/** Each gives `type(patches)`, `save()`, and `load(bytes)`, which returns the text. */
const LIBRARIES = {
  async Coppice() {
    const { History, parse } = await import("coppice-html");
    let page = parse("");
    const history = new History(page);
    return {
      type(patches) {
        for (const [start, removed, text] of patches) {
          const before = page;
          page = before.splice({ start, end: start + removed }, text);
          before.free();
        }
        history.commit(page);
      },
      save: () => history.save(),
      load(bytes) {
        const loaded = History.load(bytes);
        const current = loaded.current;
        const text = current.toSource();
        return { text, free: () => [loaded, current].forEach((handle) => handle.free()) };
      },
    };
  },
  async Yjs() {
    const Y = await import("yjs");
    const doc = new Y.Doc({ gc: false });
    const shared = doc.getText();
    return {
      type: (patches) =>
        doc.transact(() => {
          for (const [start, removed, text] of patches) {
            shared.delete(start, removed);
            shared.insert(start, text);
          }
        }),
      save: () => Y.encodeStateAsUpdateV2(doc),
      load(bytes) {
        const loaded = new Y.Doc({ gc: false });
        Y.applyUpdateV2(loaded, bytes);
        return { text: loaded.getText().toString(), free: () => loaded.destroy() };
      },
    };
  },
  async Loro() {
    const { LoroDoc } = await import("loro-crdt");
    const doc = new LoroDoc();
    const shared = doc.getText("text");
    return {
      type(patches) {
        for (const [start, removed, text] of patches) shared.splice(start, removed, text);
        doc.commit();
      },
      save: () => doc.export({ mode: "snapshot" }),
      load(bytes) {
        const loaded = LoroDoc.fromSnapshot(bytes);
        return { text: loaded.getText("text").toString(), free: () => loaded.free() };
      },
    };
  },
};

/** The bytes of the JavaScript heap and of all WebAssembly memories, which never shrink. */
function held() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

async function measure(name, path) {
  const { txns, endContent } = JSON.parse(gunzipSync(readFileSync(path)).toString());
  const [library, times] = [await LIBRARIES[name](), new Float64Array(txns.length)];
  const before = held();
  txns.forEach(({ patches }, key) => {
    const start = performance.now();
    library.type(patches);
    times[key] = performance.now() - start;
  });
  const [memory, bytes] = [held() - before, library.save()];
  const loads = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    const { text, free } = library.load(bytes);
    const time = performance.now() - start;
    if (text !== endContent) throw new Error(`${name} loaded another text`);
    free();
    return time;
  });
  const tenth = Math.floor(txns.length / 10);
  const [early, late] = [times.slice(tenth, 2 * tenth), times.slice(-tenth)].map((own) => Math.round(1000 * median(own)));
  return {
    "saved, KB": Math.round(bytes.length / 1e3),
    "held, MB": Number((memory / 1e6).toFixed(1)),
    "load, ms": Number(Math.min(...loads).toFixed(1)),
    "early key, µs": early,
    "late key, µs": late,
  };
}

const [first, ...rest] = process.argv.slice(2);
if (first in LIBRARIES) {
  console.log(JSON.stringify(await measure(first, rest[0])));
} else {
  for (const path of [first, ...rest]) {
    const run = (name) => execFileSync(process.execPath, ["--expose-gc", import.meta.filename, name, path], { encoding: "utf8" });
    console.log(basename(path));
    console.table(Object.fromEntries(Object.keys(LIBRARIES).map((name) => [name, JSON.parse(run(name))])));
  }
}
