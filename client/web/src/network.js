// Requests and sockets.

import { find } from "./files.js";

const CONNECT_LIMIT_MS = 5000;

/** @type {Map<number, (text: string) => void>} */
const senders = new Map();

/** @type {import("./bridge.js").Sources} */
export const sources = {
  /**
   * @param {string} method
   * @param {string} url
   * @param {string | null} token
   * @param {number} patience
   * @param {string | null} file
   */
  async fetch(method, url, token, patience, file, isJson) {
    if (new URL(url).origin !== location.origin) throw new Error("a page can reach only the server that it came from");
    const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
    if (isJson) headers.set("Content-Type", "application/json");
    const body = file ? new Blob([await find(file)]) : this.given.length ? this.given : null;
    const timer = setTimeout(() => this.send("TimedOut"), patience);
    try {
      // A token must not follow a redirect.
      const reply = await fetch(url, { method, headers, body, signal: this.signal, redirect: "error", cache: "no-store" });
      this.send({ Head: { status: reply.status, length: Number(reply.headers.get("Content-Length")) } });
      const reader = reply.body?.getReader();
      for (let chunk; (chunk = (await reader?.read())?.value); ) this.send("Chunk", chunk);
      this.send("End");
    } catch {
      // Browsers do not say why.
      throw new Error(navigator.onLine ? "the connection failed" : "this device is offline");
    } finally {
      clearTimeout(timer);
    }
  },

  async socket(/** @type {string} */ url) {
    const socket = new WebSocket(url);
    /** @type {string[]} */
    const early = [];
    const timer = setTimeout(() => socket.close(), CONNECT_LIMIT_MS);
    const closeIfUnwanted = () => this.signal.aborted && socket.readyState === WebSocket.OPEN && socket.close();
    senders.set(this.id, (text) => {
      if (socket.readyState === WebSocket.CONNECTING) early.push(text);
      if (socket.readyState === WebSocket.OPEN) socket.send(text);
    });
    socket.onopen = () => {
      clearTimeout(timer);
      early.forEach((text) => socket.send(text));
      closeIfUnwanted();
    };
    socket.onmessage = ({ data, timeStamp }) => typeof data === "string" && this.send([data, timeStamp]);
    this.signal.onabort = closeIfUnwanted;
    await new Promise((resolve) => (socket.onclose = resolve));
    senders.delete(this.id);
    throw new Error("the connection was closed");
  },
};

/** @type {import("./bridge.js").Calls} */
export const calls = {
  send: (/** @type {number} */ socket, /** @type {string} */ text) => senders.get(socket)?.(text),
};
