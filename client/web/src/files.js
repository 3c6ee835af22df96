// The player's songs and replays: picked or dropped, and kept in IndexedDB.

import { describe } from "./bridge.js";
import { emit } from "./events.js";

/**
 * The first makes version 1 of the database, the next takes that to 2, and so on. To change it, add one at the end.
 * @type {((database: IDBDatabase) => void)[]}
 */
const MIGRATIONS = [(database) => ["songs", "replays"].forEach((name) => database.createObjectStore(name))];
/** Two files are compared in pieces of this size, so that neither has to fit in memory. */
const COMPARED_BYTES = 2 ** 20;
/** Each is copied, so a whole collection is for the desktop game. */
const MOST_FILES_AT_ONCE = 200;
/** As in the shared crate. A larger file is refused with its name, and never copied. */
const MOST_FILE_BYTES = 2 ** 30;

/** A chart names its audio, and many call it "audio.mp3". So each lot of these gets a folder of its own. */
const CHART_FILE = /\.(osu|qua|sm|ssc)$/i;

/** The songs, and whatever else has come since the page was opened. @type {Map<string, File>} */
const files = new Map();
/** @type {Promise<IDBDatabase>} */
const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("pulsegrid", MIGRATIONS.length);
  opening.onupgradeneeded = ({ oldVersion }) => MIGRATIONS.slice(oldVersion).forEach((migrate) => migrate(opening.result));
  opening.onsuccess = () => {
    // A later release in another tab cannot migrate the database while this one has it open.
    opening.result.onversionchange = () => opening.result.close();
    resolve(opening.result);
  };
  opening.onerror = () => {
    if (opening.error?.name === "VersionError") emit({ trouble: "update needed: your songs and replays were stored by a newer version" });
    reject(opening.error);
  };
});

/**
 * @template T
 * @param {"songs" | "replays"} store
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
 * @returns {Promise<T>}
 */
async function transact(store, mode, ask) {
  const transaction = (await database).transaction(store, mode);
  const request = ask(transaction.objectStore(store));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Without the database the game still plays, and says so when it has something to keep. */
export async function load() {
  /** @type {File[]} */
  const songs = await transact("songs", "readonly", (store) => store.getAll()).catch(() => []);
  for (const song of songs) files.set(song.name, song);
}

/** @returns {Promise<Blob>} */
export async function find(/** @type {string} */ name) {
  const file = files.get(name) ?? (await transact("replays", "readonly", (store) => store.get(name)));
  if (!file) throw new Error("the file is gone");
  return file;
}

function keep(/** @type {"songs" | "replays"} */ store, /** @type {File} */ file) {
  transact(store, "readwrite", (files) => files.put(file, file.name)).catch((error) =>
    emit({ trouble: `${file.name} will be gone when this page closes: ${describe(error)}` }));
}

/** @returns {Promise<boolean>} */
async function haveSameBytes(/** @type {Blob} */ one, /** @type {Blob} */ other) {
  if (one.size !== other.size) return false;
  for (let start = 0; start < one.size; start += COMPARED_BYTES) {
    const piece = async (/** @type {Blob} */ file) => new Uint8Array(await file.slice(start, start + COMPARED_BYTES).arrayBuffer());
    const [ones, others] = await Promise.all([piece(one), piece(other)]);
    if (ones.some((byte, index) => byte !== others[index])) return false;
  }
  return true;
}

/**
 * Adds a file unless it is there already. Another of the same name, such as "Track 1.mp3", is never replaced.
 * @returns {Promise<string>} The name that it is kept under.
 */
async function add(/** @type {File} */ original) {
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? original.name : original.name.replace(/(\.[^.]*)?$/, ` (${copy})$1`);
    const known = files.get(name);
    if (known && (await haveSameBytes(known, original).catch(() => false))) return name;
    if (known) continue;
    const file = new File([original], name, { lastModified: original.lastModified });
    files.set(name, file);
    if (!/\.json$/i.test(name) && file.size <= MOST_FILE_BYTES) keep("songs", file);
    return name;
  }
}

/**
 * Adds chart files with all that came with them. A folder that holds just the same is used again.
 * @returns {Promise<string>} The folder's name.
 */
async function addTogether(/** @type {File[]} */ given, /** @type {File} */ chart) {
  for (let copy = 1; ; copy++) {
    const folder = `${chart.name.replace(CHART_FILE, "")} (${copy})`;
    const isSame = (/** @type {File} */ file) => haveSameBytes(files.get(`${folder}/${file.name}`) ?? new Blob(), file).catch(() => false);
    if (files.has(folder) || (namesIn(folder).length && !(await Promise.all(given.map(isSame))).every(Boolean))) continue;
    for (const file of given) await add(new File([file], `${folder}/${file.name}`, { lastModified: file.lastModified }));
    return folder;
  }
}

/** @returns {string[]} */
function namesIn(/** @type {string} */ folder) {
  return [...files.keys()].filter((name) => name.startsWith(`${folder}/`)).map((name) => name.slice(folder.length + 1)).sort();
}

async function take(/** @type {File[]} */ given) {
  if (given.length > MOST_FILES_AT_ONCE) return emit({ trouble: `add at most ${MOST_FILES_AT_ONCE} files at a time` });
  // Another tab may have added some.
  await load();
  const chart = given.find((file) => CHART_FILE.test(file.name));
  if (chart) return emit({ files: [await addTogether(given, chart)] });
  const names = [];
  for (const file of given) names.push(await add(file));
  if (names.length) emit({ files: names });
}

/** It stays in the page, since iOS may discard an input that is outside it while the player is still choosing. */
const picker = /** @type {HTMLInputElement} */ (document.getElementById("picker"));
picker.addEventListener("change", () => take([...(picker.files ?? [])]));

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const items = [...(event.dataTransfer?.items ?? [])];
  if (items.some((item) => item.webkitGetAsEntry()?.isDirectory)) emit({ trouble: "a page cannot add a folder; drop the files in it, or a zip of it" });
  else void take([...(event.dataTransfer?.files ?? [])]);
});

/** @type {import("./bridge.js").Calls} */
export const calls = {
  stamp(/** @type {string} */ name) {
    const file = files.get(name);
    return file && [file.size, Math.max(0, file.lastModified) * 1000];
  },
  keep(/** @type {string} */ name) {
    const file = new File([this.given], name);
    files.set(name, file);
    keep("replays", file);
  },
  release(/** @type {string} */ name) {
    for (const kept of [name, ...namesIn(name).map((inner) => `${name}/${inner}`)]) {
      files.delete(kept);
      transact("songs", "readwrite", (store) => store.delete(kept)).catch((error) => console.warn(error));
    }
  },
  list: namesIn,
  pick(/** @type {string[]} */ extensions) {
    picker.accept = ["audio/*", ".json", ".jpg", ".png", ...extensions.map((extension) => `.${extension}`)].join();
    // Otherwise, picking the same files again would be no change.
    picker.value = "";
    if (navigator.userActivation?.isActive === false) emit({ trouble: "the browser shows files only for a key, click or tap" });
    else picker.click();
  },
};
