// The browser's Back button, and the link in the address bar.
//
// The game has two entries in the tab's history: one for its menu, and after that one for every other screen. Back
// from the second is passed to the game. If the player is then still short of the menu, the page goes forward again.
// Adding an entry instead would not do: Back skips the entries of a page that adds one with no key, click or tap.

import { emit } from "./events.js";

const [MENU, SCREEN] = ["pulsegrid menu", "pulsegrid screen"];
/** What followed the `?` in the link that opened the page. */
const openingQuery = location.search;
const isVerbose = new URLSearchParams(openingQuery).has("verbose");

/** The entry to be on. It is null until the game has said, so Back leaves a game that has stopped. @type {string | null} */
let wanted = null;
/** The entry that the page itself has asked to go to. @type {string | null} */
let destination = null;
let isScreenAhead = false;
let isInOpening = false;
/** @type {string | null} */
let room = null;

/** @returns {string} The page's address, leading to `joined` if that is a room, and otherwise to the menu. */
function address(/** @type {string | null} */ joined) {
  const query = [joined && `room=${joined}`, isVerbose && "verbose"].filter(Boolean).join("&");
  return location.pathname + (query && `?${query}`);
}

/** Takes the next step towards the wanted entry, and puts in the address what a reload should open. */
function settle() {
  if (!wanted || destination) return;
  const current = history.state === SCREEN ? SCREEN : MENU;
  const link = isInOpening && !room ? location.pathname + openingQuery : address(room);
  if (current !== wanted && (current === SCREEN || isScreenAhead)) {
    destination = wanted;
    history.go(wanted === SCREEN ? 1 : -1);
  } else if (current !== wanted && navigator.userActivation?.hasBeenActive !== false) {
    history.replaceState(MENU, "", address(null));
    history.pushState(SCREEN, "", link);
  } else if (link !== location.pathname + location.search) {
    history.replaceState(history.state, "", link);
  }
}

export function setRoom(/** @type {string | null} */ code) {
  room = code;
  settle();
}

addEventListener("popstate", ({ state }) => {
  // An entry with neither state was made by typing a `#` in the address.
  isScreenAhead = state === MENU;
  if (state === MENU && destination !== MENU) {
    wanted = null;
    emit("historyBack");
  }
  destination = null;
  settle();
});
// A screen that a link opened gets its entry at the first gesture.
for (const type of ["keyup", "pointerup"]) addEventListener(type, settle);

/** @type {import("./bridge.js").Calls} */
export const calls = {
  setPlace(/** @type {boolean} */ isAtMenu, /** @type {boolean} */ inOpening) {
    [wanted, isInOpening] = [isAtMenu ? MENU : SCREEN, inOpening];
    settle();
  },
};
