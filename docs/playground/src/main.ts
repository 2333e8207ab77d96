// Starts the playground, and connects its buttons and keys.

import { init, redline } from "coppice-html";

import { link, requireText, toggleBold, toggleHeading } from "./commands.js";
import { settling } from "./conflicts.js";
import { ask, find, messageOf, say } from "./dom.js";
import { Editor } from "./editor.js";
import { download, openFile } from "./files.js";
import { Preview } from "./preview.js";
import { applyRecipe } from "./query.js";
import { RECIPE, longPage, sampleHistory } from "./sample.js";
import { Storage } from "./storage.js";
import { nameOf } from "./undo-tree.js";

await init("coppice.wasm");
const preview = await Preview.open(find("#preview iframe"), (span) => editor.pick(span));
const storage = await Storage.open().catch((error: unknown) => {
  say(`Nothing here will be saved, since storage cannot be opened: ${messageOf(error)}.`);
  return null;
});
const restored = await storage?.load();
const history = restored?.history ?? sampleHistory();
const editor = new Editor(history, preview, storage);
if (restored?.damage) say(restored.damage);
if (restored?.selection) editor.source.select(restored.selection);

const query = find<HTMLTextAreaElement>("#query");
const file = find<HTMLInputElement>("#file");
const name = (id: number) => nameOf(history.step(id));

/** The commands, by the ids of their buttons. */
const actions: Record<string, () => unknown> = {
  undo: () => editor.change(() => history.undo()?.free()),
  redo: () => editor.change(() => history.redo()?.free()),
  bold: () => editor.run("Bold", toggleBold),
  heading: () => editor.run("Heading", toggleHeading),
  apply: () => editor.run("Recipe", (page) => applyRecipe(page, query.value)),
  lengthen: () => editor.run("A 1 MB page", longPage),
  problems: () => editor.source.listDiagnostics(),
  open: () => file.click(),
  download: () => download(history),

  async link() {
    requireText(editor.source.selection);
    const href = (await ask("#link-dialog"))?.get("href");
    if (typeof href === "string") editor.run("Link", (page, selection) => link(page, selection, href));
  },

  example() {
    query.value = RECIPE;
    editor.showMatches();
  },

  async redline() {
    const [before, after] = editor.tree.picked as [number, number];
    const title = `From ${name(before)} to ${name(after)}`;
    find<HTMLIFrameElement>("#redline-dialog iframe").srcdoc = redline(history.get(before), history.get(after), { title }).page;
    await ask("#redline-dialog");
  },

  async merge() {
    const [start, picked] = [history.currentId, editor.tree.picked];
    const [theirs, ours] = (picked[0] === start ? picked.reverse() : picked) as [number, number];
    await settling({ ours: name(ours), theirs: name(theirs) }, (choose) => {
      editor.change(() => {
        history.jump(ours).free();
        try {
          history.merge(theirs, choose);
        } catch (error) {
          history.jump(start).free();
          throw error;
        }
        editor.tree.untick();
      });
    });
  },

  async revert() {
    const [id] = editor.tree.picked as [number];
    await settling({ ours: "Now", theirs: `Before ${name(id)}` }, (choose) => {
      editor.change(() => {
        history.revert(id, choose);
        editor.tree.untick();
      });
    });
  },

  async reset() {
    if (!(await ask("#reset-dialog"))) return;
    await editor.save();
    await storage?.clear();
    location.reload();
  },
};

async function attempt(action: (() => unknown) | undefined): Promise<void> {
  say("");
  try {
    await action?.();
  } catch (error) {
    say(messageOf(error));
  }
}

const ON_SELECTION = new Set(["bold", "link", "heading"]);
for (const id of Object.keys(actions)) {
  find(`#${id}`).onclick = () => attempt(actions[id]).then(() => ON_SELECTION.has(id) && editor.source.focus());
}

const KEYS: Record<string, string> = { z: "undo", "shift+z": "redo", y: "redo", b: "bold", k: "link", "alt+2": "heading" };
addEventListener("keydown", (event) => {
  const id = KEYS[`${event.altKey ? "alt+" : ""}${event.shiftKey ? "shift+" : ""}${event.key.toLowerCase()}`];
  // A text box has an undo of its own.
  const isElsewhere = event.target === query || document.querySelector("dialog[open]");
  if (!id || !(event.ctrlKey || event.metaKey) || isElsewhere) return;
  event.preventDefault();
  void attempt(actions[id]);
});

query.oninput = () => editor.showMatches();
file.onchange = () =>
  attempt(async () => {
    const chosen = file.files?.[0];
    if (!chosen) return;
    const bytes = new Uint8Array(await chosen.arrayBuffer());
    file.value = "";
    editor.change(() => say(openFile(history, chosen.name, bytes)));
  });
for (const event of ["beforeunload", "visibilitychange"]) addEventListener(event, () => void editor.save());
