// Looks at every page in Chromium. server/src/tests/browser.rs fills a server and runs this.
// CHROMIUM names the browser if it is not on the PATH; SCREENSHOTS names a folder for pictures.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

/**
 * @type {{ root: string, name: string, title: string, live: string, winningScore: number,
 *   pages: Record<string, string> }}
 */
const site = JSON.parse(process.argv[2] ?? "");
const SCREENS = { desk: { width: 1280, height: 800 }, phone: { width: 390, height: 844 } };
/** The pages that must show the player's name, and the song's title, that are full of HTML. */
const WITH_NAME = ["daily", "leaderboard", "markup-player", "markup-run", "rooms", "race", "live"];
const WITH_TITLE = ["long-leaderboard", "markup-player", "markup-run", "rooms", "race", "invite", "live"];

// Not every call has a time-out of its own.
setTimeout(() => assert.fail("the test hangs"), 400_000).unref();

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update",
  ],
});
const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
context.setDefaultTimeout(120_000);
const page = await context.newPage();
/** @type {string[]} */
const problems = [];
page.on("console", (message) => problems.push(message.text()));
page.on("pageerror", (error) => problems.push(error.message));
page.on("response", (reply) => reply.status() >= 400 && problems.push(`${reply.status()} ${reply.url()}`));
/** @type {Set<string>} */
const links = new Set();

async function open(/** @type {string | undefined} */ path) {
  const reply = await page.goto(site.root + path);
  assert.match(reply?.headers()["content-security-policy"] ?? "", /^default-src 'none'/);
}

/** What holds for every page, at both sizes. */
async function inspect(/** @type {string} */ name) {
  const found = await page.evaluate(async () => ({
    fonts: [...(await document.fonts.ready)].map((font) => font.status),
    text: document.body.textContent ?? "",
    planted: document.querySelectorAll("img, script:not([src]), [onerror]").length,
    links: [...document.querySelectorAll("a")].filter((link) => !link.hidden).map((link) => link.href),
    preview: ["title", "description", "image"].map(
      (tag) => document.querySelector(`meta[property="og:${tag}"]`)?.getAttribute("content") ?? "",
    ),
    heading: document.querySelector("h1")?.textContent ?? "no heading",
  }));
  assert.deepEqual([found.planted, found.fonts], [0, ["loaded"]], name);
  assert(!WITH_NAME.includes(name) || found.text.includes(site.name), `${name} lacks the name`);
  assert(!WITH_TITLE.includes(name) || found.text.includes(site.title), `${name} lacks the title`);
  const [title, description, image = ""] = found.preview;
  assert(title?.startsWith(found.heading) && description, `${name} has no preview`);
  for (const link of [...found.links, image]) links.add(link.replace(/#.*/, ""));

  for (const [screen, size] of Object.entries(SCREENS)) {
    await page.setViewportSize(size);
    // A panel clips what overflows it, so the page's own width would not tell.
    const tooWide = await page.evaluate(() =>
      [document.documentElement, ...document.querySelectorAll(".panel, .figures > div")]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => box.className || "page"),
    );
    assert.deepEqual(tooWide, [], `${name} on a ${screen}`);
    if (process.env.SCREENSHOTS) {
      const path = `${process.env.SCREENSHOTS}/${name}-${screen}.png`;
      await page.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, ...size, height: 1900 } });
    }
  }
  assert.deepEqual(problems, [], name);
}

async function followRace() {
  await open(site.live);
  await page.getByText("Racing", { exact: true }).waitFor();
  console.log("halfway");
  await page.locator("#racers li:nth-child(2) .ticks i").first().waitFor();
  await inspect("live");
  console.log("finish");
  await page.getByText("See the result").waitFor();
  const winner = [site.name, site.winningScore.toLocaleString("en")];
  const first = page.locator(".racers li").first().locator("bdi, .score");
  assert.deepEqual(await first.allTextContents(), winner);
  assert.deepEqual(await page.locator("#members .state").allTextContents(), ["Not ready", "Not ready"]);
  assert.equal(await page.locator("#members li", { hasText: site.name }).locator(".wins").textContent(), "1 win");
  await inspect("live-lobby");
  await page.getByText("See the result").click();
  await page.getByText("Standings").waitFor();
  assert.deepEqual(await first.allTextContents(), winner);
}

/** A stream shows through it: at a corner, and below its panels. */
async function seeThroughOverlay() {
  await open(`${site.live}?overlay`);
  await page.locator("#members").getByText(site.name).waitFor();
  const picture = await page.screenshot({ omitBackground: true });
  const opacities = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
    canvas?.drawImage(image, 0, 0);
    return [[0, 0], [100, image.height - 1], [100, 20]].map(([x = 0, y = 0]) => canvas?.getImageData(x, y, 1, 1).data[3] !== 0);
  }, [...picture]);
  assert.deepEqual(opacities, [false, false, true]);
}

async function turnPages() {
  await open(site.pages["long-leaderboard"]);
  for (const [link, first] of [["Lower", "51"], ["Higher", "1"]]) {
    await page.getByRole("link", { name: link }).click();
    await page.locator(`.rows li:first-child [data-place="${first}"]`).waitFor();
  }
}

async function takeThingsAway() {
  await open(site.pages.run);
  assert((await page.locator(".timing circle").count()) > 100);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Download the replay").click(),
  ]);
  const bytes = Buffer.concat(await (await download.createReadStream()).toArray());
  assert.equal(JSON.parse(bytes.toString()).pulsegrid_replay, 1);

  await open(site.pages.invite);
  await page.getByRole("button", { name: "Copy the invite" }).click();
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), site.root + site.pages.invite);
}

try {
  await followRace();
  await seeThroughOverlay();
  for (const [name, path] of Object.entries(site.pages)) {
    await open(path);
    await page.evaluate(() => document.querySelectorAll("details").forEach((one) => (one.open = true)));
    await inspect(name);
  }
  await turnPages();
  await takeThingsAway();
  for (const link of links) {
    assert(link.startsWith(site.root), link);
    const reply = await fetch(link);
    // A body that is left unread would keep this process alive.
    assert(reply.status === 200 && (await reply.arrayBuffer()).byteLength > 0, link);
  }
  assert.deepEqual(problems, []);
} finally {
  await browser.close();
}
