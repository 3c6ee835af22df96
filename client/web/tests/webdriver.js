// Firefox and WebKit, each on a screen and a sound server of its own, driven by WebDriver.
// `geckodriver` and `WebKitWebDriver` must be on the PATH, and find their browsers by themselves.

import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, cpSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BUNDLE } from "./rig.js";

/** @typedef {import("./rig.js").Rig} Rig */

const PATIENCE_MS = 60_000;
/** WebDriver's names for keys that type nothing. */
export const [ENTER, LEFT, RIGHT, CONTROL] = ["\uE006", "\uE012", "\uE014", "\uE009"];

/** One browser window. */
export class Session {
  /** @param {string} url Where its driver takes commands. */
  constructor(url) {
    this.url = url;
  }

  /** @returns {Promise<any>} */
  async send(/** @type {string} */ method, /** @type {string} */ path, /** @type {object | undefined} */ body = undefined) {
    const headers = { "Content-Type": "application/json" };
    const request = { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE_MS) };
    const reply = await fetch(this.url + path, request).catch((error) => assert.fail(`${method} ${path} ${request.body}: ${error}`));
    const { value } = await reply.json();
    assert.ok(reply.ok, `${method} ${path}: ${value?.error}: ${value?.message}`);
    return value;
  }

  async visit(/** @type {string} */ url) {
    await this.send("POST", "/url", { url });
  }

  /** Calls a function in the page. @returns {Promise<any>} */
  evaluate(/** @type {(...args: any[]) => unknown} */ call, /** @type {unknown[]} */ ...args) {
    return this.send("POST", "/execute/sync", { script: `return (${call})(...arguments)`, args });
  }

  /** What the page has logged, if it came from `startServer`. @returns {Promise<{ text: string, at: number }[]>} */
  lines() {
    return this.evaluate(() => Reflect.get(window, "recorded") ?? []);
  }

  /**
   * Waits for the page to have logged a line.
   * @returns {Promise<{ found: string[], at: number }>} What the pattern's groups matched, and when.
   */
  async line(/** @type {RegExp} */ pattern) {
    for (const start = Date.now(); ; await sleep(200)) {
      const lines = await this.lines();
      const line = lines.find(({ text }) => pattern.test(text));
      if (line) return { found: pattern.exec(line.text)?.slice(1) ?? [], at: line.at };
      assert.ok(Date.now() < start + PATIENCE_MS, `no line said ${pattern}:\n${lines.map(({ text }) => text).join("\n")}`);
    }
  }

  async click(/** @type {string} */ selector) {
    const [element] = Object.values(await this.send("POST", "/element", { using: "css selector", value: selector }));
    await this.send("POST", `/element/${element}/click`, {});
  }

  async setKey(/** @type {string} */ value, /** @type {boolean} */ down) {
    await this.send("POST", "/actions", { actions: [{ type: "key", id: "keys", actions: [{ type: down ? "keyDown" : "keyUp", value }] }] });
  }

  /** Holds these keys together, and lets them go. */
  async press(/** @type {string[]} */ ...keys) {
    for (const down of [true, false]) for (const key of keys) await this.setKey(key, down);
  }

  /** Pictures are left in target/tmp. */
  async photograph(/** @type {string} */ name) {
    const folder = join(BUNDLE, "../tmp");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `browser-${name}.png`), await this.send("GET", "/screenshot"), "base64");
  }
}

/** Runs in the page before the game, since WebDriver cannot read a console. */
function record() {
  /** @type {{ text: string, at: number }[]} */
  const recorded = [];
  const add = (/** @type {string} */ text) => recorded.push({ text, at: Date.now() });
  Object.assign(window, { recorded });
  Object.assign(console, { log: add, warn: add, error: (/** @type {unknown} */ error) => add(`ERROR ${error}`) });
  addEventListener("error", ({ message }) => console.error(message));
  addEventListener("unhandledrejection", ({ reason }) => console.error(reason));
}

/** Starts a server whose copy of the bundle records what the game logs. @returns {Promise<string>} */
export async function startServer(/** @type {Rig} */ rig) {
  const bundle = join(rig.folder, "web");
  cpSync(BUNDLE, bundle, { recursive: true, filter: (file) => !file.endsWith(".gz") });
  appendFileSync(join(bundle, "gl.js"), `\n;(${record})();`);
  const { log } = rig.start("pulsegrid-server", ["--listen", "127.0.0.1:0", "--data-dir", rig.folder, "--web-dir", bundle]);
  const [url = ""] = await log.any(/listening on (http:[/\w.:]+)/);
  return url;
}

/** @returns {Promise<{ port: number, close: () => Promise<unknown> }>} A listener on loopback that hangs up on everybody. */
async function listen() {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { port: /** @type {import("node:net").AddressInfo} */ (server.address()).port, close: () => once(server.close(), "close") };
}

/** @returns {Promise<NodeJS.ProcessEnv>} The environment that leads to a new screen, sound server and home. */
async function startDesktop(/** @type {Rig} */ rig) {
  const socket = join(rig.folder, "sound");
  const env = { PATH: process.env.PATH, HOME: rig.folder, XDG_RUNTIME_DIR: rig.folder, PULSE_SERVER: `unix:${socket}` };
  const screen = rig.start("Xvfb", ["-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp"], env);
  const sound = rig.start("pulseaudio", [
    "-n", "--daemonize=no", "--exit-idle-time=-1", "--log-level=info",
    "-L", `module-native-protocol-unix socket=${socket} auth-anonymous=1`, "-L", "module-null-sink norewinds=1",
  ], env);
  const [[display]] = await Promise.all([screen.log.any(/^(\d+)$/), sound.log.any(/Daemon startup complete/)]);
  // Without an address, a browser would start a message bus that outlives it.
  return { ...env, DISPLAY: `:${display}`, DBUS_SESSION_BUS_ADDRESS: "disabled:" };
}

/** @returns {Promise<Session>} */
async function open(/** @type {Rig} */ rig, /** @type {string} */ program, /** @type {object} */ capabilities) {
  const [env, { port, close }] = [await startDesktop(rig), await listen()];
  await close();
  rig.start(program, [`--port=${port}`], env);
  const driver = new Session(`http://127.0.0.1:${port}`);
  // WebKit's driver prints nothing when it is ready.
  for (const start = Date.now(); !(await driver.send("GET", "/status").catch(() => null)); await sleep(50)) {
    assert.ok(Date.now() < start + PATIENCE_MS, `${program} did not start`);
  }
  const { sessionId } = await driver.send("POST", "/session", { capabilities: { alwaysMatch: capabilities } });
  const session = new Session(`${driver.url}/session/${sessionId}`);
  rig.cleanUps.push(() => session.send("DELETE", "").catch((error) => console.warn(error)));
  return session;
}

/** @returns {Promise<Session>} */
export async function openFirefox(/** @type {Rig} */ rig) {
  // Firefox calls its maker's services by itself. So it looks up no name, and sends all but loopback to a dead end.
  const deadEnd = await listen();
  rig.cleanUps.push(deadEnd.close);
  const proxy = { proxyType: "manual", httpProxy: `127.0.0.1:${deadEnd.port}`, sslProxy: `127.0.0.1:${deadEnd.port}` };
  const prefs = {
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    // Otherwise it may refuse to draw WebGL in software.
    "webgl.force-enabled": true,
  };
  return open(rig, "geckodriver", { proxy, "moz:firefoxOptions": { prefs } });
}

/** @returns {Promise<Session>} */
export function openWebKit(/** @type {Rig} */ rig) {
  // As in Safari, a page may copy only in answer to a key or a click.
  const args = ["--automation", "--javascript-can-access-clipboard=false"];
  return open(rig, "WebKitWebDriver", { "webkitgtk:browserOptions": { args } });
}
