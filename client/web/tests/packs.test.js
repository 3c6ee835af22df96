// People's charts, in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { api, assertNoErrorsButUnknownSongs, assertPlayed, byKeys, DESK, FOUR_KEYS, LOW_EFFECTS, native, perform, rigFor } from "./rig.js";

const SMALL = { viewport: { width: 640, height: 360 } };

/** Writes a chart of a composed song, 25 ms early, beside its audio and picture. @returns {string[]} The three files. */
function writeSong(/** @type {string} */ folder) {
  const [chart, audio, picture] = [join(folder, "easy.osu"), join(folder, "audio.wav"), join(folder, "bg.jpg")];
  native("compose", "--song-seed", "3", "--seconds", "10", "--out", audio);
  execFileSync("ffmpeg", ["-loglevel", "error", "-f", "lavfi", "-i", "testsrc=size=640x360", "-frames:v", "1", picture]);
  /** @type {{ time_ms: number }[]} */
  const notes = native("chart", audio, "--difficulty", "1").notes;
  const times = [...new Set(notes.map(({ time_ms }) => time_ms - 25))];
  const lines = [
    "osu file format v14", "[General]", "AudioFilename: audio.wav", "Mode: 3", "[Metadata]", "Title:Night Bus", "Creator:Ann",
    "Version:Easy", "[Difficulty]", "CircleSize:4", "[Events]", '0,0,"bg.jpg"', "[HitObjects]",
    ...times.map((time, index) => `${64 + 128 * (index % 4)},192,${time},1,0`),
  ];
  writeFileSync(chart, lines.join("\n"));
  return [chart, audio, picture];
}

test("a new guest who lacks a dropped .osz races it from an invite", async (t) => {
  const rig = await rigFor(t);
  const [{ url }, pack] = [await rig.startServer(), join(rig.folder, "bus.osz")];
  execFileSync("python3", ["-m", "zipfile", "-c", pack, ...writeSong(rig.folder)]);
  const [chart] = native("import", "--dry-run", pack).charts;

  const host = await rig.open(`${url}/play/`, SMALL, LOW_EFFECTS);
  await host.log.any(/signed in to/);
  await host.keys("ArrowDown ArrowRight Enter ArrowDown Enter");
  await host.openDropped(pack, "Enter");
  await host.photograph("imported");
  await host.keys("Enter");
  const [code] = await host.log.any(/in room (\w+)/);

  const guest = await rig.open(`${url}/play/?room=${code}`, { viewport: { width: 480, height: 270 } });
  await guest.log.any(/asking for a name and a layout/);
  await guest.keys("Enter");
  await guest.log.any(/in room/);
  for (const each of [guest, host]) await each.frames(20).then(() => each.keys("Enter"));
  await perform(chart, (await guest.startOfRun()) + chart.offset_ms, byKeys(guest, FOUR_KEYS));

  const [score] = await guest.log.any(/scored ([1-9]\d*): Verified/);
  await guest.log.any(/the race is over: place 1 of 2/);
  // The browser has made the same course of the pack as the native game.
  assert.equal((await api(url, `/leaderboards/${chart.course_id}`)).entries[0].score, Number(score));
  assertPlayed(guest, chart);
  [host, guest].forEach(assertNoErrorsButUnknownSongs);
});

test("a chart file that is dropped with its audio is one song, and is still there later", async (t) => {
  const rig = await rigFor(t);
  const url = `${(await rig.startServer()).url}/play/`;
  const player = await rig.open(url, DESK, LOW_EFFECTS);
  await player.log.next(/signed in to/);
  await player.drop(writeSong(rig.folder));
  await player.log.next(/showing Night Bus/);
  await player.frames(30);

  await player.visit(url);
  await player.log.next(/signed in to/);
  await player.keys("Enter");
  await player.log.next(/listing/);
  await player.page.keyboard.type("night bus");
  await player.frames(90);
  await player.photograph("imported-songs");
  await player.keys("Enter");
  await player.log.next(/Send this file/);
  await player.keys("Enter");
  await player.log.next(/charted Night Bus/);
  assertNoErrorsButUnknownSongs(player);
});
