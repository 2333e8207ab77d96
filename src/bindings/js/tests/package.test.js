// The tarball as a user gets it: in Node, under the compiler, in a bundler and in a plain page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { build, context } from "esbuild";
import { chromium } from "playwright-core";
import * as vite from "vite";

const PACKAGE = join(import.meta.dirname, "..");
const folder = mkdtempSync(join(tmpdir(), "coppice-"));
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(folder, name), text);

const JOB = `parse("<P><IMG SRC=a>").rewrite("img", () => Edit.setAttribute("alt", "x")).toSource()`;
const RESULT = '<P><IMG SRC=a alt="x">';

before(() => {
  write("package.json", '{ "type": "module" }');
  run("npm", "install", "--offline", "--silent", `./${run("npm", "pack", "--silent", "--ignore-scripts", PACKAGE).trim()}`);
});
after(() => rmSync(folder, { recursive: true }));

test("Node needs no set-up call, with import or require", () => {
  write("a.js", `import { parse, Edit } from "coppice-html"; console.log(${JOB});`);
  write("a.cjs", `const { parse, Edit } = require("coppice-html"); console.log(${JOB});`);
  for (const file of ["a.js", "a.cjs"]) assert.equal(run(process.execPath, "--no-warnings", file), `${RESULT}\n`);
});

test("a bundle for Node runs far from the package, as a module or not", async (t) => {
  const elsewhere = mkdtempSync(join(tmpdir(), "coppice-bundle-"));
  t.after(() => rmSync(elsewhere, { recursive: true }));
  write("job.js", `import { parse, Edit } from "coppice-html"; console.log(${JOB});`);
  for (const [format, name] of [["esm", "job.mjs"], ["cjs", "job.cjs"]]) {
    const outfile = join(elsewhere, name);
    const { warnings } = await build({ absWorkingDir: folder, entryPoints: ["job.js"], outfile, bundle: true, platform: "node", format });
    assert.deepEqual([warnings, run(process.execPath, outfile)], [[], `${RESULT}\n`]);
  }
});

test("the manual's examples run, and the compiler accepts them", () => {
  // These two need other packages, and have tests of their own.
  const others = ["any-editor.md", "assertions.md"];
  const guides = readdirSync(join(PACKAGE, "../../../docs/guides")).filter((name) => !others.includes(name));
  const pages = ["README.md", ...guides.map((name) => `docs/guides/${name}`)];
  const texts = pages.map((page) => readFileSync(join(PACKAGE, "../../..", page), "utf8"));
  const files = texts.filter((text) => text.includes('from "coppice-html"') && text.includes("```js\n")).map((text, index) => {
    const code = Array.from(text.matchAll(/```js\n(.*?)```/gs), (match) => match[1]).join("");
    // A line such as `a.b(); // → 1` is an assertion.
    const checked = code.replace(/^(.*); +\/\/ → (.*)$/gm, "assert.deepEqual($1, $2);");
    assert.match(checked, /assert/);
    write(`manual${index}.js`, `import assert from "node:assert/strict";\n${checked}`);
    run(process.execPath, `manual${index}.js`);
    write(`manual${index}.ts`, code);
    return `manual${index}.ts`;
  });
  run(join(PACKAGE, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", ...files);
});

test("the types have no `any`", () => {
  const dist = join(folder, "node_modules/coppice-html/dist");
  const types = readdirSync(dist).filter((name) => name.endsWith(".d.ts"));
  assert.ok(types.length > 10);
  for (const name of types) assert.doesNotMatch(readFileSync(join(dist, name), "utf8").replace(/\/\*.*?\*\//gs, ""), /\bany\b/, name);
});

test("a browser runs it from a plain page, and from a bundle", async (t) => {
  const page = (script) => `<!doctype html><body><script type="module">${script}</script>`;
  const show = `document.body.append(Object.assign(document.createElement("p"), { textContent: ${JOB} }));`;
  write("plain.html", page(`import { init, parse, Edit } from "./node_modules/coppice-html/dist/index.js"; await init(); ${show}`));
  write("app.js", `import { init, parse, Edit } from "coppice-html"; import url from "coppice-html/coppice.wasm"; await init(url); ${show}`);
  write("bundled.html", page('import "./bundle.js";'));
  await build({ absWorkingDir: folder, entryPoints: ["app.js"], outfile: "bundle.js", bundle: true, format: "esm", loader: { ".wasm": "file" } });

  const server = await context({});
  t.after(() => server.dispose());
  const { port } = await server.serve({ host: "127.0.0.1", port: 0, servedir: folder });
  const browser = await chromium.launch({ executablePath: run("which", "chromium").trim() });
  t.after(() => browser.close());
  const tab = await browser.newPage();
  for (const name of ["plain.html", "bundled.html"]) {
    await tab.goto(`http://127.0.0.1:${port}/${name}`);
    assert.equal(await tab.locator("p").textContent(), RESULT);
  }
});

test("Vite needs no configuration, and builds with the module as a file of its own", async (t) => {
  write("index.html", '<!doctype html><body><script type="module" src="/main.js"></script>');
  write("main.js", `import { init, parse, Edit } from "coppice-html"; init().then(() => ${JOB}, String).then((text) => document.body.append(text));`);
  const options = { root: folder, logLevel: "error", optimizeDeps: { entries: "index.html" } };
  const address = { host: "127.0.0.1", port: 0 };
  const browser = await chromium.launch({ executablePath: run("which", "chromium").trim() });
  t.after(() => browser.close());
  const check = async (server) => {
    t.after(() => server.close());
    const tab = await browser.newPage();
    await tab.goto(server.resolvedUrls.local[0], { timeout: 0 });
    await tab.waitForFunction(() => document.body.innerText, null, { timeout: 120_000 });
    assert.equal(await tab.innerText("body"), RESULT);
  };
  await check(await (await vite.createServer({ ...options, server: address })).listen());

  // The server has set this for the whole process.
  process.env.NODE_ENV = "production";
  const { output } = await vite.build(options);
  assert.ok(output.every((file) => file.type === "asset" || file.code.length < 200_000));
  await check(await vite.preview({ ...options, preview: address }));
});
