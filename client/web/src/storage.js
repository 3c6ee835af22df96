// The game's documents, in localStorage, and the files that it exports.

import { decoder, encoder } from "./bridge.js";

/** Other pages may share the site. */
const PREFIX = "pulsegrid/";

/** @returns {Storage | null} Reading the property throws where the player has blocked the site's data. */
function store() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

/** @type {import("./bridge.js").Calls} */
export const calls = {
  readDocument(/** @type {string} */ name) {
    const text = store()?.getItem(PREFIX + name) ?? null;
    this.bytes = encoder.encode(text ?? "");
    return text !== null;
  },
  writeDocument(/** @type {string} */ name) {
    try {
      localStorage.setItem(PREFIX + name, decoder.decode(this.given));
    } catch {
      throw new Error("the browser's storage for this site is full or blocked");
    }
  },
  removeDocument: (/** @type {string} */ name) => store()?.removeItem(PREFIX + name),
  listDocuments: (/** @type {string} */ folder) =>
    Object.keys(store() ?? {}).filter((key) => key.startsWith(`${PREFIX}${folder}/`)).map((key) => key.slice(PREFIX.length)),
  download(/** @type {string} */ name) {
    const href = URL.createObjectURL(new Blob([this.given], { type: name.endsWith(".json") ? "application/json" : "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};
