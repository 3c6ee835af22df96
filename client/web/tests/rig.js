// What the browser's tests and its benchmark share: the real server, native bots, and Chromium.
// PULSEGRID_BIN names the folder of the two programs. CHROMIUM names the browser if it is not on the PATH.

import assert from "node:assert/strict";
import { execFileSync, execSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const TARGET = fileURLToPath(new URL("../../../target/", import.meta.url));
export const BUNDLE = join(TARGET, "web");
const PROGRAMS = process.env.PULSEGRID_BIN ?? join(TARGET, "debug");
/** Generous, since a slow machine is no failure. */
const PATIENCE_MS = 60_000;

const CHROMIUM = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
export const FLAGS = [
  "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run", "--disable-sync",
  "--disable-background-networking", "--disable-component-update",
];

export const DESK = { viewport: { width: 960, height: 540 } };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };

/** Lines that a program or a page has printed. */
export class Log extends EventEmitter {
  /** @type {{ text: string, at: number }[]} */
  lines = [];
  #read = 0;

  add(/** @type {string} */ text, at = Date.now()) {
    this.lines.push({ text, at });
    this.emit("line");
  }

  /**
   * Waits for a line after the one that was last waited for.
   * @returns {Promise<{ found: string[], at: number }>} What the pattern's groups matched, and when.
   */
  async next(/** @type {RegExp} */ pattern) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const line = this.lines[this.#read];
      if (!line) {
        await once(this, "line", { signal }).catch(() => assert.fail(`no line said ${pattern}:\n${this.lines.map(({ text }) => text).join("\n")}`));
        continue;
      }
      this.#read++;
      const match = pattern.exec(line.text);
      if (match) return { found: match.slice(1), at: line.at };
    }
  }

  /** The same, for any line, old or new. @returns {Promise<string[]>} */
  async any(/** @type {RegExp} */ pattern) {
    const match = this.lines.map(({ text }) => pattern.exec(text)).findLast(Boolean);
    return match ? match.slice(1) : (await this.next(pattern)).found;
  }
}

/** Everything that one test starts. */
export class Rig {
  folder = mkdtempSync(join(tmpdir(), "pulsegrid-"));
  /** @type {import("playwright-core").LaunchOptions} */
  launch = {};
  /** @type {(() => unknown)[]} */
  cleanUps = [() => rmSync(this.folder, { recursive: true, maxRetries: 5 })];

  /** @returns {{ log: Log, stop: () => Promise<unknown> }} */
  start(/** @type {string} */ program, /** @type {string[]} */ args, env = this.launch.env) {
    const [child, log] = [spawn(program.startsWith("pulsegrid") ? join(PROGRAMS, program) : program, args, { env }), new Log()];
    for (const input of [child.stdout, child.stderr]) createInterface({ input }).on("line", (line) => log.add(line));
    const ended = once(child, "exit");
    const stop = () => (child.kill("SIGKILL"), ended);
    this.cleanUps.push(stop);
    return { log, stop };
  }

  /** @returns {Promise<{ url: string, stop: () => Promise<unknown> }>} */
  async startServer() {
    const { log, stop } = this.start("pulsegrid-server", ["--listen", "127.0.0.1:0", "--data-dir", this.folder, "--web-dir", BUNDLE]);
    const [url = ""] = await log.any(/listening on (http:[/\w.:]+)/);
    return { url, stop };
  }

  /** Opens `url` for a player who has these settings, or with none for a new one. @returns {Promise<Player>} */
  async open(/** @type {string} */ url, /** @type {import("playwright-core").BrowserContextOptions} */ device, settings = "") {
    return Player.open(await this.newContext(url, device, settings), url);
  }

  /** A new browser with no page yet. @returns {Promise<import("playwright-core").BrowserContext>} */
  async newContext(/** @type {string} */ url, /** @type {import("playwright-core").BrowserContextOptions} */ device, settings = "") {
    const browser = await chromium.launch({ executablePath: CHROMIUM, args: FLAGS, ...this.launch });
    this.cleanUps.push(() => browser.close());
    const localStorage = settings ? [{ name: "pulsegrid/settings.toml", value: settings }] : [];
    const storageState = { cookies: [], origins: [{ origin: new URL(url).origin, localStorage }] };
    return browser.newContext({ ...device, storageState });
  }

  async close() {
    for (const cleanUp of this.cleanUps.reverse()) await cleanUp();
  }
}

export class Player {
  log = new Log();
  /** @type {string[]} */
  errors = [];

  constructor(/** @type {import("playwright-core").Page} */ page, /** @type {import("playwright-core").CDPSession} */ devtools) {
    this.page = page;
    this.devtools = devtools;
    page.on("console", (message) => {
      this.log.add(message.text(), message.timestamp());
      if (message.type() === "error") this.errors.push(`${message.text()} ${message.location().url}`);
    });
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  /** @returns {Promise<Player>} */
  static async open(/** @type {import("playwright-core").BrowserContext} */ context, /** @type {string} */ url) {
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const player = new Player(page, await context.newCDPSession(page));
    await player.visit(url);
    return player;
  }

  async visit(/** @type {string} */ url) {
    await this.page.goto(`${url}${url.includes("?") ? "&" : "?"}verbose`);
    await this.page.locator("#cover").waitFor({ state: "hidden" });
  }

  /** Taps keys, named by their codes. */
  async keys(/** @type {string} */ codes) {
    for (const code of codes.split(" ")) {
      await this.page.keyboard.press(code);
      await this.frames(3);
    }
  }

  async frames(/** @type {number} */ count) {
    await this.page.evaluate(async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    }, count);
  }

  /** Puts down, moves or lifts these fingers, in CSS pixels. */
  async touch(/** @type {"touchStart" | "touchMove" | "touchEnd"} */ type, /** @type {{ x: number, y: number, id?: number }[]} */ touchPoints, at = Date.now()) {
    await this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: at / 1000 });
  }

  async tap(/** @type {{ x: number, y: number }} */ { x, y }) {
    await this.page.touchscreen.tap(x, y);
    await this.frames(3);
  }

  async drop(/** @type {string[]} */ files) {
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      await this.devtools.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data: { items: [], files, dragOperationsMask: 1 } });
    }
  }

  /** Drops a song and opens it. `answer` is the keys that say whether to send it to the server. */
  async openDropped(/** @type {string} */ file, /** @type {string} */ answer) {
    await this.drop([file]);
    await this.log.next(/1 songs joined the library/);
    await this.frames(30);
    await this.keys("Enter");
    await this.log.next(/Send this file/);
    const answered = Date.now();
    await this.keys(answer);
    return (await this.log.next(/charted/)).at - answered;
  }

  /** Minimises the window. Playwright pretends that a page is in view, and only its own session can stop that. */
  async hide() {
    const inside = /** @type {any} */ (this.page)._connection.toImpl(this.page);
    await inside.delegate._mainFrameSession._client.send("Emulation.setFocusEmulationEnabled", { enabled: false });
    const { windowId } = await this.devtools.send("Browser.getWindowForTarget");
    await this.devtools.send("Browser.setWindowBounds", { windowId, bounds: { windowState: "minimized" } });
    await this.page.waitForFunction(() => document.hidden, null, { polling: 100 });
  }

  /** Waits for a run to begin. @returns {Promise<number>} When its time is zero. */
  async startOfRun() {
    const { found, at } = await this.log.next(/starts in (-?\d+) ms/);
    return at + Number(found[0]);
  }

  /** Pictures are left in target/tmp. */
  async photograph(/** @type {string} */ name) {
    mkdirSync(join(TARGET, "tmp"), { recursive: true });
    await this.page.screenshot({ path: join(TARGET, "tmp", `browser-${name}.png`) });
  }
}

/** @returns {Promise<Rig>} One that is closed when the test ends. */
export async function rigFor(/** @type {import("node:test").TestContext} */ test) {
  const rig = new Rig();
  test.after(() => rig.close());
  return rig;
}

/** What the native game prints for a command. @returns {any} */
export function native(/** @type {string[]} */ ...args) {
  return JSON.parse(execFileSync(join(PROGRAMS, "pulsegrid"), [...args, "--json"], { stdio: "pipe" }).toString());
}

/** A bot opens a room for this song. @returns {Promise<string>} The room's link. */
export async function botsRoom(/** @type {Rig} */ rig, /** @type {string} */ server, /** @type {string[]} */ song) {
  const bot = rig.start("pulsegrid", ["bot", "--server", server, "--open-room", "--skill", "0.1", ...song]);
  const [code] = await bot.log.any(/\b([A-Z0-9]{5})\b/);
  return `${server}/play/?room=${code}`;
}

/** @returns {Promise<any>} */
export async function api(/** @type {string} */ server, /** @type {string} */ path, /** @type {RequestInit} */ request = {}) {
  const reply = await fetch(`${server}/api/v1${path}`, request);
  assert.ok(reply.ok, `${path}: ${reply.status}`);
  return reply.json();
}

/**
 * Calls `change` for each press and release of a chart, on time.
 * @param {{ notes: { time_ms: number, lane: number, hold_ms: number }[] }} chart
 * @param {number} zero
 * @param {(lane: number, down: boolean, at: number) => Promise<unknown>} change
 */
export async function perform({ notes }, zero, change) {
  const changes = notes.flatMap(({ time_ms, lane, hold_ms }) => [
    { time: time_ms, lane, down: true },
    { time: time_ms + Math.max(hold_ms, 50), lane, down: false },
  ]);
  const sent = [];
  for (const { time, lane, down } of changes.sort((a, b) => a.time - b.time)) {
    await sleep(Math.max(0, zero + time - Date.now()));
    sent.push(change(lane, down, zero + time));
  }
  await Promise.all(sent);
}

/** The game got the chart's presses, in order. On a slow machine the last few come after its end. */
export function assertPlayed(/** @type {Player} */ { log }, /** @type {{ notes: { lane: number }[] }} */ { notes }) {
  const pressed = log.lines.flatMap(({ text }) => /press of lane (\d)/.exec(text)?.slice(1).map(Number) ?? []);
  assert.deepEqual(pressed, notes.slice(0, Math.max(pressed.length, notes.length - 4)).map(({ lane }) => lane));
}

/** The browser itself reports the server's answer that it has not seen a song or a chart yet. */
export function assertNoErrorsButUnknownSongs(/** @type {Player} */ { errors }) {
  assert.deepEqual(errors.filter((error) => !/404.*\/(songs|leaderboards)\//.test(error)), []);
}

const LANE_KEYS = ["KeyA", "KeyS", "KeyW", "KeyD", "ArrowLeft", "ArrowDown", "ArrowUp", "ArrowRight"];
export const FOUR_KEYS = ["KeyD", "KeyF", "KeyJ", "KeyK"];

/**
 * Each event has the stamp of when it was due, as a keyboard's has however late the page hears of it.
 * @returns {(lane: number, down: boolean, at: number) => Promise<unknown>}
 */
export function byKeys(/** @type {Player} */ { devtools }, keys = LANE_KEYS) {
  return (lane, down, at) =>
    devtools.send("Input.dispatchKeyEvent", { type: down ? "rawKeyDown" : "keyUp", code: keys[lane], timestamp: at / 1000 });
}

/** The settings of a player who has been welcomed, and whose graphics are in software. */
export const LOW_EFFECTS = "[display]\nlow_effects = true\nframe_cap = 30";
