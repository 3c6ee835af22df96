// The game in the two engines other than Chromium's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { api, botsRoom, LOW_EFFECTS, native, perform, rigFor } from "./rig.js";
import { CONTROL, ENTER, LEFT, openFirefox, openWebKit, RIGHT, startServer } from "./webdriver.js";

const SONG = ["--song-seed", "7", "--seconds", "8", "--difficulty", "1", "--lanes", "4"];
const LANE_KEYS = "dfjk";

for (const [engine, open] of Object.entries({ Firefox: openFirefox, WebKit: openWebKit })) {
  test(`in ${engine}, an invite leads to a room, is copied there, and its race gives a verified score`, async (t) => {
    const rig = await rigFor(t);
    const url = await startServer(rig);
    const chart = native("chart", ...SONG);
    const invite = (await botsRoom(rig, url, SONG)).replace("/play/?room=", "/join/");
    const browser = await open(rig);

    await browser.visit(invite);
    await browser.evaluate((settings) => {
      localStorage.setItem("pulsegrid/settings.toml", settings);
      // The game logs its steps only if its link asks.
      /** @type {HTMLAnchorElement} */ (document.querySelector("a.button.play")).search += "&verbose";
    }, LOW_EFFECTS);
    await browser.click("a.button.play");
    await browser.line(/in room/);
    const [name] = (await browser.line(/signed in to \S+ as (.*)/)).found;

    // Asking Firefox for either can freeze it, but only about once in thirty times.
    if (engine === "Firefox") await browser.evaluate(() => {
      for (const name of ["outputLatency", "getOutputTimestamp"]) Object.defineProperty(AudioContext.prototype, name, { get: () => console.error(`${name} was read`) });
    });
    await browser.evaluate(() => addEventListener("paste", ({ clipboardData }) => console.log(`pasted ${clipboardData?.getData("text")}`)));
    for (const key of [RIGHT, ENTER]) await browser.press(key);
    await browser.line(/copied http/);
    await browser.press(CONTROL, "v");
    assert.deepEqual((await browser.line(/pasted (.*)/)).found, [invite]);

    for (const key of [LEFT, ENTER]) await browser.press(key);
    const { found, at } = await browser.line(/starts in (-?\d+) ms/);
    let last = Promise.resolve();
    await perform(chart, at + Number(found[0]), (lane, down) => (last = last.then(() => browser.setKey(LANE_KEYS.charAt(lane), down))));
    const score = Number((await browser.line(/scored (\d+): Verified/)).found[0]);
    await browser.line(/the race is over: place \d of 2/);
    await browser.line(/sound is on/);
    await browser.photograph(`${engine.toLowerCase()}-race`);

    assert.ok(score > 0);
    const { entries } = await api(url, `/leaderboards/${chart.course_id}`);
    assert.deepEqual(entries.map((/** @type {any} */ entry) => [entry.name, entry.score]), [[name, score]]);
    assert.deepEqual((await browser.lines()).filter(({ text }) => /^(WARN|ERROR)|did not let/.test(text)), []);
  });
}
