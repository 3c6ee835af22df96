// The canvas and the frame loop. miniquad's gl.js gives WebGL; its own input and loop are not used.

import { stopSound } from "./audio.js";
import { describe } from "./bridge.js";
import { emit } from "./events.js";
import { setRoom } from "./history.js";

/** The most pixels drawn for each CSS pixel, and with low effects. A phone's third shows no more. */
const DENSITY = { usual: 2, low: 1.5 };

export const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("glcanvas"));
const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
/** What gl.js declares. */
const miniquad = /** @type {Window & { importObject?: { env: WebAssembly.ModuleImports }, init_webgl?: (version: number) => void }} */ (window);

/** @type {import("./bridge.js").Exports | null} */
let game = null;
let density = DENSITY.usual;
let nextFrameAt = 0;
let wantsFullScreen = false;
let isPlaying = false;
let hasFailed = false;

/** @returns {boolean} Whether the canvas changed size. */
function fit() {
  const scale = Math.min(devicePixelRatio, density);
  const [width = 1, height = 1] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(1, Math.round(side * scale)));
  if (canvas.width === width && canvas.height === height) return false;
  Object.assign(canvas, { width, height });
  return true;
}

/** gl.js stops the page with an alert if there are no depth textures, as in WebKit on Linux. The game uses none. */
function startWebGl(/** @type {number} */ version) {
  const { alert } = window;
  window.alert = (text) => void (text.includes("WEBGL_depth_texture") || alert(text));
  miniquad.init_webgl?.(version);
  window.alert = alert;
}

/** @returns {WebAssembly.ModuleImports} */
export function windowImports(/** @type {WebAssembly.Module} */ module) {
  // With no alpha, depth or smoothing, the browser has much less to copy. gl.js gets this same context.
  if (!canvas.getContext("webgl", { alpha: false, antialias: false, depth: false })) {
    throw new Error("this browser has no WebGL, or it is turned off");
  }
  return {
    ...missingImports(module),
    ...miniquad.importObject?.env,
    init_webgl: startWebGl,
    dpi_scale: () => 1,
    setup_canvas_size: fit,
    run_animation_loop: () => requestAnimationFrame(animate),
  };
}

/**
 * Stands in for each of miniquad's imports, with a function that says that it is missing.
 * @returns {WebAssembly.ModuleImports}
 */
function missingImports(/** @type {WebAssembly.Module} */ module) {
  return Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, () => fail(`gl.js has no ${name}`)]));
}

export function run(/** @type {import("./bridge.js").Exports} */ exports) {
  Object.assign(window, { wasm_exports: exports, wasm_memory: exports.memory });
  game = exports;
  exports.main?.();
}

function frame() {
  try {
    if (fit()) game?.resize?.(canvas.width, canvas.height);
    game?.frame?.();
    game?.pulsegrid_run_tasks?.();
  } catch (error) {
    fail(describe(error));
  }
}

function animate() {
  // The display's frames do not fall exactly when the game's are due.
  if (performance.now() > nextFrameAt - 4) frame();
  if (!game) return;
  if (!cover.hidden) {
    cover.hidden = true;
    performance.mark("first frame");
  }
  requestAnimationFrame(animate);
}

/** A hidden tab gets no animation frames, but a player who is off sending the invite keeps their room. */
export function runHiddenFrame() {
  if (document.hidden && cover.hidden) frame();
}

/** Safari allows the file picker, the clipboard, the keyboard and full screen only while it handles a gesture. */
export function answerGesture() {
  if (!isPlaying) queueMicrotask(frame);
}

/** Lets the game end a run as closing its window would, and store it for the next visit to send. */
async function close() {
  emit("closing");
  await Promise.resolve();
  frame();
  frame();
  game = null;
}

/** What follows from a failure is not shown. */
export function fail(/** @type {string} */ cause) {
  if (hasFailed) return;
  [game, hasFailed] = [null, true];
  stopSound();
  console.error(cause);
  cover.hidden = false;
  message.textContent = `The game has stopped: ${cause}. Reload the page to go on.`;
}

function leftFullScreen() {
  if (wantsFullScreen) emit("leftFullScreen");
  wantsFullScreen = false;
}

document.addEventListener("fullscreenchange", () => document.fullscreenElement ?? leftFullScreen());
addEventListener("beforeunload", (event) => {
  if (isPlaying && game) event.preventDefault();
});
// Outside a run the game says no goodbye, so that a player who reloads keeps their room.
addEventListener("pagehide", () => (isPlaying ? close() : frame()));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
// A phone takes the graphics from a page that is out of view. A player who was not in a run keeps their seat.
canvas.addEventListener("webglcontextlost", async () => {
  if (isPlaying) await close();
  if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  game = null;
  location.reload();
});

const GLYPH = { em: 64, height: 80, widest: 1024 };

/** @type {import("./bridge.js").Calls} */
export const calls = {
  fail,
  setActivity(/** @type {boolean} */ playing, /** @type {string | null} */ room) {
    isPlaying = playing;
    setRoom(room);
  },
  restUntil: (/** @type {number} */ time) => void (nextFrameAt = time),
  setLowResolution: (/** @type {boolean} */ low) => void (density = low ? DENSITY.low : DENSITY.usual),
  setFullScreen(/** @type {boolean} */ full) {
    wantsFullScreen = full;
    if (!full && document.fullscreenElement) void document.exitFullscreen();
    if (!full) return;
    if (!document.fullscreenEnabled) emit({ trouble: "this browser has no full screen for pages" });
    if (!document.fullscreenEnabled || navigator.userActivation?.isActive === false) leftFullScreen();
    else document.documentElement.requestFullscreen({ navigationUI: "hide" }).catch(leftFullScreen);
  },
  glyph(/** @type {string} */ text) {
    const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    if (!pen) return 0;
    pen.canvas.width = GLYPH.widest;
    Object.assign(pen, { font: `${GLYPH.em}px sans-serif`, fillStyle: "white" });
    const width = Math.min(Math.ceil(pen.measureText(text).width), pen.canvas.width);
    if (!width) return 0;
    pen.fillText(text, 0, GLYPH.em);
    const { data } = pen.getImageData(0, 0, width, GLYPH.height);
    // A colour emoji becomes shades of one ink.
    this.bytes = Uint8Array.from({ length: data.length / 4 }, (_, pixel) => {
      const [red = 0, green = 0, blue = 0, alpha = 0] = data.subarray(4 * pixel, 4 * pixel + 4);
      return (alpha * (255 + Math.max(red, green, blue))) / 510;
    });
    return width;
  },
};
