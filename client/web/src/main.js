// Loads the game and starts it.

import * as audio from "./audio.js";
import { describe, instantiate } from "./bridge.js";
import * as clipboard from "./clipboard.js";
import * as files from "./files.js";
import * as history from "./history.js";
import * as input from "./input.js";
import * as network from "./network.js";
import * as pads from "./pads.js";
import * as screen from "./screen.js";
import * as storage from "./storage.js";
import * as textField from "./text-field.js";
import * as workers from "./workers.js";

/** @type {import("./bridge.js").Calls} */
const calls = {
  ...audio.calls, ...clipboard.calls, ...files.calls, ...history.calls, ...input.calls, ...network.calls, ...pads.calls,
  ...screen.calls, ...storage.calls, ...textField.calls,
  link: () => location.href,
  date: () => Date.now(),
  random: () => crypto.getRandomValues(new Uint32Array(1))[0],
  log: (/** @type {string} */ line) => console[/^(WARN|ERROR)/.test(line) ? "warn" : "log"](line),
};

/** @type {import("./bridge.js").Sources} */
const sources = {
  ...input.sources, ...network.sources, ...workers.sources,
  sleep(/** @type {number} */ millis) {
    const timer = setTimeout(() => this.send(null), millis);
    this.signal.onabort = () => clearTimeout(timer);
  },
};

/** Some hosts give the wrong type, which `compileStreaming` refuses. */
async function compile() {
  const reply = await fetch("pulsegrid.wasm");
  if (!reply.ok) throw new Error(`pulsegrid.wasm cannot be fetched: status ${reply.status}`);
  return WebAssembly.compileStreaming(new Response(reply.body, { headers: { "Content-Type": "application/wasm" } }));
}

try {
  const compiling = compile();
  workers.start(compiling, screen.runHiddenFrame);
  const [module] = await Promise.all([compiling, files.load()]);
  screen.run(await instantiate(module, screen.windowImports(module), calls, sources));
  // Only https and loopback have service workers. Elsewhere the page lasts for as long as it is open.
  navigator.serviceWorker?.register("offline.js").catch((error) => console.warn(error));
} catch (error) {
  screen.fail(describe(error));
}
