// The player's own songs, in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { api, assertNoErrorsButUnknownSongs, assertPlayed, BUNDLE, byKeys, DESK, LOW_EFFECTS, native, perform, rigFor } from "./rig.js";

/** @typedef {import("./rig.js").Rig} Rig */
/** @typedef {import("./rig.js").Player} Player */

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** A host of plain files, which knows nothing of the game or of WebAssembly. @returns {Promise<string>} */
async function startFileHost(/** @type {Rig} */ rig) {
  const host = createServer(async ({ url = "" }, reply) => {
    const name = url.includes(".") ? basename(url) : "index.html";
    const bytes = await readFile(join(BUNDLE, name)).catch(() => null);
    reply.writeHead(bytes ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(bytes);
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  rig.cleanUps.push(() => host.close());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (host.address()).port}/games/grid/`;
}

/** @returns {string} */
function writeMp3(/** @type {Rig} */ { folder }) {
  const [wav, mp3] = [join(folder, "song.wav"), join(folder, "曲 böse ’x’ 🎵.MP3")];
  native("compose", "--song-seed", "3", "--seconds", "10", "--out", wav);
  execFileSync("ffmpeg", ["-loglevel", "error", "-i", wav, "-map_metadata", "-1", mp3]);
  return mp3;
}

async function pick(/** @type {Player} */ player, /** @type {string} */ file) {
  const picker = player.page.waitForEvent("filechooser");
  await player.keys("Enter Tab ArrowRight ArrowRight ArrowRight ArrowRight ArrowRight Enter");
  await (await picker).setFiles(file);
  await player.log.next(/1 songs joined the library/);
  await player.frames(30);
}

test("an MP3 from the picker plays on a plain file host, and it and its replay are still there later", async (t) => {
  const rig = await rigFor(t);
  const [url, mp3] = [await startFileHost(rig), writeMp3(rig)];
  const chart = native("chart", mp3, "--difficulty", "1");
  const player = await rig.open(url, DESK, LOW_EFFECTS);
  await pick(player, mp3);
  await player.photograph("songs");
  await player.keys("Enter");
  await player.log.next(/charted 曲 böse ’x’ 🎵/);
  await player.keys("Enter");
  const zero = await player.startOfRun();
  await Promise.all([perform(chart, zero, byKeys(player)), sleep(zero + 5000 - Date.now()).then(() => player.photograph("mp3"))]);
  // The browser has made the same chart of the file as the native game.
  await player.page.waitForFunction((id) => localStorage.getItem("pulsegrid/journal/000000.jsonl")?.includes(id), chart.course_id);
  assertPlayed(player, chart);
  await player.frames(30);

  await player.visit(url);
  await player.keys("ArrowUp Enter Tab Tab Enter Enter");
  await player.log.next(/watching 曲 böse/);
  assert.ok(!player.log.lines.some(({ text }) => text.includes("no music")));
  assert.deepEqual(player.errors, []);
});

test("a dropped MP3 is sent with consent and ranked", async (t) => {
  const rig = await rigFor(t);
  const [{ url }, mp3] = [await rig.startServer(), writeMp3(rig)];
  const chart = native("chart", mp3, "--difficulty", "1");
  const player = await rig.open(`${url}/play/`, DESK, LOW_EFFECTS);
  await player.log.any(/signed in to/);
  await player.openDropped(mp3, "Enter");
  await player.keys("Enter");
  await perform(chart, await player.startOfRun(), byKeys(player));
  const { found: [score] } = await player.log.next(/scored (\d+): Verified/);
  assert.equal((await api(url, `/leaderboards/${chart.course_id}`)).entries[0].score, Number(score));
  assertNoErrorsButUnknownSongs(player);
});
