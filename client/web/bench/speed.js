// The bundle's size, its start, its frame rate, its longest stall and its charting. It fails if one misses its target.

import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BUNDLE, DESK, native, PHONE, Rig } from "../tests/rig.js";

/** @typedef {import("../tests/rig.js").Player} Player */

const STARTS = 5;
const PLAY_SECONDS = 10;
const LOW_EFFECTS = "[display]\nlow_effects = true";

function report(/** @type {string} */ what, /** @type {number} */ value, /** @type {string} */ unit, /** @type {boolean} */ isMet) {
  console.log(`${what}: ${value.toFixed(unit === "MiB" ? 2 : 0)} ${unit}${isMet ? "" : ", which misses its target"}`);
  if (!isMet) process.exitCode = 1;
}

async function inNewBrowser(/** @type {(rig: Rig, url: string) => Promise<void>} */ work) {
  const rig = new Rig();
  await rig.startServer().then(({ url }) => work(rig, `${url}/play/`)).finally(() => rig.close());
}

/** @returns {Promise<() => Promise<number[]>>} Gives the milliseconds between the frames since. */
async function watchFrames(/** @type {Player} */ { page }) {
  const times = await page.evaluateHandle(() => {
    /** @type {number[]} */
    const times = [];
    const note = () => (times.push(performance.now()), requestAnimationFrame(note));
    note();
    return times;
  });
  return () => times.evaluate((times) => times.slice(1).map((time, index) => time - (times[index] ?? 0)));
}

const compressed = readdirSync(BUNDLE).filter((name) => name.endsWith(".gz"));
const size = compressed.reduce((sum, name) => sum + statSync(join(BUNDLE, name)).size, 0) / 2 ** 20;
report("The bundle, with gzip", size, "MiB", size < 4);

/** @type {number[]} */
const starts = [];
while (starts.length < STARTS) {
  await inNewBrowser(async (rig, url) => {
    const { page } = await rig.open(url, DESK, "[display]");
    starts.push(await page.evaluate(() => performance.getEntriesByName("first frame")[0]?.startTime ?? Infinity));
  });
}
report(`The menu, in the slowest of ${STARTS} new browsers`, Math.max(...starts), "ms", Math.max(...starts) < 2000);

for (const mode of ["Rhythm", "Puzzle"]) {
  await inNewBrowser(async (rig, url) => {
    const player = await rig.open(url, PHONE, LOW_EFFECTS);
    await player.log.any(/signed in/);
    await player.keys(mode === "Rhythm" ? "Enter" : "ArrowDown Enter");
    await player.frames(30);
    await player.keys("Enter");
    if (mode === "Rhythm") await player.log.next(/charted/).then(() => player.keys("ArrowDown ArrowDown ArrowDown Enter"));
    await sleep((await player.startOfRun()) - Date.now());
    await player.tap({ x: 195, y: 700 });
    const gaps = await watchFrames(player);
    await sleep(PLAY_SECONDS * 1000);
    const rate = (await gaps()).length / PLAY_SECONDS;
    await player.photograph(`speed-${mode}`);
    report(`${mode} at phone size, with low effects`, rate, "frames a second", rate >= 30);
  });
}

await inNewBrowser(async (rig, url) => {
  const [wav, mp3] = [join(rig.folder, "song.wav"), join(rig.folder, "song.mp3")];
  native("compose", "--song-seed", "3", "--seconds", "240", "--out", wav);
  execFileSync("ffmpeg", ["-loglevel", "error", "-i", wav, mp3]);
  const player = await rig.open(url, PHONE, LOW_EFFECTS);
  await player.keys("Enter");
  const gaps = await watchFrames(player);
  await player.openDropped(mp3, "ArrowRight Enter");
  const longest = Math.max(...(await gaps()));
  report("The longest frame while a 4-minute MP3 is analysed and decoded", longest, "ms", longest < 250);
});

await inNewBrowser(async (rig, url) => {
  const [wav, ogg] = [join(rig.folder, "song.wav"), join(rig.folder, "song.ogg")];
  native("compose", "--song-seed", "3", "--seconds", "240", "--out", wav);
  execFileSync("ffmpeg", ["-loglevel", "error", "-i", wav, "-q:a", "5", ogg]);
  const player = await rig.open(url, PHONE, LOW_EFFECTS);
  await player.keys("Enter");
  const took = await player.openDropped(ogg, "ArrowRight Enter");
  report("A 4-minute Ogg is heard and charted in", took, "ms", took < 3000);
});
