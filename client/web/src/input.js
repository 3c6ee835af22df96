// Keys, the pointer, fingers and focus.

import { emit, listen } from "./events.js";
import { watchPads } from "./pads.js";
import { answerGesture, canvas } from "./screen.js";
import { isForTextField } from "./text-field.js";

/** @type {Record<string, string | undefined>} */
const REPEATING = { ArrowUp: "Up", ArrowDown: "Down", ArrowLeft: "Left", ArrowRight: "Right", Backspace: "Erase" };
/** @type {Record<string, string | undefined>} */
const SINGLE = { Enter: "Confirm", Tab: "Switch" };
/** With Control or Command. @type {Record<string, string | undefined>} */
const COMMANDS = { z: "Undo", y: "Redo", x: "Cut", c: "Copy", a: "SelectAll", s: "Save" };
const EDITING_KEYS = ["Delete", "Home", "End", "PageUp", "PageDown"];
/** Reloading, full screen and the developer's tools stay the browser's. */
const BROWSER_KEYS = ["F5", "F11", "F12"];
/** The wheel's travel for one row, in CSS pixels. A touchpad sends a few at a time. */
const WHEEL_STEP = 50;

/** @type {number | null} */
let firstFinger = null;
let wheel = 0;

/** @returns {string | undefined} What an editor's key asks for. */
function shortcut(/** @type {KeyboardEvent} */ { key, code, ctrlKey, altKey, metaKey, shiftKey }) {
  if (!metaKey && (!ctrlKey || altKey)) return EDITING_KEYS.find((name) => name === key);
  // A layout with no Latin letters has its shortcuts where the US layout does.
  const letter = (/^[ -~]$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
  // With Shift, the other letters are the browser's.
  if (shiftKey) return letter === "z" ? "Redo" : undefined;
  return COMMANDS[letter];
}

function keyDown(/** @type {KeyboardEvent} */ event) {
  const { code, key, repeat } = event;
  // Control with Alt is how Windows reports AltGr, which types.
  const isTyping = event.ctrlKey === event.altKey && !event.metaKey;
  const isPasting = event.shiftKey && key === "Insert";
  if (BROWSER_KEYS.includes(code) || isForTextField(event)) return;
  const asked = shortcut(event);
  if (asked) {
    event.preventDefault();
    emit({ shortcut: asked });
  }
  if (event.metaKey) return;
  if (isTyping && !isPasting) event.preventDefault();
  if (!repeat) emit({ key: { code, down: true, time: event.timeStamp } });
  const nav = REPEATING[key] ?? (repeat ? undefined : SINGLE[key]);
  if (nav && isTyping) emit({ nav });
  if (key === "Escape" && !repeat) emit("escape");
  if ([...key].length === 1 && !event.metaKey && (!event.ctrlKey || event.altKey)) {
    if (!event.shiftKey && !event.altKey && !repeat) emit({ legend: { code, typed: key } });
    emit({ text: key });
  }
}

function point(/** @type {"Press" | "Move" | "Release"} */ action, /** @type {PointerEvent} */ event) {
  const box = canvas.getBoundingClientRect();
  const x = ((event.clientX - box.left) * canvas.width) / box.width;
  const y = ((event.clientY - box.top) * canvas.height) / box.height;
  if (event.pointerType !== "touch") {
    if (action === "Press" && event.button === 2) emit("rightClick");
    else if (action === "Move" || event.button <= 0) emit({ mouse: { action, x, y } });
    if (action === "Press") canvas.setPointerCapture(event.pointerId);
    return;
  }
  const id = event.pointerId >>> 0;
  if (action === "Press") firstFinger ??= id;
  emit({ finger: { id, action, x, y, time: event.timeStamp, isFirst: id === firstFinger } });
  if (action === "Release" && id === firstFinger) firstFinger = null;
}

function scroll(/** @type {WheelEvent} */ event) {
  if (event.ctrlKey) return;
  event.preventDefault();
  wheel += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : Math.sign(event.deltaY) * WHEEL_STEP;
  if (Math.abs(wheel) < WHEEL_STEP) return;
  emit({ wheel: Math.sign(wheel) });
  wheel = 0;
}

/** Only Chromium says what the keys type before they are pressed. */
async function learnLayout() {
  const { keyboard } = /** @type {{ keyboard?: { getLayoutMap(): Promise<Map<string, string>> } }} */ (navigator);
  for (const [code, typed] of (await keyboard?.getLayoutMap().catch(() => null)) ?? []) {
    if ([...typed].length === 1) emit({ legend: { code, typed } });
  }
}

/** @type {import("./bridge.js").Sources} */
export const sources = {
  input() {
    listen(this.send);
    addEventListener("keydown", keyDown);
    addEventListener("keyup", ({ code, key, timeStamp }) => {
      emit({ key: { code, down: false, time: timeStamp } });
      // macOS keeps back the releases of other keys while Command is down.
      if (key === "Meta") emit("keysLost");
    });
    canvas.addEventListener("pointerdown", (event) => point("Press", event));
    canvas.addEventListener("pointermove", (event) => point("Move", event));
    canvas.addEventListener("pointerup", (event) => point("Release", event));
    canvas.addEventListener("pointercancel", (event) => point("Release", event));
    for (const type of ["keydown", "pointerdown", "pointerup"]) addEventListener(type, answerGesture);
    canvas.addEventListener("wheel", scroll, { passive: false });
    // Safari zooms and magnifies in spite of `touch-action`.
    for (const type of ["contextmenu", "touchstart"]) canvas.addEventListener(type, (event) => event.preventDefault(), { passive: false });
    addEventListener("blur", () => emit("focusLost"));
    document.addEventListener("visibilitychange", () => document.hidden && emit("focusLost"));
    watchPads();
    void learnLayout();
  },
};

/** @type {import("./bridge.js").Calls} */
export const calls = {
  expectsTouch: () => matchMedia("(pointer: coarse)").matches,
};
