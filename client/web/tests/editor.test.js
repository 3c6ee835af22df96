// The chart editor in a browser.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { assertNoErrorsButUnknownSongs, DESK, LOW_EFFECTS, native, rigFor } from "./rig.js";

const SONG = ["--song-seed", "7", "--seconds", "8", "--difficulty", "1", "--lanes", "4"];
/** The share code of that chart. */
const CODE = "140G-E200-0026-805B-60";

test("a chart is edited with keys, outlasts a reload, and is exported", async (t) => {
  const rig = await rigFor(t);
  const { url } = await rig.startServer();
  const count = native("chart", ...SONG).notes.length;
  const player = await rig.open(`${url}/play/?code=${CODE}`, DESK, LOW_EFFECTS);
  const { log, page } = player;
  const openEditor = async (/** @type {string} */ choice) => {
    await log.next(/charted/);
    await player.frames(10);
    await player.keys("KeyE");
    await player.frames(10);
    await player.keys(choice);
    await log.next(/editing Normal edit/);
  };

  await openEditor("Enter");
  await player.keys("ArrowUp Digit4");
  await log.next(new RegExp(`the draft has ${count + 1} notes`));
  await player.keys("Control+KeyA Delete");
  await log.next(/the draft has 0 notes/);
  await player.keys("Control+KeyZ Control+KeyZ Control+Shift+KeyZ Space");
  for (const left of [count + 1, count, count + 1]) await log.next(new RegExp(`the draft has ${left} notes`));
  await player.frames(20);
  await player.keys("Space");
  await player.photograph("editor");
  await log.next(/saved charts\//);
  await player.keys("Control+KeyS");
  await log.next(/saved charts\//);

  await page.reload();
  await openEditor("ArrowUp Enter");
  await player.keys("Tab ArrowDown ArrowDown Enter");
  await log.next(/Export:/);
  const [download] = await Promise.all([page.waitForEvent("download"), player.keys("Enter")]);
  const file = join(rig.folder, download.suggestedFilename());
  await download.saveAs(file);
  const [chart] = native("import", "--dry-run", file).charts;
  assert.deepEqual([chart.name, chart.notes.length, typeof chart.audio], ["Normal edit", count + 1, "string"]);
  assertNoErrorsButUnknownSongs(player);
});
