// Plays the bundle in target/web, and writes what it stored as a fixture: node client/web/tests/record.js FOLDER
// It ends with an account, a song, a run with its replay, that run unsent, and an unanswered request for a ticket.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { byKeys, DESK, native, perform, Rig } from "./rig.js";
import { readBrowser, writeFolder } from "./stored.js";

const folder = process.argv[2];
assert.ok(folder, "name the folder to write");
const rig = new Rig();
try {
  const [wav, mp3] = [join(rig.folder, "song.wav"), join(rig.folder, "Night drive.mp3")];
  native("compose", "--song-seed", "3", "--seconds", "10", "--out", wav);
  execFileSync("ffmpeg", ["-loglevel", "error", "-i", wav, "-map_metadata", "-1", "-ac", "1", "-b:a", "32k", mp3]);
  const chart = native("chart", mp3, "--difficulty", "1");
  const url = `${(await rig.startServer()).url}/play/`;
  // With no settings the game writes its own, and opens with a welcome.
  const player = await rig.open(url, { ...DESK, viewport: { width: 480, height: 270 } });
  const isStored = (/** @type {string} */ name) =>
    player.page.waitForFunction((name) => Object.keys(localStorage).some((key) => key.startsWith(`pulsegrid/${name}`)), name);
  await Promise.all([player.log.any(/signed in to/), isStored("settings.toml")]);
  await player.keys("Enter");
  await player.page.waitForFunction(() => localStorage.getItem("pulsegrid/profile.json")?.match(/"awaits_welcome": ?false/));
  await player.page.route(/\/api\/v1\/(runs|tickets\?key)/, (request) => request.abort());

  await player.visit(url);
  await player.log.next(/signed in to/);
  await player.keys("ArrowDown Enter ArrowDown Enter Enter");
  await isStored("tickets/");

  await player.visit(url);
  await player.log.next(/signed in to/);
  await player.page.setViewportSize(DESK.viewport);
  await player.openDropped(mp3, "Enter");
  await player.page.setViewportSize({ width: 480, height: 270 });
  await player.keys("Enter");
  await perform(chart, await player.startOfRun(), byKeys(player));
  await Promise.all([player.log.next(/will be sent later/), isStored("journal/")]);
  await isStored("library/index.json");
  writeFolder(folder, await readBrowser(player.page));
} finally {
  await rig.close();
}
