// Keeps the work in IndexedDB, under these keys:
//
//   "history"   A saved history.
//   1, 2, …     What has been appended to it.
//   "revision"  A random number that each write changes, by which a tab knows that another has written.
//   "page"      The source alone, which outlives a history that is damaged or does not fit.

import { History, parse } from "coppice-html";

import { messageOf } from "./dom.js";

const NAME = "coppice-playground";
const STORE = "work";
const APPENDED = IDBKeyRange.bound(1, Infinity);

export interface Stored {
  readonly history: History | null;
  /** What was lost, if anything. */
  readonly damage?: string;
}

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("storage failed"));
  });
}

async function openDatabase(version?: number): Promise<IDBDatabase> {
  const request = indexedDB.open(NAME, version);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  const database = await settled(request);
  database.onversionchange = () => database.close();
  return database.objectStoreNames.contains(STORE) ? database : openDatabase(database.version + 1);
}

export class Storage {
  #database: Promise<IDBDatabase> | undefined;
  /** The revision that this tab last read or wrote. */
  #revision = "undefined";
  /** The history that is stored as of its last write, and how many writes have been appended. */
  #stored: History | null = null;
  #appended = 0;

  /** Runs `use` in one transaction, and waits until that is complete. */
  async #transact<T>(mode: IDBTransactionMode, use: (store: IDBObjectStore) => Promise<T>): Promise<T> {
    try {
      const transaction = (await (this.#database ??= openDatabase())).transaction(STORE, mode);
      const completed = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error ?? new Error("storage failed"));
      });
      return (await Promise.all([use(transaction.objectStore(STORE)), completed]))[0];
    } catch (error) {
      // The user may have cleared the site's data, which closes the database.
      this.#database = undefined;
      throw error;
    }
  }

  async load(): Promise<Stored> {
    const [revision, page, first, appended] = await this.#transact("readonly", (store) => {
      const read = (key: string) => settled<unknown>(store.get(key));
      return Promise.all([read("revision"), read("page"), read("history"), settled<unknown[]>(store.getAll(APPENDED))]);
    });
    [this.#revision, this.#stored, this.#appended] = [String(revision), null, appended.length];
    if (first === undefined && page === undefined) return { history: null };
    const { source } = Object(page) as { source?: unknown };
    try {
      const history = History.load(await new Blob([first, ...appended] as BlobPart[]).arrayBuffer());
      if (typeof source === "string" && source !== history.current.toSource()) history.commit(parse(source), "Recovered");
      this.#stored = history;
      return { history, damage: history.lostBytes > 0 ? "The last steps of the stored history are damaged. The page is as you left it." : "" };
    } catch (error) {
      const damage = `The stored history is damaged (${messageOf(error)}).`;
      if (typeof source !== "string") return { history: null, damage };
      return { history: new History(parse(source)), damage: `${damage} The page is as you left it.` };
    }
  }

  /** Stores what `work` has by the time that storage is ready. False if another tab has written first. */
  async save(work: () => { history: History; source: string }): Promise<boolean> {
    const revision = String(Math.random());
    const isSaved = await this.#transact("readwrite", async (store) => {
      if (String(await settled(store.get("revision"))) !== this.#revision) return false;
      const { history, source } = work();
      if (history !== this.#stored) history.forgetSave();
      const { append, bytes } = history.nextWrite();
      [this.#stored, this.#appended] = [history, append ? this.#appended + 1 : 0];
      if (!append) store.delete(APPENDED);
      store.put(bytes, append ? this.#appended : "history");
      store.put({ source }, "page");
      store.put(revision, "revision");
      return true;
    }).catch(async (error: unknown) => {
      this.#stored = null;
      await this.#transact("readwrite", (store) => settled(store.put({ source: work().source }, "page"))).catch(() => {});
      throw error;
    });
    if (isSaved) this.#revision = revision;
    return isSaved;
  }
}
