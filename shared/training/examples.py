"""Makes the listening network's examples: 30 seconds of inputs each, with their labels.

Usage: examples.py WORK TRAINING_DATA FIRST LAST, where TRAINING_DATA is the built Rust example.
Each example follows from its number alone, and is written to WORK/examples.
"""
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

import arrange
import effects
import midi
from mix import Performance, perform
from score import RATE, SECONDS, Rng, log_uniform, pick

# In the order of `Output` in shared/src/audio/network/mod.rs.
OUTPUTS = ["onset", "lead", "chords", "bass", "kick", "snare", "hat", "crash", "held", "beat", "half_bar", "downbeat"]
STEP_INPUTS = 4 * 144 + 133
FRAMES = 100 * SECONDS

# Inputs are stored as bytes, in steps of this size. A label of UNKNOWN is left out of the loss.
INPUT_STEP = 1 / 32
UNKNOWN = 255

KINDS = ["band"] * 8 + ["remixed"] * 2 + ["written"] * 2 + ["solo"] * 2 + ["soft"] * 2 + ["loose", "chart", "chart", "module", "module", "lmms"]


def run(program: Path, kind: str, sound: np.ndarray, scratch: Path) -> np.ndarray:
    soundfile.write(scratch, sound, RATE, "FLOAT")
    return np.frombuffer(subprocess.check_output([program, kind, scratch]), "<f4")


def recording(rng: Rng, audio: Path) -> Performance:
    """An excerpt at another speed and pitch, of which only the beats are known."""
    info, times = soundfile.info(audio), json.loads(audio.with_suffix(".json").read_text())
    speed = log_uniform(rng, 0.8, 1.25) if audio.name.startswith("chart") else log_uniform(rng, 0.9, 1.45)
    rate = round(info.samplerate * speed / 100) * 100
    end = min(info.duration, times["beats"][-1])
    first = int(rng.uniform(0, max(end - SECONDS * speed, 0)) * info.samplerate)
    sound = soundfile.read(audio, SECONDS * rate, first, always_2d=True, dtype="float32")[0].mean(axis=1)
    sound = signal.resample_poly(sound, RATE, rate)
    if rng.random() < 0.4:
        sound = effects.reverb(rng, sound, log_uniform(rng, 0.1, 0.6))
    moved = lambda name: [(time * info.samplerate - first) / rate for time in times[name] if time < end]
    sound = effects.master(rng, np.pad(sound, (0, SECONDS * RATE - len(sound))))
    return Performance(sound, {"beat": moved("beats"), "downbeat": moved("downbeats")}, None)


def half_bars(beats: list[float], downbeats: list[float]) -> list[float]:
    """The downbeats, and the third beat of each bar of four."""
    starts = np.searchsorted(beats, np.array(downbeats) - 0.01)
    return downbeats + [beats[start + 2] for start, end in zip(starts, starts[1:]) if end - start == 4]


def labels(performance: Performance) -> np.ndarray:
    """A hill at each event, which reaches 20 ms to each side for a sound and 30 ms for a beat."""
    times, table = dict(performance.times), np.full((FRAMES, len(OUTPUTS)), UNKNOWN, np.uint8)
    if "downbeat" in times:
        times["half_bar"] = half_bars(times["beat"], times["downbeat"])
    for name, seconds in times.items():
        events = 100 * np.sort([-10.0, *seconds])
        # Sounds within 30 ms of each other are heard as one.
        events = events[np.diff(events, prepend=-np.inf) > 3]
        distance = abs(np.arange(FRAMES)[:, None] - events).min(axis=1)
        reach = 2.5 if OUTPUTS.index(name) >= OUTPUTS.index("beat") else 1.5
        table[:, OUTPUTS.index(name)] = 250 * (1 + (0.5 - distance) / reach).clip(0, 1)
    if performance.held is not None:
        table[:, OUTPUTS.index("held")] = 250 * performance.held
    return table


def main(work: Path, program: Path, numbers: range) -> None:
    tunes = pickle.loads((work / "tunes.pickle").read_bytes())
    drums = work / "packages/lmms-common/usr/share/lmms/samples/drums"
    made_up = {"band": arrange.band, "solo": arrange.solo, "loose": arrange.loose}
    from_midi = {"remixed": midi.remixed, "written": midi.as_written, "soft": midi.for_soft_instruments}
    (work / "examples").mkdir(exist_ok=True)
    scratch = work / f"scratch-{numbers.start}.wav"
    for number in numbers:
        rng, kind = np.random.default_rng(number), KINDS[number % len(KINDS)]
        if kind in made_up:
            performance = perform(rng, made_up[kind](rng), drums)
        elif kind in from_midi:
            performance = perform(rng, from_midi[kind](rng, pick(rng, tunes)), drums)
        else:
            files = sorted(path for path in (work / "recordings").glob(f"{kind}-*") if path.suffix != ".json")
            performance = recording(rng, pick(rng, files))
        if not np.isfinite(performance.sound).all():
            print(f"left out example {number}, which is silent")
            continue
        inputs = run(program, "listener", performance.sound, scratch).reshape(-1, STEP_INPUTS)[: FRAMES // 4]
        inputs = (inputs / INPUT_STEP).round().clip(0, 255).astype(np.uint8)
        np.savez(work / "examples" / f"{number:05}-{kind}", inputs=inputs, labels=labels(performance))
    scratch.unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), range(int(sys.argv[3]), int(sys.argv[4])))
