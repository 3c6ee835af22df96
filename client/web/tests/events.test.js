// Events in Chromium, on the real server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { api, assertPlayed, byKeys, FOUR_KEYS, perform, Player, rigFor } from "./rig.js";

/** The first composer's song of seed 7, 12 seconds long. */
const SONG = "000100000007000c";
const SMALL = { viewport: { width: 640, height: 400 } };

test("a newcomer follows an event's link, plays, and is in its standings", async (t) => {
  const rig = await rigFor(t);
  const { url } = await rig.startServer();
  const post = (/** @type {string} */ path, /** @type {unknown} */ body, token = "") =>
    api(url, path, {
      method: "POST",
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify(body),
    });
  const { token } = await post("/accounts", { name: "Host" });
  await rig.start("pulsegrid-server", ["allow-events", "Host", "--data-dir", rig.folder]).log.any(/may make events/);
  const pick = { kind: "song", song: SONG, difficulty: 1 };
  const courses = [{ kind: "picked", pick, any_difficulty: true, any_lanes: true }];
  const event = await post("/events", { name: "Friday cup", ends_at: Date.now() + 3_600_000, attempts: 3, is_private: true, courses }, token);
  const link = `${url}/events/${event.id}`;

  const page = await (await rig.newContext(url, SMALL)).newPage();
  await page.goto(link);
  const game = await page.getByRole("link", { name: "Play the event" }).evaluate((anchor) => /** @type {HTMLAnchorElement} */ (anchor).href);
  const player = await Player.open(page.context(), game);
  await player.log.any(/asking for a name and a layout/);
  await player.keys("Enter");
  await player.log.any(/showing the event Friday cup/);
  const [name] = await player.log.any(/signed in to \S+ as (.*)/);
  await player.frames(10);
  await player.photograph("event");
  const ticket = player.page.waitForResponse(/\/tickets/).then((reply) => reply.json());
  await player.keys("Enter Enter");
  const chart = (await ticket).course.content.rhythm;
  await perform(chart, await player.startOfRun(), byKeys(player, FOUR_KEYS));
  const [score] = await player.log.any(/scored ([1-9]\d*): Verified/);
  assertPlayed(player, chart);

  const { entries } = await api(url, `/events/${event.id}/standings`);
  const points = Math.floor((Number(score) * (6 + (await ticket).summary.difficulty)) / 10);
  assert.deepEqual(entries.map((/** @type {any} */ entry) => [entry.rank, entry.name, entry.points]), [[1, name, points]]);
  await page.reload();
  await page.getByRole("listitem").filter({ hasText: name }).getByText(points.toLocaleString("en")).waitFor();
  assert.deepEqual(player.errors, []);
});
