// Saves as the user types, and keeps every tab on the one stored history.

import { type History, HistoryError, parse } from "coppice-html";

import { find, messageOf } from "./dom.js";
import type { Editor } from "./editor.js";
import { noteOf, setNote } from "./notes.js";
import type { Storage } from "./storage.js";

/** The least time between two writes, in milliseconds. */
const INTERVAL = 300;

export class Autosave {
  readonly #storage: Storage;
  readonly #editor: Editor;
  readonly #tabs = new BroadcastChannel("coppice-playground");
  /** How many changes the user has made in this tab, and how many of them are stored. */
  #changes = 0;
  #saved = 0;
  /** Whether another tab has saved since this one last loaded. */
  #isBehind = false;
  #isBusy = false;

  constructor(storage: Storage, editor: Editor) {
    [this.#storage, this.#editor] = [storage, editor];
    this.#tabs.onmessage = () => {
      this.#isBehind = true;
      void this.#run();
    };
    for (const type of ["visibilitychange", "close"]) addEventListener(type, () => setTimeout(() => this.#run()), true);
    addEventListener("beforeunload", (event) => void (this.#isUnsaved && event.preventDefault()));
  }

  get #isUnsaved(): boolean {
    return this.#saved < this.#changes;
  }

  /** Nobody sees a hidden tab, and an open dialog is about the history as it is here. */
  get #mayAdopt(): boolean {
    return !document.querySelector("dialog[open]") && (this.#isUnsaved || !document.hidden);
  }

  changed(): void {
    this.#changes++;
    if (!find("#warning").textContent) find("#saved").textContent = "Saving…";
    void this.#run();
  }

  async #run(): Promise<void> {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      while (this.#isBehind ? this.#mayAdopt : this.#isUnsaved) {
        await (this.#isBehind ? this.#catchUp() : this.#save());
        await new Promise((resolve) => setTimeout(resolve, this.#isBehind ? 0 : INTERVAL));
      }
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      find("#saved").textContent = "Not saved";
      find("#warning").textContent = `${isFull ? "Storage is full" : `Storage failed (${messageOf(error)})`}. The page is still here; download it to keep it.`;
    }
    this.#isBusy = false;
  }

  async #save(): Promise<void> {
    let changes = 0;
    const isSaved = await this.#storage.save(() => {
      changes = this.#changes;
      return { history: this.#editor.history, source: this.#editor.source.text };
    });
    if (!isSaved) return void (this.#isBehind = true);
    this.#saved = changes;
    this.#tabs.postMessage("saved");
    find("#warning").textContent = "";
    find("#saved").textContent = this.#isUnsaved ? "Saving…" : "Saved";
  }

  async #catchUp(): Promise<void> {
    this.#isBehind = false;
    const { history } = await this.#storage.load();
    if (!this.#mayAdopt) this.#isBehind = true;
    if (!history || this.#isBehind) return history?.free();
    if (this.#isUnsaved) join(history, this.#editor.history);
    this.#editor.adopt(history);
  }
}

/** Adds to the `stored` history what was done in this tab's `own`, and goes to where that one is. */
function join(stored: History, own: History): void {
  try {
    stored.receive(own.stepsMissingFrom(stored.summary()));
    stored.jump(own.currentId).free();
  } catch (error) {
    if (!(error instanceof HistoryError)) throw error;
  }
  // The two are not copies of one history if each began as a new sample. The page is then kept alone.
  const source = own.current.toSource();
  if (stored.current.toSource() !== source) stored.commit(parse(source), own.step(own.currentId).label ?? "Typing");
  const note = noteOf(own, own.currentId);
  if (note) setNote(stored, stored.currentId, note);
}
