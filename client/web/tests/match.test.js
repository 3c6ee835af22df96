// A match night in Chromium: three players, and the pages that follow their room.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { api, byKeys, FOUR_KEYS, LOW_EFFECTS, native, perform, Player, rigFor } from "./rig.js";

const SONG = ["--song-seed", "7", "--seconds", "10"];
const SMALL = { viewport: { width: 854, height: 480 } };
const SIX_KEYS = ["KeyS", "KeyD", "KeyF", "KeyJ", "KeyK", "KeyL"];
/** Results take no presses until they have been revealed. */
const REVEAL_MS = 2500;

/** Opens the game, and gives its player with the header that signs them in. */
async function signUp(/** @type {import("./rig.js").Rig} */ rig, /** @type {string} */ url) {
  const player = await rig.open(`${url}/play/`, SMALL, LOW_EFFECTS);
  const [name = ""] = await player.log.any(/signed in to \S+ as (.*)/);
  const request = player.page.waitForRequest((request) => "authorization" in request.headers());
  await player.page.reload();
  return { player, name, authorization: (await request).headers().authorization ?? "" };
}

async function openRoom(/** @type {string} */ url, /** @type {string} */ authorization, /** @type {string} */ song) {
  const body = JSON.stringify({ kind: "song", song, difficulty: 3 });
  const headers = { authorization, "content-type": "application/json" };
  return (await api(url, "/rooms?listed=true", { method: "POST", headers, body })).code;
}

async function enter(/** @type {Player} */ player, /** @type {string} */ url, /** @type {string} */ code) {
  await player.visit(`${url}/play/?room=${code}`);
  await player.log.next(/in room/);
  await player.frames(20);
}

/**
 * What a player hits in a race: every note, or a third. Each race has its own small errors, or the
 * server would take a run for a copy of the last.
 * @param {Parameters<typeof perform>[0]} chart
 */
function notesOf({ notes }, race = 0, isWinner = false) {
  const played = notes.filter((_, index) => isWinner || index % 3 === race);
  return played.map((note, index) => ({ ...note, time_ms: note.time_ms + Math.round(22 * Math.sin((index + 1) ** 2 * (race + 1))) }));
}

/** One of the server's pages, which is given the game's way of being photographed. */
async function watcher(/** @type {import("playwright-core").BrowserContext} */ context, /** @type {string} */ url, width = 0, height = 0) {
  const page = await context.newPage();
  const watcher = new Player(page, await context.newCDPSession(page));
  await page.setViewportSize({ width, height });
  await page.goto(url);
  return watcher;
}

test("three players of different difficulties and lanes finish a first to two", async (t) => {
  const rig = await rigFor(t);
  const { url } = await rig.startServer();
  const racer = async (/** @type {string} */ label, /** @type {string} */ difficulty, /** @type {string} */ lanes, /** @type {string[]=} */ keys) => {
    const chart = native("chart", ...SONG, "--difficulty", difficulty, "--lanes", lanes);
    return { ...(await signUp(rig, url)), label, chart, keys, best: 0 };
  };
  const expert = await racer("Expert · 8 lanes", "3", "8", undefined);
  const beginner = await racer("Easy · 4 lanes", "0", "4", FOUR_KEYS);
  const regular = await racer("Normal · 6 lanes", "1", "6", SIX_KEYS);
  const racers = [expert, beginner, regular];
  const code = await openRoom(url, expert.authorization, expert.chart.song_id);
  for (const each of racers) await enter(each.player, url, code);

  const pages = await rig.newContext(url, {});
  const live = await watcher(pages, `${url}/live/${code}`, 1100, 900);
  const overlay = await watcher(pages, `${url}/live/${code}?overlay`, 480, 400);
  const photograph = async (/** @type {string} */ name) => {
    await Promise.all([live.photograph(`live-${name}`), beginner.player.photograph(`match-${name}`)]);
    await overlay.photograph(`overlay-${name}`);
  };

  // Each opens a form, sets it, and goes back up to "I am ready".
  await expert.player.keys("ArrowDown ArrowDown Enter ArrowRight ArrowDown ArrowDown ArrowDown Enter ArrowUp ArrowUp");
  await beginner.player.keys("ArrowDown Enter ArrowLeft ArrowLeft ArrowLeft Enter ArrowDown Enter Escape ArrowUp");
  await regular.player.keys("ArrowDown Enter ArrowLeft ArrowLeft Enter ArrowDown ArrowRight Enter Escape ArrowUp");
  for (const { label, name } of racers) {
    await live.page.locator("#members li", { hasText: name }).getByText(label).waitFor();
  }
  await live.page.getByText("First to 2").waitFor();
  await photograph("lobby");

  for (const [race, winner] of [beginner, expert, beginner].entries()) {
    for (const { player } of racers) await player.keys(race === 0 ? "Enter" : "ArrowRight Enter");
    const playing = racers.map(async (each) => {
      const notes = notesOf(each.chart, race, each === winner);
      const zero = await each.player.startOfRun();
      const picture = race === 1 && each === winner && sleep(zero + 6000 - Date.now()).then(() => photograph("race"));
      await Promise.all([perform({ notes }, zero, byKeys(each.player, each.keys)), picture]);
    });
    await Promise.all(playing);
    for (const each of racers) {
      const said = (/** @type {RegExp} */ pattern) => each.player.log.lines.flatMap(({ text }) => pattern.exec(text)?.slice(1) ?? []);
      while (said(/scored (\d+): Verified/).length <= race || said(/place (\d) of 3/).length <= race) {
        await each.player.log.next(/Verified|place \d of 3/);
      }
      each.best = Math.max(...said(/scored (\d+): Verified/).map(Number));
      assert.equal(said(/place (\d) of 3/)[race] === "1", each === winner, `${each.label} in race ${race + 1}`);
    }
    await sleep(REVEAL_MS);
    assert.equal(await live.page.locator("#winner").isVisible(), race === 2);
  }

  for (const { player } of racers) assert.deepEqual(await player.log.any(/^(?:INFO )?(.*) wins the match/), [beginner.name]);
  for (const { page } of [live, overlay]) {
    assert.equal(await page.locator("#winner bdi").textContent(), beginner.name);
    for (const [wins, { name, label }] of [regular, expert, beginner].entries()) {
      const row = page.locator("#racers li", { hasText: name });
      assert.deepEqual([await row.locator(".badge").textContent(), await row.locator(".won").count()], [label, wins]);
    }
  }
  await photograph("won");
  await live.page.setViewportSize({ width: 390, height: 1000 });
  await live.photograph("live-won-phone");
  for (const { chart, name, best } of racers) {
    const { entries } = await api(url, `/leaderboards/${chart.course_id}`);
    assert.deepEqual(entries.map((/** @type {any} */ entry) => [entry.name, entry.score]), [[name, best]]);
  }
  await live.page.getByText("See the result").click();
  await live.page.getByText("Standings").waitFor();
  assert.equal(await live.page.locator(".racers li .badge").first().textContent(), beginner.label);
  await live.photograph("match-page");
  assert.deepEqual([...racers.map(({ player }) => player), live, overlay].flatMap(({ errors }) => errors), []);
});

test("a bot is still in the room after its host reloads the page, and races them", async (t) => {
  const rig = await rigFor(t);
  const { url } = await rig.startServer();
  const host = await signUp(rig, url);
  await enter(host.player, url, await openRoom(url, host.authorization, native("chart", ...SONG).song_id));
  await host.player.keys("ArrowDown ArrowDown ArrowRight Enter Enter");
  while ((await api(url, "/rooms"))[0].players.length < 2) await host.player.frames(3);
  await host.player.page.reload();
  await host.player.log.next(/in room/);
  await host.player.frames(20);
  await host.player.keys("Enter");
  await host.player.log.next(/the race is over: place 2 of 2/);
  assert.deepEqual(host.player.errors, []);
});
