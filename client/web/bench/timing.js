// How far the browser's song time is from the sound that PulseAudio records, and whether that sound has gaps.

import { execFileSync, spawn } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PHONE, Rig } from "../tests/rig.js";

const RATE = 48_000;
const SECONDS = 40;
/** The song is a click each half second over a quiet tone, in which any gap shows as a jump. */
const SONG = "0.02*sin(2*PI*200*t)+0.9*lt(mod(t,0.5),0.002)*gt(t,0.4)";
const [CLICK, JUMP] = [0.15, 0.004];
const TARGET_MS = 10;

const now = () => performance.timeOrigin + performance.now();
const rig = new Rig();
try {
  const [socket, song] = [join(rig.folder, "sound"), join(rig.folder, "clicks.wav")];
  const env = { ...process.env, HOME: rig.folder, XDG_RUNTIME_DIR: rig.folder, PULSE_SERVER: `unix:${socket}` };
  rig.launch = { env, ignoreDefaultArgs: ["--mute-audio"] };
  await rig.start("pulseaudio", [
    "-n", "--daemonize=no", "--exit-idle-time=-1", "--log-level=info",
    "-L", `module-native-protocol-unix socket=${socket} auth-anonymous=1`,
    "-L", `module-null-sink sink_name=silent rate=${RATE} norewinds=1`,
  ]).log.any(/Daemon startup complete/);
  execFileSync("ffmpeg", ["-loglevel", "error", "-f", "lavfi", "-i", `aevalsrc='${SONG}':s=44100:d=${SECONDS + 5}`, song]);

  const settings = "[display]\nlow_effects = true\nframe_cap = 30\n[sound]\nhit_volume = 0\nmenu_volume = 0";
  const player = await rig.open(`${(await rig.startServer()).url}/play/`, PHONE, settings);
  await player.log.any(/signed in/);
  await player.openDropped(song, "ArrowRight Enter");
  await player.keys("Enter");
  await sleep((await player.startOfRun()) + 250 - Date.now());

  const recorder = spawn("parec", ["-d", "silent.monitor", "--format=float32le", `--rate=${RATE}`, "--channels=1", "--latency-msec=2", "--raw"], { env });
  /** @type {Buffer[]} */
  const chunks = [];
  /** No sample arrives before it is played, so the promptest says when frame 0 was. */
  let [bytes, start] = [0, Infinity];
  recorder.stdout.on("data", (chunk) => {
    chunks.push(chunk);
    bytes += chunk.length;
    start = Math.min(start, now() - (bytes / 4 / RATE) * 1000);
  });
  /** Where the game has the song's start, which it logs with each press. @type {number[]} */
  const zeros = [];
  while (zeros.length < SECONDS) {
    await Promise.all([sleep(1000), player.page.keyboard.press("KeyA")]);
    zeros.push(Number((await player.log.next(/with zero at (\d+)/)).found[0]) / 1000);
  }
  recorder.kill();

  const samples = new Float32Array(new Uint8Array(Buffer.concat(chunks)).buffer, 0, Math.floor(bytes / 4));
  const errors = [];
  let [lastClick, lastJump, jumps] = [-Infinity, -Infinity, 0];
  for (let frame = RATE / 10; frame < samples.length; frame++) {
    const [sample = 0, before = 0] = [samples[frame], samples[frame - 1]];
    if (frame - lastClick < RATE / 50) continue;
    if (Math.abs(sample) > CLICK) {
      const heard = start + (frame / RATE) * 1000;
      const time = heard - (zeros[Math.floor(frame / RATE)] ?? zeros.at(-1) ?? 0);
      errors.push(time - 500 * Math.round(time / 500));
      // A click rings a little before it peaks.
      jumps -= Number(frame - lastJump < RATE / 50);
      lastClick = frame;
    } else if (Math.abs(sample - before) > JUMP && frame - lastJump > RATE / 50) {
      [lastJump, jumps] = [frame, jumps + 1];
    }
  }
  errors.sort((a, b) => a - b);
  const [least, median = NaN, most] = [errors[0], errors[errors.length >> 1], errors.at(-1)];
  console.log(`${errors.length} clicks were heard ${median.toFixed(1)} ms after their song time, from ${least?.toFixed(1)} to ${most?.toFixed(1)}; ${jumps} gaps`);
  if (!(Math.abs(median) < TARGET_MS)) process.exitCode = 1;
} finally {
  await rig.close();
}
