// The game in Chromium, on the real server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { api, assertNoErrorsButUnknownSongs, assertPlayed, botsRoom, byKeys, DESK, LOW_EFFECTS, native, perform, rigFor } from "./rig.js";

const SONG = ["--song-seed", "7", "--seconds", "12", "--difficulty", "1"];

test("a room link leads to a race against a native bot, and to a verified score on the leaderboard", async (t) => {
  const rig = await rigFor(t);
  const { url } = await rig.startServer();
  const chart = native("chart", ...SONG);

  const player = await rig.open(await botsRoom(rig, url, SONG), DESK, LOW_EFFECTS);
  await player.log.any(/in room/);
  const [name] = await player.log.any(/signed in to \S+ as (.*)/);
  await player.frames(20);
  await player.photograph("lobby");
  await player.keys("Enter");
  const zero = await player.startOfRun();
  await Promise.all([perform(chart, zero, byKeys(player)), sleep(zero + 6000 - Date.now()).then(() => player.photograph("race"))]);

  const [score] = await player.log.any(/scored (\d+): Verified/);
  await player.log.any(/the race is over: place \d of 2/);
  await sleep(2000);
  await player.photograph("race-results");
  const [person, machine] = await Promise.all(["", "?league=bots"].map((league) => api(url, `/leaderboards/${chart.course_id}${league}`)));
  assert.deepEqual(person.entries.map((/** @type {any} */ entry) => [entry.name, entry.score]), [[name, Number(score)]]);
  assert.equal(machine.entries.length, 1);
  assert.ok(Number(score) > 0);
  assertPlayed(player, chart);
  await player.log.any(/sound is on/);

  await player.visit(`${url}/play/?replay=${person.entries[0].run_id}`);
  await player.log.next(/watching/);
  await player.frames(10);
  await player.page.reload();
  await player.log.next(/watching/);
  // Once the player has left it, a reload opens the menu.
  await player.keys("Escape");
  await player.page.waitForURL(`${url}/play/?verbose`);
  assert.deepEqual(player.errors, []);
});

test("hiding the tab pauses a solo run", async (t) => {
  const rig = await rigFor(t);
  const player = await rig.open(`${(await rig.startServer()).url}/play/`, DESK, LOW_EFFECTS);
  await player.log.any(/signed in to/);
  await player.keys("Enter");
  await player.log.next(/listing/);
  await player.keys("Enter");
  await player.log.next(/charted/);
  await player.keys("Enter");
  await sleep((await player.startOfRun()) + 500 - Date.now());
  await player.hide();
  await player.log.next(/paused at/);
  assertNoErrorsButUnknownSongs(player);
});

test("a ladder run that is cut short by reloading the page still ranks", async (t) => {
  const rig = await rigFor(t);
  const { url } = await rig.startServer();
  const player = await rig.open(`${url}/play/`, DESK, LOW_EFFECTS);
  await player.log.any(/signed in to/);
  const reply = player.page.waitForResponse(/\/tickets/).then((reply) => reply.json());
  await player.keys("ArrowDown Enter Enter");
  const ticket = await reply;
  const [{ nodes, edges }] = ticket.course.content.puzzle.boards;
  await sleep((await player.startOfRun()) + 700 - Date.now());
  const { mouse } = player.page;
  const point = (/** @type {number} */ node) => mouse.move(0.75 * (304 + 0.672 * nodes[node].x), 0.75 * (28 + 0.672 * nodes[node].y));
  for (const [from, to] of edges) {
    await point(from).then(() => mouse.down());
    // Faster than this, the server would not take it for a hand's work.
    await sleep(150);
    await point(to).then(() => mouse.up());
  }
  await player.log.next(/level 2 is up/);

  const asked = player.page.waitForEvent("dialog").then((dialog) => dialog.accept());
  await Promise.all([player.page.reload(), asked]);
  await player.log.next(/a waiting run was sent/);
  assert.ok((await api(url, `/leaderboards/${ticket.summary.leaderboard_id}`)).entries[0].score > 0);
  assert.deepEqual(player.errors, []);
});

test("a reloaded page is still in its room, and its race goes on in a hidden tab", async (t) => {
  const rig = await rigFor(t);
  const player = await rig.open(await botsRoom(rig, (await rig.startServer()).url, SONG), DESK, LOW_EFFECTS);
  await player.log.next(/in room/);
  await player.frames(3);
  await player.page.reload();
  await player.log.next(/in room/);
  await player.keys("Enter");
  await player.hide();
  await player.log.any(/the race is over: place 2 of 2/);
  assert.ok(!player.log.lines.some(({ text }) => /paused|WARN/.test(text)));
  assert.deepEqual(player.errors, []);
});

test("reloading the page in a quick match says that it was forfeited", async (t) => {
  const rig = await rigFor(t);
  const { url } = await rig.startServer();
  const small = { viewport: { width: 640, height: 360 } };
  const [player, rival] = [await rig.open(`${url}/play/`, small, LOW_EFFECTS), await rig.open(`${url}/play/`, small, LOW_EFFECTS)];
  for (const each of [player, rival]) {
    await each.log.any(/signed in to/);
    await each.keys("ArrowDown ArrowRight Enter Enter Enter");
  }
  await sleep((await player.startOfRun()) + 1000 - Date.now());
  const asked = player.page.waitForEvent("dialog").then((dialog) => dialog.accept());
  await Promise.all([player.page.reload(), asked]);
  await player.log.next(/unread: Leaving or reloading the page forfeited your quick match/);
  await player.frames(30);
  await player.photograph("forfeited");
});

test("with its server gone the page opens again, and has a local daily", async (t) => {
  const rig = await rigFor(t);
  const server = await rig.startServer();
  const player = await rig.open(`${server.url}/play/`, DESK, LOW_EFFECTS);
  await player.log.any(/signed in to/);
  await player.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  await server.stop();

  await player.visit(`${server.url}/play/`);
  await player.log.next(/playing unranked/);
  await player.keys("ArrowDown ArrowDown Enter");
  await player.log.next(/Local daily/);
  await player.frames(15);
  await player.photograph("local-daily");
  await player.keys("Enter");
  await player.log.next(/charted/);
  await player.keys("Enter");
  await player.startOfRun();
  // The browser itself reports each request that finds nobody there.
  assert.deepEqual(player.errors.filter((error) => !error.includes("ERR_CONNECTION_REFUSED")), []);
});
