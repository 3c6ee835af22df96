// A Web Worker. Each errand gets a fresh copy of the program, so a file that crashes one harms no other.

import { describe, instantiate } from "./bridge.js";

/** @typedef {{ id: number, errand: number[], input: string, material: Blob }} Errand */

const TICK_MS = 200;
/** Each read of a file is a trip to another process, so it takes this much. */
const READ_BYTES = 1 << 20;

const scope = /** @type {{ FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer } }} */ (
  /** @type {unknown} */ (self)
);
/** @type {WebAssembly.Module} */
let module;
/** The errands that are still wanted. @type {Set<number>} */
const wanted = new Set();

/** Lets messages in. A timer would take 4 ms. @returns {Promise<unknown>} */
function breathe() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

async function run(/** @type {Errand} */ { id, errand, input, material }) {
  let held = { from: 0, bytes: new Uint8Array() };
  let isOver = false;
  const post = (/** @type {unknown} */ news, bytes = new Uint8Array()) => {
    if (isOver) return;
    isOver = news === "Done" || Object.hasOwn(Object(news), "Failed");
    postMessage({ id, news, bytes, isLast: isOver }, { transfer: [bytes.buffer] });
  };
  /** @type {import("./bridge.js").Calls} */
  const calls = {
    input: () => input,
    stamp: () => [material.size, 0],
    fail: (/** @type {string} */ cause) => post({ Failed: cause }),
    post(/** @type {unknown} */ news) {
      post(news, this.given);
    },
    read(/** @type {number} */ from, /** @type {number} */ length) {
      if (from < held.from || from >= held.from + held.bytes.length) {
        held = { from, bytes: new Uint8Array(new scope.FileReaderSync().readAsArrayBuffer(material.slice(from, from + READ_BYTES))) };
      }
      this.bytes = held.bytes.subarray(from - held.from, from - held.from + length);
    },
  };
  const refuse = () => {
    throw new Error("a worker has no window");
  };
  const env = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, refuse]));
  wanted.add(id);
  try {
    const program = await instantiate(module, env, calls);
    if (wanted.has(id)) program.pulsegrid_work?.(...errand);
    while (!isOver && wanted.has(id)) {
      program.pulsegrid_step?.();
      await breathe();
    }
    post({ Failed: "it was called off" });
  } catch (error) {
    post({ Failed: describe(error) });
  }
  wanted.delete(id);
}

onmessage = ({ data }) => {
  if (data.module) module = data.module;
  else if (data.callOff) wanted.delete(data.callOff);
  else void run(data);
};
setInterval(() => postMessage({}), TICK_MS);
