// A server with a domain, against Pebble, the test authority of Let's Encrypt. All of it is on loopback.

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
import { connect } from "node:tls";
import { assertPlayed, BUNDLE, byKeys, DESK, FLAGS, LOW_EFFECTS, native, perform, Player, rigFor } from "./rig.js";

const SONG = ["--song-seed", "7", "--seconds", "12", "--difficulty", "1"];

/** Pebble cannot be given port 0, and must know the server's port beforehand. */
async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function download(url, ca) {
  const [reply] = await once(get(url, { ca, family: 4 }), "response");
  assert.equal(reply.statusCode, 200, url);
  return text(reply);
}

/** Starts an authority whose certificates last `seconds`, and to which every name means 127.0.0.1. */
async function startAuthority(rig, seconds) {
  const [acme, management, dns, dnsManagement, port, unused] = await freePorts(6);
  const [certificate, privateKey, config, root] = ["pebble.pem", "pebble.key", "pebble.json", "root.pem"].map((name) => join(rig.folder, name));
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

  const fetchOwn = async (path, tries = 50) => download(`https://127.0.0.1:${management}${path}`, readFileSync(certificate))
    .catch((error) => tries ? new Promise((resolve) => setTimeout(resolve, 100)).then(() => fetchOwn(path, tries - 1)) : Promise.reject(error));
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
async function handshake({ port, ca }) {
  const socket = connect({ host: "127.0.0.1", servername: "localhost", port, ca });
  await once(socket, "secureConnect");
  return socket;
}

async function serialNumber(authority) {
  const socket = await handshake(authority);
  const { serialNumber } = socket.getPeerCertificate();
  socket.destroy();
  return serialNumber;
}

/** Opens the desktop game on a screen of its own. */
async function openWindow(rig, invite) {
  const screen = rig.start("Xvfb", ["-displayfd", "1", "-screen", "0", "640x360x24", "-nolisten", "tcp", "-noreset"]);
  const env = { ...rig.launch.env, DISPLAY: `:${(await screen.log.any(/^(\d+)$/))[0]}`, HOME: rig.folder };
  writeFileSync(join(rig.folder, "settings.toml"), LOW_EFFECTS);
  const { log } = rig.start("pulsegrid", [invite, "--verbose", "--data-dir", rig.folder], env);
  const xdotool = (...args) => execFileSync("xdotool", args, { env, timeout: 60_000 });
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
  const kept = [".", ...readdirSync(folder, { recursive: true })];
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
  const [expiry] = (await log.next(/got a certificate for localhost, good until (\S+)/)).found;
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
