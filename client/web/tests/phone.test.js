// A phone's own keyboard and its Back gesture, in Chromium.

import assert from "node:assert/strict";
import { test } from "node:test";
import { api, LOW_EFFECTS, PHONE, rigFor } from "./rig.js";

/** @typedef {import("./rig.js").Player} Player */

const DEVICE = { ...PHONE, deviceScaleFactor: 1 };

/** Goes back as the browser does, and lets the game answer. */
async function back(/** @type {Player} */ player) {
  await player.page.evaluate(() => history.back());
  await player.frames(20);
}

test("a name is entered with the system's keyboard, composed text included", async (t) => {
  const rig = await rigFor(t);
  const { url } = await rig.startServer();
  const player = await rig.open(`${url}/play/`, DEVICE);
  await player.log.any(/signed in to/);
  await player.log.any(/asking for a name and a layout/);
  await player.frames(20);
  await player.tap({ x: 195, y: 300 });
  await player.page.locator("#entry input:focus").waitFor();

  await player.page.keyboard.type("Zoë w");
  await player.page.keyboard.press("Backspace");
  await player.devtools.send("Input.imeSetComposition", { text: "きょく", selectionStart: 3, selectionEnd: 3 });
  await player.devtools.send("Input.insertText", { text: "曲" });
  await player.frames(10);
  await player.photograph("phone-keyboard");
  await player.page.keyboard.press("Enter");
  await player.log.next(/your name is changed/);
  await player.page.locator("#entry").waitFor({ state: "hidden" });

  const accounts = await player.page.evaluate(() => Object.values(localStorage).join());
  const [, token] = /"token":"(\w+)"/.exec(accounts) ?? [];
  assert.equal((await api(url, "/accounts/me", { headers: { Authorization: `Bearer ${token}` } })).name, "Zoë 曲");
  assert.deepEqual(player.errors, []);
});

test("Back pauses a run, goes back a screen at a time, and leaves only from the menu", async (t) => {
  const rig = await rigFor(t);
  const { url } = await rig.startServer();
  const player = await rig.open(`${url}/play/`, DEVICE, LOW_EFFECTS);
  await player.log.any(/signed in to/);
  await player.keys("Enter");
  await player.log.next(/listing/);
  await player.keys("Enter");
  await player.log.next(/charted/);
  const entry = () => player.page.evaluate(() => history.state);
  await back(player);
  assert.equal(await entry(), "pulsegrid screen");
  await back(player);
  assert.equal(await entry(), "pulsegrid menu");

  await player.keys("Enter");
  await player.log.next(/listing/);
  await player.keys("Enter");
  await player.log.next(/charted/);
  await player.keys("Enter");
  await player.page.waitForTimeout((await player.startOfRun()) + 500 - Date.now());
  await back(player);
  await player.log.next(/paused at/);
  await player.keys("ArrowUp Enter");
  await player.frames(20);
  for (let screens = 0; (await entry()) !== "pulsegrid menu"; screens++) {
    assert.ok(screens < 3, "Back never reaches the menu");
    await back(player);
  }
  await player.page.goBack();
  assert.equal(player.page.url(), "about:blank");
});
