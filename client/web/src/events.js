// The one queue by which the page tells the game what has happened. Its events are `PageEvent` in
// client/src/platform/input/browser.rs.

/** @typedef {string | Record<string, unknown>} PageEvent */

/** @type {PageEvent[]} */
const early = [];
/** @type {(event: PageEvent) => void} */
let deliver = (event) => void early.push(event);

export function emit(/** @type {PageEvent} */ event) {
  deliver(event);
}

export function listen(/** @type {(event: PageEvent) => void} */ listener) {
  deliver = listener;
  early.splice(0).forEach((event) => listener(event));
}
