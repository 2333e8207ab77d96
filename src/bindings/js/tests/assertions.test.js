// Assertions, and the matchers and the serializer inside Vitest and Jest.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { OptionError, assertHtmlContains, assertHtmlEqual, canonical, diff, parse } from "../dist/index.node.js";

const page = parse("<ul class='b a'>\n<li>one\n<li><a href=/a>two</a></ul>");

test("equality takes strings, pages and nodes", () => {
  assertHtmlEqual(page, page.selectFirst("ul"));
  assertHtmlEqual(page.selectFirst("li"), "<LI>one</LI>");
  assertHtmlEqual("<p id=a>", "<p id=b>", { ignoreIdNames: true });
  assert.throws(() => assertHtmlEqual(page, page.toHtml().replace("two", "2")), /li:nth-child\(2\) > a: "2" -> "two" \(line 3\)/);
  assert.throws(() => assertHtmlEqual(page.selectFirst("table"), ""), TypeError);
  assert.equal(canonical(page.selectFirst("li")), "<li>one</li>");
});

test("containment takes a pattern", () => {
  assertHtmlContains(page, "<a href=$_>two</a>");
  assert.throws(() => assertHtmlContains(page, "<a href=/b>two</a>"), /nearest is/);
  assert.throws(() => assertHtmlContains(page, "<a href='"), OptionError);
});

test("a diff has every rule", () => {
  const options = { ignoreEquivalent: true, ignorePatternsIn: [["@href", "\\d"]] };
  assert.equal(diff(parse("<a href=1 class=''>1"), parse("<a href=2>2"), options).length, 1);
});

test("deep equality sees the markup", () => {
  assert.deepStrictEqual(parse("<p>a"), parse("<P>a</P>"));
  assert.notDeepStrictEqual(parse("<p>a"), parse("<p>b"));
  assert.notDeepStrictEqual(...page.select("li"));
});

const RUNNERS = {
  Vitest: { command: ["vitest/vitest.mjs", "run", "--globals", "--reporter=json"], update: "--update" },
  Jest: { command: ["jest/bin/jest.js", "--json", "--ci=false", "--no-cache"], update: "--updateSnapshot" },
};

for (const [name, { command, update }] of Object.entries(RUNNERS)) {
  test(`${name}'s matchers and snapshots fail when they should`, (t) => {
    const folder = mkdtempSync(join(tmpdir(), "coppice-"));
    t.after(() => rmSync(folder, { recursive: true }));
    mkdirSync(join(folder, "node_modules"));
    symlinkSync(join(import.meta.dirname, ".."), join(folder, "node_modules/coppice-html"));
    writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module", jest: { transform: {} } }));
    const run = (word, ...options) => {
      writeFileSync(
        join(folder, "page.test.js"),
        `import { htmlMatchers, htmlSerializer, parse } from "coppice-html";
        expect.extend(htmlMatchers);
        expect.addSnapshotSerializer(htmlSerializer);
        const page = parse("<div><p>${word}</div>");
        test("toEqual", () => expect(page).toEqual(parse("<div><p>tea</div>")));
        test("toEqualHtml", () => expect(page).toEqualHtml("<div> <p>tea</p> </div>"));
        test("toContainHtml", () => expect(page).not.toContainHtml("<p>cake</p>"));
        test("snapshot", () => expect(page).toMatchSnapshot());`,
      );
      const program = join(import.meta.dirname, "../node_modules", command[0]);
      const words = ["--experimental-vm-modules", program, ...command.slice(1), ...options];
      const { numPassedTests, numFailedTests } = JSON.parse(spawnSync(process.execPath, words, { cwd: folder }).stdout);
      return [numPassedTests, numFailedTests];
    };
    assert.deepEqual(run("tea", update), [4, 0]);
    assert.match(readFileSync(join(folder, "__snapshots__/page.test.js.snap"), "utf8"), /\n<div>\n {2}<p>tea<\/p>\n<\/div>\n/);
    assert.deepEqual(run("cake"), [0, 4]);
  });
}
