// What the game keeps in a browser, in Chromium.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { api, DESK, LOW_EFFECTS, native, Player, rigFor } from "./rig.js";
import { readBrowser, readFolder, writeBrowser } from "./stored.js";

const FIXTURES = fileURLToPath(new URL("../../../fixtures/", import.meta.url));

test("every release's storage opens whole: its song is charted, and its replay plays with it", async (t) => {
  const folders = readdirSync(FIXTURES).map((release) => join(FIXTURES, release, "browser")).filter((folder) => existsSync(folder));
  assert.ok(folders.length);
  const rig = await rigFor(t);
  for (const stored of folders.map(readFolder)) {
    const { url } = await rig.startServer();
    const page = await (await rig.newContext(url, DESK)).newPage();
    await page.goto(`${url}/api/v1/server`);
    await writeBrowser(page, stored);

    const player = await Player.open(page.context(), `${url}/play/`);
    const { name } = JSON.parse(stored.local["pulsegrid/profile.json"] ?? "");
    await player.log.any(new RegExp(`signed in to \\S+ as ${name}`));
    await player.keys("ArrowUp Enter Tab Tab Enter Enter");
    await player.log.next(/watching Night drive/);
    assert.deepEqual(player.log.lines.filter(({ text }) => /no music|damaged|cannot|WARN/.test(text)), []);

    const now = await readBrowser(player.page);
    assert.deepEqual(now.database.files, stored.database.files);
    // This server is another, so it joins their list, and the unsent run still waits for its own.
    // The library's index is made afresh by a newer analyser.
    for (const [key, value] of Object.entries(stored.local)) {
      if (!/(servers|index|profile)\.json$/.test(key)) assert.ok(now.local[key]?.startsWith(value), key);
    }
    // The profile gains the fields that are new.
    const [before, after] = [stored, now].map(({ local }) => JSON.parse(local["pulsegrid/profile.json"] ?? ""));
    assert.deepEqual(after, { ...after, ...before });
    assert.match(now.local["pulsegrid/library/index.json"] ?? "", /Night drive\.mp3/);
  }
});

test("a second song with the same name and size is kept beside the first, and the same song is kept once", async (t) => {
  const rig = await rigFor(t);
  const [first = "", second = ""] = ["first", "second"].map((album) => {
    mkdirSync(join(rig.folder, album));
    return join(rig.folder, album, "Track 1.wav");
  });
  native("compose", "--song-seed", "3", "--seconds", "8", "--out", first);
  const bytes = readFileSync(first);
  bytes.writeUInt8(bytes.readUInt8(bytes.length - 2) ^ 1, bytes.length - 2);
  writeFileSync(second, bytes);

  const player = await rig.open(`${(await rig.startServer()).url}/play/`, DESK, LOW_EFFECTS);
  await player.drop([first]);
  await player.log.next(/1 songs joined the library/);
  await player.drop([first]);
  await player.drop([second]);
  await player.log.next(/1 songs joined the library/);
  const songs = await player.page.evaluate(async () => {
    const opening = indexedDB.open("pulsegrid");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const all = opening.result.transaction("songs").objectStore("songs").getAll();
    await new Promise((resolve) => (all.onsuccess = resolve));
    return Promise.all(all.result.map(async (song) => [song.name, new Uint8Array(await song.slice(-2).arrayBuffer())[0]]));
  });
  const differing = (/** @type {string} */ file) => readFileSync(file).at(-2);
  assert.deepEqual(songs, [["Track 1 (2).wav", differing(second)], ["Track 1.wav", differing(first)]]);
});

test("a browser signs out of itself, keeps no token, and stays signed out", async (t) => {
  const rig = await rigFor(t);
  const { url } = await rig.startServer();
  const player = await rig.open(`${url}/play/`, DESK, LOW_EFFECTS);
  await player.log.any(/signed in to/);
  const everything = async () => Object.values((await readBrowser(player.page)).local).join();
  const [, token = ""] = /"token":"(\w+)"/.exec(await everything()) ?? [];
  const headers = { Authorization: `Bearer ${token}` };
  await api(url, "/accounts/me", { headers });

  await player.keys("ArrowUp ArrowRight Enter Enter ArrowDown ArrowDown ArrowDown Enter");
  await player.log.next(/Sign out\?: .* has no password/);
  await player.frames(15);
  await player.photograph("sign-out");
  await player.keys("ArrowRight Enter");
  await player.log.next(/you have signed out/);
  await player.frames(15);
  await player.photograph("signed-out");
  assert.equal((await fetch(`${url}/api/v1/accounts/me`, { headers })).status, 401);
  assert.ok(!(await everything()).includes(token));
  await player.visit(`${url}/play/`);
  await player.log.next(/you have signed out/);
});
