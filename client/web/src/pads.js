// Gamepads. A browser has no events for them, so they are read far more often than frames are drawn.

import { wakeSound } from "./audio.js";
import { emit } from "./events.js";

const READ_EVERY_MS = 4;
/** Browsers differ on what a pad's stamp means. An older one is not believed. */
const OLDEST_STAMP_MS = 50;
const DEAD_ZONE = 0.1;
/** In the order of the standard mapping. */
const BUTTONS = [
  "south", "east", "west", "north", "left_bumper", "right_bumper", "left_trigger", "right_trigger",
  "select", "start", "left_stick_press", "right_stick_press", "dpad_up", "dpad_down", "dpad_left", "dpad_right",
];
/** The two ends of each axis. */
const AXES = ["left", "right"].flatMap((stick) =>
  [["left", "right"], ["up", "down"]].map((ends) => ends.map((end) => `${stick}_stick_${end}`)));

/** @type {Map<number, Map<string, number>>} */
const known = new Map();
/** @type {Gamepad | undefined} */
let inHand;
/** @type {ReturnType<typeof setInterval> | undefined} */
let timer;

/** @returns {string} */
function maker(/** @type {Gamepad} */ { id }) {
  if (/054c|dualshock|dualsense/i.test(id)) return "PlayStation";
  return /057e|joy-con|pro controller/i.test(id) ? "Nintendo" : "Xbox";
}

/** @returns {Gamepad[]} */
function connected() {
  return (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
}

function read(/** @type {Gamepad} */ pad) {
  const now = performance.now();
  const time = pad.timestamp <= now && pad.timestamp > now - OLDEST_STAMP_MS ? pad.timestamp : now;
  const before = known.get(pad.index) ?? new Map();
  known.set(pad.index, before);
  const set = (/** @type {string | undefined} */ button, /** @type {number} */ value) => {
    if ((before.get(button) ?? 0) === value) return;
    before.set(button, value);
    emit({ pad: { index: pad.index, maker: maker(pad), button, value, time } });
    if (value !== 1) return;
    inHand = pad;
    wakeSound();
  };
  BUTTONS.forEach((button, index) => set(button, pad.buttons[index]?.value ?? 0));
  AXES.forEach(([low, high], index) => {
    const tilt = pad.axes[index] ?? 0;
    // The end that is left comes first, so that both are never down at once.
    set(tilt < 0 ? high : low, 0);
    set(tilt < 0 ? low : high, Math.abs(tilt) < DEAD_ZONE ? 0 : Math.abs(tilt));
  });
}

function count() {
  const pads = connected().length;
  emit({ pads });
  clearInterval(timer);
  if (pads) timer = setInterval(() => connected().forEach(read), READ_EVERY_MS);
}

export function watchPads() {
  addEventListener("gamepadconnected", count);
  addEventListener("gamepaddisconnected", ({ gamepad }) => {
    known.delete(gamepad.index);
    emit({ padGone: { index: gamepad.index, maker: maker(gamepad) } });
    count();
  });
  count();
}

/** @type {import("./bridge.js").Calls} */
export const calls = {
  rumble: () => void inHand?.vibrationActuator?.playEffect("dual-rumble", { duration: 150, strongMagnitude: 0.6 }).catch(() => {}),
};
