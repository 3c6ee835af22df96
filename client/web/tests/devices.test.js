// Fingers and pads, in Chromium.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { api, assertPlayed, botsRoom, DESK, LOW_EFFECTS, native, perform, PHONE, rigFor } from "./rig.js";

/** Where a point of the game's tall page, 720 by 1280, is on the phone. @returns {{ x: number, y: number }} */
function onPhone(/** @type {number} */ x, /** @type {number} */ y) {
  const { width, height } = PHONE.viewport;
  return { x: (x * width) / 720, y: height / 2 + ((y - 640) * width) / 720 };
}

/** Another player's ticket shows today's boards. @returns {Promise<any>} */
async function scoutDailyPuzzle(/** @type {string} */ server) {
  const post = (/** @type {string} */ path, /** @type {object} */ body, headers = {}) =>
    api(server, path, { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json", ...headers } });
  const { token } = await post("/accounts", { name: "Scout" });
  return post("/tickets", { kind: "daily_puzzle" }, { Authorization: `Bearer ${token}` });
}

test("a new player follows a link to the daily and solves its puzzle by touch, without scrolling the page", async (t) => {
  const rig = await rigFor(t);
  const { url } = await rig.startServer();
  const ticket = await scoutDailyPuzzle(url);
  const player = await rig.open(`${url}/play/?daily`, { ...PHONE, deviceScaleFactor: 1 });
  await player.log.any(/signed in to/);
  await player.log.any(/asking for a name and a layout/);
  await player.frames(20);
  await player.photograph("phone-welcome");
  await player.tap({ x: 195, y: 450 });
  while (!player.log.lines.some(({ text }) => text.includes("Ready?"))) {
    await player.photograph("phone-daily");
    await player.tap({ x: 195, y: 345 });
  }
  await player.frames(10);
  await player.tap({ x: 110, y: 490 });
  await sleep((await player.startOfRun()) - Date.now());

  for (const [index, { level, nodes, edges }] of ticket.course.content.puzzle.boards.entries()) {
    if (index > 0) await player.log.any(new RegExp(`level ${level} is up`));
    await sleep(700);
    const place = (/** @type {number} */ node) => [onPhone(10 + 0.7 * nodes[node].x, 270 + 0.7 * nodes[node].y)];
    for (const [count, [from, to]] of edges.entries()) {
      await player.touch("touchStart", place(from));
      await player.touch("touchMove", place(to));
      if (index === 1 && count === 4) await player.photograph("phone-puzzle");
      await player.touch("touchEnd", []);
    }
    await player.log.any(new RegExp(`level ${level} is complete`));
  }
  const [score] = await player.log.any(/scored (\d+): Verified/);
  const { entries } = await api(url, `/leaderboards/${ticket.summary.leaderboard_id}`);
  assert.equal(entries[0].score, Number(score));
  await sleep(3000);
  await player.photograph("phone-results");
  assert.deepEqual(await player.page.evaluate(() => [scrollX, scrollY, visualViewport?.pageTop, visualViewport?.scale]), [0, 0, 0, 1]);
  assert.deepEqual(player.errors, []);
});

test("several fingers play a chart's chords and holds", async (t) => {
  const rig = await rigFor(t);
  const song = ["--song-seed", "7", "--seconds", "12", "--difficulty", "3"];
  const chart = native("chart", ...song);
  assert.ok(new Set(chart.notes.map((/** @type {any} */ note) => note.time_ms)).size < chart.notes.length, "it has a chord");
  const player = await rig.open(await botsRoom(rig, (await rig.startServer()).url, song), PHONE, LOW_EFFECTS);
  await player.log.any(/in room/);
  await player.keys("Enter");
  const zero = await player.startOfRun();
  await Promise.all([
    perform(chart, zero, (lane, down, at) => player.touch(down ? "touchStart" : "touchEnd", [{ id: lane, ...onPhone(360 + (lane - 3.5) * 89, 1200) }], at)),
    sleep(zero + 6000 - Date.now()).then(() => player.photograph("phone-rhythm")),
  ]);
  await player.log.any(/scored [1-9]\d*: Verified/);
  assertPlayed(player, chart);
  assert.deepEqual(player.errors, []);
});

// Chromium has no way to be given a pad, so this one stands in at the Gamepad API.
test("a pad alone joins a race and plays it", async (t) => {
  const rig = await rigFor(t);
  const song = ["--song-seed", "7", "--seconds", "8", "--difficulty", "0"];
  const chart = native("chart", ...song);
  const player = await rig.open(await botsRoom(rig, (await rig.startServer()).url, song), DESK, LOW_EFFECTS);
  await player.log.any(/in room/);
  const pad = await player.page.evaluateHandle(() => {
    const pad = { index: 0, id: "Vendor: 054c", timestamp: 0, axes: [0.05, 0, 0, 0], buttons: Array.from({ length: 17 }, () => ({ value: 0 })) };
    Object.assign(navigator, { getGamepads: () => [pad, null] });
    dispatchEvent(new Event("gamepadconnected"));
    return pad;
  });
  /** Holds each state until the page has had the time to read it. */
  const set = (/** @type {number | undefined} */ button, /** @type {boolean} */ down) =>
    pad.evaluate(async (pad, { button = 0, down }) => {
      Object.assign(pad, { timestamp: performance.now() }).buttons[button] = { value: Number(down) };
      await new Promise((resolve) => setTimeout(resolve, 20));
    }, { button, down });
  await set(0, true);
  await set(0, false);
  let last = Promise.resolve();
  const LANE_BUTTONS = [14, 13, 12, 15, 2, 0, 3, 1];
  await perform(chart, await player.startOfRun(), (lane, down) => (last = last.then(() => set(LANE_BUTTONS[lane], down))));
  await player.log.any(/the race is over/);
  assertPlayed(player, chart);
  assert.deepEqual(player.errors, []);
});
