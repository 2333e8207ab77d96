// Drives the playground in Chromium, which must be on PATH, through its keyboard and mouse.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after } from "node:test";

import { chromium } from "playwright-core";

import { serve } from "../serve.js";

export const server = await serve(0);
const browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });
after(() => Promise.all([browser.close(), server.stop()]));

/** A new visitor's tab. The test fails if a tab of theirs throws, or fetches anything from elsewhere. */
export async function visit(t, options = {}) {
  const [context, faults] = [await browser.newContext(options), []];
  context.setDefaultTimeout(Number(process.env.TIMEOUT ?? 120_000));
  context.on("weberror", (fault) => faults.push(fault.error()));
  await context.route((url) => !url.href.startsWith(server.url), (route) => (faults.push(route.request().url()), route.abort()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return openTab(context);
}

export async function openTab(context) {
  const tab = await context.newPage();
  await tab.goto(server.url);
  await tab.waitForSelector("#tree li");
  const preview = tab.frameLocator("#preview iframe");
  const press = (name) => tab.getByRole("button", { name }).last().click();
  const download = async (button = "Download") => (await Promise.all([tab.waitForEvent("download"), press(button)]))[0];
  const line = (hasText) => tab.locator(".cm-line", { hasText }).first();
  const choose = async (name, content) => {
    const [chooser] = await Promise.all([tab.waitForEvent("filechooser"), press("Open…")]);
    await chooser.setFiles({ name, mimeType: "text/html", buffer: Buffer.from(content) });
  };
  const at = (hasText) => tab.locator("#tree [aria-current=true]", { hasText }).waitFor();
  return {
    tab,
    preview,
    press,
    download,
    line,
    choose,
    /** Waits until the current version has this name. */
    at,
    open: (name, content) => choose(name, content).then(() => at(`Open ${name}`)),
    bytes: async (button) => readFileSync(await (await download(button)).path()),
    source: async () => (await tab.locator(".cm-line").allTextContents()).join("\n"),
    rows: () => tab.locator("#tree span").allTextContents(),
    says: (pattern) => tab.locator("#messages p", { hasText: pattern }).waitFor(),
    saved: () => tab.locator("#saved", { hasText: /^Saved$/ }).waitFor(),
    pick: async (...rows) => {
      for (const row of rows) await tab.getByLabel(`Pick ${row}.`).check();
    },
    /** Puts in `text` at once, so that it is one step however slow the machine is. */
    enter: (text) => tab.keyboard.insertText(text),
    /** Double-clicks the first word of what `selector` finds in the preview. */
    selectWord: (selector) => preview.locator(selector).first().dblclick({ position: { x: 9, y: 9 } }),
    /** Focuses the source without a click, and waits until the caret is back in the line that has `text`. */
    async resumeIn(text) {
      await tab.locator(".cm-content").focus();
      await tab.waitForFunction((text) => getSelection().focusNode?.parentElement.closest(".cm-line")?.textContent.includes(text), text);
    },
    async reload() {
      await tab.reload();
      await tab.waitForSelector("#tree li");
    },
  };
}

/** Waits until an element is in the window, and not scrolled out of any pane. */
export async function inView(locator) {
  await locator.evaluate((element) => new Promise((seen, unseen) => {
    new IntersectionObserver((entries) => entries.at(-1).isIntersecting && seen()).observe(element);
    setTimeout(() => unseen(new Error("it is out of view")), 20_000);
  }));
}
