// Web Audio: plays the buffers that the game queues, and says what time it is at the speakers.

/** Music that is stopped fades with this time constant, in seconds, so that it does not click. */
const FADE_SECONDS = 0.02;
const LONGEST_LATENCY_SECONDS = 1;
/**
 * Firefox on Linux can freeze the page for good when it is asked for the output's latency or time
 * stamp, since it waits for PulseAudio with a lock that its own audio thread needs. So it is never
 * asked, and the player's audio offset makes up for the latency.
 */
const MAY_ASK_LATENCY = !/\(X11;.* Firefox\//.test(navigator.userAgent);

/** @type {{ context: AudioContext, music: GainNode } | null} */
let output = null;
/** @type {{ gain: GainNode, queued: Set<AudioBufferSourceNode> } | null} */
let playing = null;
/** @type {AudioBuffer[]} */
const cues = [];
let musicLevel = 1;

/** A browser allows sound only after a gesture, and may take it away for a phone call. */
export function wakeSound() {
  if (navigator.userActivation?.hasBeenActive === false) return;
  if (!output) {
    // Safari otherwise follows the phone's silent switch.
    const { audioSession } = /** @type {{ audioSession?: { type: string } }} */ (navigator);
    if (audioSession) audioSession.type = "playback";
    const context = new AudioContext({ latencyHint: "interactive" });
    output = { context, music: new GainNode(context) };
    output.music.connect(context.destination);
    followLevel();
  }
  if (output.context.state !== "running") output.context.resume().catch((error) => console.warn(error));
}

export function stopSound() {
  output?.music.disconnect();
}

/** Cues go on in a hidden tab, so that a countdown calls the player back. */
function followLevel() {
  output?.music.gain.setTargetAtTime(document.hidden ? 0 : musicLevel, output.context.currentTime, FADE_SECONDS);
}

for (const type of ["keydown", "pointerdown", "pointerup", "touchend", "drop"]) addEventListener(type, wakeSound, { capture: true });
document.addEventListener("visibilitychange", followLevel);

/** @returns {AudioBuffer} */
function toBuffer(/** @type {import("./bridge.js").Bytes} */ bytes, /** @type {number} */ sampleRate) {
  const samples = new Float32Array(bytes.buffer);
  const buffer = new AudioBuffer({ numberOfChannels: 2, length: samples.length / 2, sampleRate });
  for (const side of [0, 1]) {
    const channel = buffer.getChannelData(side);
    for (let frame = 0; frame < channel.length; frame++) channel[frame] = samples[2 * frame + side] ?? 0;
  }
  return buffer;
}

/** @type {import("./bridge.js").Calls} */
export const calls = {
  audioClock() {
    if (output?.context.state !== "running") return null;
    const { context } = output;
    const [rate, mixed] = [context.sampleRate, context.currentTime];
    if (!MAY_ASK_LATENCY) return mixed ? { rate, mixed, heard: [mixed, performance.now()] } : null;
    const { contextTime, performanceTime } = context.getOutputTimestamp();
    // Both are zero until the device has played something.
    if (!contextTime || !performanceTime) return null;
    const now = performance.now();
    const [stated, implied] = [context.outputLatency ?? context.baseLatency, mixed - contextTime - (now - performanceTime) / 1000];
    // Firefox's pair leaves the latency out, and an older Safari's is in the wrong unit.
    const isCredible = implied > stated / 2 && implied < LONGEST_LATENCY_SECONDS;
    return { rate, mixed, heard: isCredible ? [contextTime, performanceTime] : [mixed - stated, now] };
  },
  setMusicLevel(/** @type {number} */ level) {
    musicLevel = level;
    followLevel();
  },
  queueMusic(/** @type {number} */ frame) {
    if (!output) return;
    const { context, music } = output;
    if (!playing) {
      playing = { gain: new GainNode(context), queued: new Set() };
      playing.gain.connect(music);
    }
    const { gain, queued } = playing;
    const source = new AudioBufferSourceNode(context, { buffer: toBuffer(this.given, context.sampleRate) });
    source.connect(gain);
    source.onended = () => queued.delete(source);
    queued.add(source);
    source.start(frame / context.sampleRate);
  },
  stopMusic() {
    if (!output || !playing) return;
    const now = output.context.currentTime;
    playing.gain.gain.setTargetAtTime(0, now, FADE_SECONDS);
    for (const source of playing.queued) source.stop(now + 6 * FADE_SECONDS);
    playing = null;
  },
  addCue(/** @type {number} */ cue, /** @type {number} */ sampleRate) {
    cues[cue] = toBuffer(this.given, sampleRate);
  },
  /** `start` is on the audio clock. */
  cue(/** @type {number} */ cue, /** @type {number} */ volume, start = 0) {
    if (output?.context.state !== "running" || !cues[cue]) return;
    const { context } = output;
    const source = new AudioBufferSourceNode(context, { buffer: cues[cue] });
    source.connect(new GainNode(context, { gain: volume })).connect(context.destination);
    source.start(start);
  },
};
