// A server with a domain, against Pebble, the test authority of Let's Encrypt; and one without. All on loopback.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "node:tls";
import { assertPlayed, BUNDLE, byKeys, DESK, FLAGS, LOW_EFFECTS, native, perform, Player, rigFor } from "./rig.js";

const SONG = ["--song-seed", "7", "--seconds", "12", "--difficulty", "1"];

/** Pebble cannot be given port 0, and must know the server's port beforehand. */
async function freePorts(/** @type {number} */ count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => /** @type {import("node:net").AddressInfo} */ (server.address()).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function download(/** @type {string} */ url, /** @type {string} */ ca) {
  const [reply] = await once(get(url, { ca, family: 4 }), "response");
  assert.equal(reply.statusCode, 200, url);
  return text(reply);
}

/** Starts an authority whose certificates last `seconds`, and to which every name means 127.0.0.1. */
async function startAuthority(/** @type {import("./rig.js").Rig} */ rig, /** @type {number} */ seconds) {
  const [acme, management, dns, dnsManagement, port = 0, unused] = await freePorts(6);
  const [certificate = "", privateKey = "", config = "", root = ""] = ["pebble.pem", "pebble.key", "pebble.json", "root.pem"].map((name) => join(rig.folder, name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=pebble"
    + " -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", privateKey, "-out", certificate], { stdio: "pipe" });
  writeFileSync(config, JSON.stringify({ pebble: {
    listenAddress: `127.0.0.1:${acme}`, managementListenAddress: `127.0.0.1:${management}`, certificate, privateKey,
    tlsPort: port, httpPort: unused, certificateValidityPeriod: seconds,
  } }));
  rig.launch.env = { ...process.env, PEBBLE_VA_NOSLEEP: "1", PEBBLE_AUTHZREUSE: "0" };
  const only = ["-http01", "", "-https01", "", "-tlsalpn01", "", "-defaultIPv6", ""];
  const names = rig.start("pebble-challtestsrv", [...only, "-dns01", `127.0.0.1:${dns}`, "-management", `127.0.0.1:${dnsManagement}`]);
  await names.log.any(/Starting challenge servers/);
  const { log, stop } = rig.start("pebble", ["-config", config, "-dnsserver", `127.0.0.1:${dns}`]);
  await log.any(/ACME directory available/);

  /** Pebble logs its ports before it opens them. @returns {Promise<string>} */
  const fetchOwn = (/** @type {string} */ path, tries = 100) =>
    download(`https://127.0.0.1:${management}${path}`, readFileSync(certificate, "utf8"))
      .catch((error) => (tries ? sleep(100).then(() => fetchOwn(path, tries - 1)) : Promise.reject(error)));
  const ca = await fetchOwn("/roots/0");
  writeFileSync(root, ca);
  const signer = new X509Certificate(await fetchOwn("/intermediates/0")).publicKey.export({ type: "spki", format: "der" });
  return {
    log, stop, port, ca, root, url: `https://localhost:${port}`, signer: createHash("sha256").update(signer).digest("base64"),
    startServer: (at = port) => rig.start("pulsegrid-server", [
      "--domain", "localhost", "--acme-directory", `https://127.0.0.1:${acme}/dir`, "--acme-ca", certificate,
      "--listen", "127.0.0.1:0", "--https-listen", `127.0.0.1:${at}`, "--data-dir", join(rig.folder, "server"), "--web-dir", BUNDLE,
    ]),
  };
}

/** A connection that has checked the server's certificate against the authority's root. */
async function handshake(/** @type {{ port: number, ca: string }} */ { port, ca }) {
  const socket = connect({ host: "127.0.0.1", servername: "localhost", port, ca });
  await once(socket, "secureConnect");
  return socket;
}

async function serialNumber(/** @type {{ port: number, ca: string }} */ authority) {
  const socket = await handshake(authority);
  const { serialNumber } = socket.getPeerCertificate();
  socket.destroy();
  return serialNumber;
}

/** Opens the desktop game on a screen of its own. */
async function openWindow(/** @type {import("./rig.js").Rig} */ rig, /** @type {string} */ invite) {
  const screen = rig.start("Xvfb", ["-displayfd", "1", "-screen", "0", "640x360x24", "-nolisten", "tcp", "-noreset"]);
  const env = { ...rig.launch.env, DISPLAY: `:${(await screen.log.any(/^(\d+)$/))[0]}`, HOME: rig.folder };
  writeFileSync(join(rig.folder, "settings.toml"), LOW_EFFECTS);
  const { log } = rig.start("pulsegrid", [invite, "--verbose", "--data-dir", rig.folder], env);
  const xdotool = (/** @type {string[]} */ ...args) => execFileSync("xdotool", args, { env, timeout: 60_000 });
  await log.any(/in room/);
  xdotool("search", "--sync", "--name", "^Pulsegrid$", "windowfocus");
  return { log, xdotool };
}

test("a server gets a certificate, keeps it over a restart, and races a desktop and a browser over wss", async (t) => {
  const rig = await rigFor(t);
  const authority = await startAuthority(rig, 90 * 24 * 3600);
  const first = authority.startServer();
  await first.log.any(/got a certificate for localhost/);
  const serial = await serialNumber(authority);
  const folder = join(rig.folder, "server/https");
  const kept = [".", ...readdirSync(folder, { recursive: true, encoding: "utf8" })];
  assert.deepEqual(kept.map((name) => statSync(join(folder, name)).mode & 0o777).sort(), [0o600, 0o600, 0o700, 0o700]);

  await Promise.all([first.stop(), authority.stop()]);
  const server = authority.startServer();
  await server.log.any(/using the stored certificate/);
  assert.equal(await serialNumber(authority), serial);

  const { url, root, ca, signer } = authority;
  rig.launch.env = { ...process.env, SSL_CERT_FILE: root };
  rig.launch.args = [...FLAGS, `--ignore-certificate-errors-spki-list=${signer}`];
  const host = rig.start("pulsegrid", ["bot", "--server", url, "--open-room", "--skill", "0.1", ...SONG]);
  const invite = `${url}/play/?room=${(await host.log.any(/Room (\w{5})/))[0]}`;
  const desktop = await openWindow(rig, invite);
  const context = await rig.newContext(url, DESK, LOW_EFFECTS);
  /** @type {string[]} */
  const sockets = [];
  context.on("page", (page) => page.on("websocket", (socket) => sockets.push(socket.url())));
  const browser = await Player.open(context, invite);
  await browser.log.any(/in room/);
  await browser.frames(20);
  desktop.xdotool("key", "Return");
  await browser.keys("Enter");

  const chart = native("chart", ...SONG);
  await perform(chart, await browser.startOfRun(), byKeys(browser));
  await browser.log.any(/the race is over: place 1 of 3/);
  await desktop.log.any(/the race is over: place [23] of 3/);
  const [score] = await browser.log.any(/scored (\d+): Verified/);
  const { entries } = JSON.parse(await download(`${url}/api/v1/leaderboards/${chart.course_id}`, ca));
  assert.equal(entries[0].score, Number(score));
  assertPlayed(browser, chart);
  assert.deepEqual([...new Set(sockets.map((socket) => new URL(socket).origin))], [url.replace("https", "wss")]);
  assert.deepEqual(browser.errors, []);
  assert.ok(!server.log.lines.some(({ text }) => /asking for a certificate|ERROR/.test(text)));
});

test("a certificate is renewed before it expires, with the same account, and open connections go on", async (t) => {
  const rig = await rigFor(t);
  const authority = await startAuthority(rig, 24);
  const { log } = authority.startServer();
  const [expiry = ""] = (await log.next(/got a certificate for localhost, good until (\S+)/)).found;
  const [serial, open] = [await serialNumber(authority), await handshake(authority)];
  assert.ok((await log.next(/asking for a certificate/)).at < Date.parse(expiry));
  await log.next(/got a certificate/);
  assert.notEqual(await serialNumber(authority), serial);
  open.write("GET /healthz HTTP/1.0\r\n\r\n");
  assert.match(await text(open), /200 OK/);
  assert.deepEqual(await authority.log.any(/There are now (\d+) accounts/), ["1"]);
});

test("a server that its authority cannot reach says why, and so does the game", async (t) => {
  const rig = await rigFor(t);
  const authority = await startAuthority(rig, 3600);
  const { log } = authority.startServer(0);
  await log.any(/no new certificate for localhost.*must reach this server at localhost, port 443, and says: .*connect/);
  const [port] = await log.any(/listening for https on 127.0.0.1:(\d+)/);
  await rig.start("pulsegrid", ["bot", "--server", `https://localhost:${port}`]).log.any(/it has no certificate yet/);
});

test("a page without https sends a password to a local address, and not to a name that could be anyone's", async (t) => {
  const rig = await rigFor(t);
  rig.launch.args = [...FLAGS, "--host-resolver-rules=MAP play.example 127.0.0.1", "--no-proxy-server"];
  const { url } = await rig.startServer();
  for (const [host, said, requests] of /** @type {const} */ ([["127.0.0.1", /you can now sign in/, 1], ["play.example", /Password not set/, 0]])) {
    const player = await rig.open(`${url.replace("127.0.0.1", host)}/play/`, DESK, LOW_EFFECTS);
    let sent = 0;
    player.page.on("request", (request) => (sent += Number(request.url().endsWith("/password"))));
    await player.log.any(/signed in to/);
    await player.keys("ArrowUp ArrowRight Enter Enter ArrowDown Enter");
    for (let times = 2; times--; ) {
      await player.page.keyboard.type("open sesame");
      await player.keys("Enter");
    }
    await player.log.any(said);
    await player.frames(20);
    await player.photograph(`password-${host}`);
    assert.equal(sent, requests);
    await player.page.close();
  }
});
