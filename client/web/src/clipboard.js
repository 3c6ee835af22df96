// Copying and pasting.

import { emit } from "./events.js";
import { isForTextField } from "./text-field.js";

/** @type {string | null} */
let pasted = null;

function offerPaste(/** @type {string | undefined} */ text) {
  pasted = text ?? "";
  emit("paste");
}

/** This way needs no https. @returns {boolean} Whether the text was copied. */
function copyByCommand(/** @type {string} */ text) {
  let isCopied = false;
  const listening = new AbortController();
  const { signal } = listening;
  // With nothing selected, some versions of Safari copy only for a page that cancels this event.
  addEventListener("beforecopy", (event) => event.preventDefault(), { signal });
  addEventListener("copy", (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    isCopied = true;
  }, { signal });
  document.execCommand("copy");
  listening.abort();
  return isCopied;
}

async function copy(/** @type {string} */ text) {
  try {
    // A plain http page has no `navigator.clipboard`, and throws here.
    if (!copyByCommand(text)) await navigator.clipboard.writeText(text);
  } catch {
    emit({ trouble: `the browser did not let this be copied: ${text}` });
  }
}

addEventListener("paste", (event) => {
  if (!isForTextField(event)) offerPaste(event.clipboardData?.getData("text"));
});

/** @type {import("./bridge.js").Calls} */
export const calls = {
  copy: (/** @type {string} */ text) => void copy(text),
  paste() {
    const text = pasted;
    pasted = null;
    if (text === null) offerPaste(prompt("Paste here:") ?? "");
    return text;
  },
};
