// A real text field over the game's picture of one. A phone shows its keyboard for nothing else, and the field brings
// composed text, dictation, selection and paste with it.

import { decoder, encoder } from "./bridge.js";
import { emit } from "./events.js";
import { answerGesture, canvas } from "./screen.js";

/** @typedef {[x: number, y: number, width: number, height: number]} Area In pixels of the canvas. */

/** The field's attributes for each `Keyboard` of client/src/platform/text_field.rs. */
const KEYBOARDS = {
  text: { autocomplete: "off" },
  password: { type: "password" },
  address: { autocomplete: "off", inputmode: "url" },
  capitals: { autocomplete: "off", autocapitalize: "characters" },
};
const EVERY_KEYBOARD = { autocapitalize: "off", autocorrect: "off", spellcheck: "false", enterkeyhint: "done" };

const form = /** @type {HTMLFormElement} */ (document.getElementById("entry"));

/** Whether an event is the field's to handle, and not the game's. @returns {boolean} */
export function isForTextField(/** @type {Event} */ event) {
  return event.composedPath().includes(form);
}

function moveTextField(/** @type {Area} */ [x, y, width, height]) {
  const scale = canvas.clientWidth / canvas.width;
  Object.assign(form.style, {
    left: `${canvas.offsetLeft + x * scale}px`,
    top: `${canvas.offsetTop + y * scale}px`,
    width: `${width * scale}px`,
    height: `${height * scale}px`,
  });
}

// Text that is still being composed is sent too, since Android's keyboards compose every word.
form.addEventListener("input", ({ target }) => {
  // Encoding replaces half of a surrogate pair, which the game could not read.
  emit({ textEdited: decoder.decode(encoder.encode(/** @type {HTMLInputElement} */ (target).value)) });
});
// The browser knows which Enter only ends a composition, and submits for the others.
form.addEventListener("submit", (event) => {
  event.preventDefault();
  emit("textSubmitted");
  answerGesture();
});
form.addEventListener("keydown", ({ key, isComposing, repeat }) => {
  if (key === "Escape" && !isComposing && !repeat) emit("escape");
});

/** @type {import("./bridge.js").Calls} */
export const calls = {
  moveTextField,
  /**
   * @param {{ label: string, keyboard: keyof KEYBOARDS, text: string }} question
   * @param {Area} area
   */
  openTextField({ label, keyboard, text }, area) {
    // Each question gets a new field, so that Undo cannot bring back a password.
    const [previous, field] = [form.firstElementChild, document.createElement("input")];
    for (const [name, value] of Object.entries({ ...EVERY_KEYBOARD, ...KEYBOARDS[keyboard], "aria-label": label })) field.setAttribute(name, value);
    field.value = text;
    moveTextField(area);
    form.hidden = false;
    form.prepend(field);
    // The keyboard stays up if the focus moves before the previous field goes.
    field.focus({ preventScroll: true });
    field.select();
    previous?.remove();
  },
  closeTextField() {
    canvas.focus({ preventScroll: true });
    form.replaceChildren();
    form.hidden = true;
    // iOS may have scrolled the page to make room for its keyboard.
    scrollTo(0, 0);
  },
};
