// Keeps the work in IndexedDB. The page is stored apart from its history, and first, so that it
// outlives a history that is damaged or does not fit.

import { History, type Span, parse } from "coppice-html";

import { messageOf } from "./dom.js";

const NAME = "coppice-playground";
const STORE = "work";

/** How long to wait for a tab that is being closed or reloaded. */
const LOCK_MILLISECONDS = 1500;

export interface Restored {
  readonly history: History | null;
  readonly selection: Span | null;
  /** What was lost, if anything. */
  readonly damage: string | null;
}

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("storage failed"));
  });
}

export class Storage {
  readonly #database: IDBDatabase;

  private constructor(database: IDBDatabase) {
    this.#database = database;
  }

  /** Only one tab may have it, since each would write over the other's versions. */
  static async open(): Promise<Storage> {
    await new Promise((granted, refused) => {
      const holdForever = () => new Promise(() => granted(null));
      const signal = AbortSignal.timeout(LOCK_MILLISECONDS);
      navigator.locks.request(NAME, { signal }, holdForever).catch(() => refused(new Error("another tab is using it")));
    });
    const request = indexedDB.open(NAME);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    return new Storage(await settled(request));
  }

  async load(): Promise<Restored> {
    const read = (key: string) => settled<unknown>(this.#database.transaction(STORE).objectStore(STORE).get(key));
    const page = (await read("page").catch(() => null)) as { source?: unknown; selection?: Span } | null | undefined;
    const source = typeof page?.source === "string" ? page.source : null;
    const selection = Number.isInteger(page?.selection?.end) ? (page?.selection ?? null) : null;
    try {
      const bytes = await read("history");
      if (bytes === undefined && page === undefined) return { history: null, selection, damage: null };
      const history = History.load(bytes as Uint8Array);
      // The history is the older of the two if it stopped fitting.
      if (source !== null && source !== history.current.toSource()) history.commit(parse(source), "Recovered");
      return { history, selection, damage: null };
    } catch (error) {
      const kept = source === null ? "This is the sample." : "The page is as you left it.";
      const damage = `The stored history is damaged (${messageOf(error)}). ${kept}`;
      return { history: source === null ? null : new History(parse(source)), selection, damage };
    }
  }

  async save(history: History, source: string, selection: Span): Promise<void> {
    await Promise.all([this.#write("page", { source, selection }), this.#write("history", history.save())]);
  }

  async clear(): Promise<void> {
    await settled(this.#database.transaction(STORE, "readwrite").objectStore(STORE).clear());
  }

  #write(key: string, value: unknown): Promise<unknown> {
    const transaction = this.#database.transaction(STORE, "readwrite");
    transaction.objectStore(STORE).put(value, key);
    transaction.commit(); // It then completes even if the tab is closing.
    return new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("storage failed"));
    });
  }
}
