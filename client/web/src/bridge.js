// Calls between the game and its page: the other half of client/src/platform/browser/bridge.rs.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {WebAssembly.Exports & Record<string, (...values: number[]) => void>} Exports */

/**
 * What a call gets as `this`. It may replace `bytes`, to send some back.
 * @typedef {{ given: Bytes, bytes?: ArrayBufferView }} Call
 * @typedef {Record<string, (this: Call, ...values: any[]) => unknown>} Calls
 */

/**
 * What a source of later replies gets as `this`. An error that it throws is its last reply.
 * @typedef {object} Channel
 * @property {number} id
 * @property {Bytes} given
 * @property {AbortSignal} signal Raised when the game wants no more.
 * @property {(value: unknown, bytes?: ArrayBufferView) => void} send
 * @typedef {Record<string, (this: Channel, ...values: any[]) => void | Promise<void>>} Sources
 */

export const encoder = new TextEncoder();
export const decoder = new TextDecoder();

/** @returns {string} */
export function describe(/** @type {unknown} */ error) {
  return error instanceof Error ? error.message || error.name : String(error);
}

/**
 * Starts a copy of the program.
 * @param {WebAssembly.Module} module
 * @param {WebAssembly.ModuleImports} env What miniquad needs.
 * @param {Calls} calls
 * @param {Sources} sources
 * @returns {Promise<Exports>}
 */
export async function instantiate(module, env, calls, sources = {}) {
  /** @type {Uint8Array[]} */
  let waiting = [];
  /** @type {Map<number, AbortController>} */
  const channels = new Map();

  function leave(/** @type {object} */ result, /** @type {ArrayBufferView} */ bytes = new Uint8Array()) {
    waiting = [encoder.encode(JSON.stringify(result)), new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)];
  }

  /** @type {Calls} */
  const known = {
    ...calls,
    open(/** @type {number} */ id, /** @type {[string, ...unknown[]]} */ [name, ...values]) {
      const controller = new AbortController();
      channels.set(id, controller);
      // A microtask never runs inside the program, which cannot be entered twice.
      const reply = (/** @type {object} */ result, /** @type {ArrayBufferView} */ bytes = new Uint8Array()) =>
        queueMicrotask(() => {
          if (controller.signal.aborted) return;
          leave(result, bytes);
          exports.pulsegrid_receive?.(id);
        });
      /** @type {Channel} */
      const channel = { id, given: this.given, signal: controller.signal, send: (Ok, bytes) => reply({ Ok }, bytes) };
      Promise.resolve(named(sources, name).apply(channel, values)).catch((error) => reply({ Err: describe(error) }));
    },
    close(/** @type {number} */ id) {
      channels.get(id)?.abort();
      channels.delete(id);
    },
  };

  /** Addresses past 2 GiB arrive as negative numbers. */
  const memory = (/** @type {number} */ at, /** @type {number} */ length) =>
    new Uint8Array(/** @type {WebAssembly.Memory} */ (instance.exports.memory).buffer, at >>> 0, length >>> 0);

  const page = {
    now: () => performance.now(),
    request(/** @type {number} */ text, /** @type {number} */ textLength, /** @type {number} */ bytes, /** @type {number} */ length) {
      const [name, ...values] = JSON.parse(decoder.decode(memory(text, textLength)));
      /** @type {Call} */
      const call = { given: memory(bytes, length).slice() };
      try {
        const value = named(known, name).apply(call, values);
        leave({ Ok: value ?? null }, call.bytes);
      } catch (error) {
        leave({ Err: describe(error) });
      }
    },
    length: (/** @type {number} */ part) => waiting[part]?.length ?? 0,
    take: (/** @type {number} */ part, /** @type {number} */ into) => memory(into, page.length(part)).set(waiting[part] ?? []),
  };
  const instance = await WebAssembly.instantiate(module, { env, page });
  const exports = /** @type {Exports} */ (instance.exports);
  return exports;
}

/**
 * @template T
 * @param {Record<string, T>} functions
 * @param {string} name
 * @returns {T}
 */
function named(functions, name) {
  const found = functions[name];
  if (!found) throw new Error(`"${name}" cannot be done here`);
  return found;
}
