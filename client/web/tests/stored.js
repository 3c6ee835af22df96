// Copies what the game keeps in a browser to a folder, and back.
//
// The folder has each value of localStorage as a file under `localStorage/`, named by its key, and each
// file of IndexedDB under `indexedDB/STORE/`. `indexedDB.json` has the database's version and the files' details.

import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ store: string, key: string, name: string, type: string, lastModified: number }} FileDetails */
/** @typedef {{ version: number, stores: string[], files: (FileDetails & { bytes: number[] })[] }} Database */
/** @typedef {{ local: Record<string, string>, database: Database }} Stored */

/** @returns {Promise<Stored>} */
export function readBrowser(/** @type {Page} */ page) {
  return page.evaluate(async () => {
    /** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("pulsegrid"));
    const stores = [...database.objectStoreNames];
    const files = [];
    for (const store of stores) {
      const open = () => database.transaction(store).objectStore(store);
      for (const key of await result(open().getAllKeys())) {
        /** @type {File} */
        const file = await result(open().get(key));
        const { name, type, lastModified } = file;
        files.push({ store, key: String(key), name, type, lastModified, bytes: [...new Uint8Array(await file.arrayBuffer())] });
      }
    }
    database.close();
    return { local: { ...localStorage }, database: { version: database.version, stores, files } };
  });
}

/** Fills the storage of the page's site, which must be empty. */
export async function writeBrowser(/** @type {Page} */ page, /** @type {Stored} */ stored) {
  await page.evaluate(async ({ local, database: { version, stores, files } }) => {
    for (const [key, value] of Object.entries(local)) localStorage.setItem(key, value);
    const opening = indexedDB.open("pulsegrid", version);
    opening.onupgradeneeded = () => {
      for (const name of stores) opening.result.createObjectStore(name);
      for (const { store, key, name, bytes, ...details } of files) {
        opening.transaction?.objectStore(store).put(new File([new Uint8Array(bytes)], name, details), key);
      }
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    opening.result.close();
  }, stored);
}

/** @returns {Stored} */
export function readFolder(/** @type {string} */ folder) {
  const keys = readdirSync(join(folder, "localStorage"), { recursive: true, encoding: "utf8" });
  const path = (/** @type {string} */ key) => join(folder, "localStorage", key);
  const local = Object.fromEntries(keys.filter((key) => statSync(path(key)).isFile()).map((key) => [key, readFileSync(path(key), "utf8")]));
  /** @type {Database} */
  const database = JSON.parse(readFileSync(join(folder, "indexedDB.json"), "utf8"));
  for (const file of database.files) file.bytes = [...readFileSync(join(folder, "indexedDB", file.store, file.key))];
  return { local, database };
}

export function writeFolder(/** @type {string} */ folder, /** @type {Stored} */ { local, database }) {
  const write = (/** @type {string} */ path, /** @type {string | Uint8Array} */ content) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  };
  for (const [key, value] of Object.entries(local)) write(join("localStorage", key), value);
  for (const { store, key, bytes } of database.files) write(join("indexedDB", store, key), new Uint8Array(bytes));
  write("indexedDB.json", `${JSON.stringify(database, (key, value) => (key === "bytes" ? undefined : value), 2)}\n`);
}
