// Hands heavy work to Web Workers. They all start with the page, so that none needs the server later.

import { find } from "./files.js";

/** @typedef {{ worker: Worker, open: Map<number, import("./bridge.js").Channel> }} Hand */

/** One for the library's scan, and one that is then still free for the player. */
const LONG_WORKERS = 2;

/** @type {Hand[]} */
const longHands = [];
/** Sounds and short jobs take turns in it, and never wait behind an analysis. @type {Hand[]} */
const shortHands = [];

/** @returns {Hand} */
function hire(/** @type {Promise<WebAssembly.Module>} */ compiling, /** @type {() => void} */ onTick) {
  const worker = new Worker("worker.js", { type: "module" });
  /** @type {Hand["open"]} */
  const open = new Map();
  worker.onmessage = ({ data: { id, news, bytes, isLast } }) => {
    if (id === undefined) return onTick();
    open.get(id)?.send(news, bytes);
    if (isLast) open.delete(id);
  };
  // Whoever waits for the module reports its failure.
  compiling.then((module) => worker.postMessage({ module }), () => {});
  return { worker, open };
}

/** `onTick` is called several times a second, even when the page's own timers are slowed. */
export function start(/** @type {Promise<WebAssembly.Module>} */ compiling, /** @type {() => void} */ onTick) {
  shortHands.push(hire(compiling, onTick));
  for (let count = 0; count < LONG_WORKERS; count++) longHands.push(hire(compiling, () => {}));
}

/** @returns {import("./bridge.js").Sources[string]} */
function sendTo(/** @type {Hand[]} */ hands) {
  return async function (/** @type {number[]} */ errand, /** @type {string} */ input, /** @type {string | null} */ file) {
    const material = file === null ? new Blob([this.given]) : await find(file);
    if (this.signal.aborted) return;
    const { worker, open } = hands.reduce((best, hand) => (hand.open.size < best.open.size ? hand : best));
    open.set(this.id, this);
    this.signal.onabort = () => worker.postMessage({ callOff: this.id });
    worker.postMessage({ id: this.id, errand, input, material });
  };
}

/** @type {import("./bridge.js").Sources} */
export const sources = { long: sendTo(longHands), short: sendTo(shortHands) };
