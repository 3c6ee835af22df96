"""Sampled instruments and drums, from General MIDI sound fonts and from the samples of LMMS."""
from functools import cache
from pathlib import Path

import fluidsynth
import numpy as np
import soundfile
from scipy import signal

from effects import filtered, resampled
from score import RATE, Rng, log_uniform, pick

FONTS = ["/usr/share/sounds/sf2/FluidR3_GM.sf2"] * 3 + ["/usr/share/sounds/sf2/TimGM6mb.sf2"]

# For each drum: its General MIDI keys, and the start of the names of LMMS's samples of it.
DRUMS = {
    "kick": ([35, 36], ("bassdrum", "kick")),
    "snare": ([38, 39, 40], ("snare", "clap", "nasty_snare")),
    "tom": ([41, 45, 48], ("tom",)),
    "hat": ([42, 44, 70], ("hihat_closed", "shaker")),
    "open": ([46], ("hihat_opened",)),
    "ride": ([51, 59], ("ride",)),
    "crash": ([49, 52, 57], ("crash",)),
    "percussion": ([37, 54, 56, 60, 62, 63, 75, 76], ("clav", "wood", "rim", "zap", "sidestick")),
}
KITS = [0, 8, 16, 24, 25, 32]


@cache
def player(font: str) -> tuple[fluidsynth.Synth, int]:
    synth = fluidsynth.Synth(gain=0.4, samplerate=RATE, **{"synth.reverb.active": 0, "synth.chorus.active": 0})
    return synth, synth.sfload(font)


def play(font: str, bank: int, program: int, notes: np.ndarray, size: int) -> np.ndarray:
    """Here a note's start and length are in seconds."""
    synth, number = player(font)
    synth.all_sounds_off(0)
    synth.program_select(0, number, bank, program)
    events = [(start, int(pitch), int(30 + 90 * loud)) for start, _, pitch, loud in notes]
    events += [(start + max(length - 0.004, 0.01), int(pitch), 0) for start, length, pitch, _ in notes]
    blocks, done = [], 0
    for time, pitch, velocity in [*sorted(events), (np.inf, 0, 0)]:
        # FluidSynth works in blocks of 64 samples, and starts a note in the block after the next.
        until = max(int(min(time * RATE - 32, size + 63)) // 64 * 64, done)
        if until > done:
            blocks.append(synth.get_samples(until - done).reshape(-1, 2).mean(axis=1, dtype=np.float32))
        done = until
        synth.noteon(0, pitch, velocity)
    return np.concatenate(blocks)[:size] / 32_768


@cache
def sample_file(path: Path) -> np.ndarray:
    sound, rate = soundfile.read(path, always_2d=True)
    return signal.resample_poly(sound.mean(axis=1), RATE, rate)


def synthesised_drum(rng: Rng, drum: str) -> np.ndarray:
    time = np.arange(2 * RATE) / RATE
    noise, fade = rng.standard_normal(len(time)), lambda low, high: np.exp(-time / log_uniform(rng, low, high))
    sweep = lambda hertz, depth: np.sin(2 * np.pi * np.cumsum(hertz * (1 + depth * fade(0.006, 0.04))) / RATE)
    if drum == "kick":
        body = sweep(rng.uniform(42, 70), log_uniform(rng, 1.5, 12)) * fade(0.04, 0.25)
        return np.tanh(log_uniform(rng, 0.5, 30) * body) + rng.uniform(0, 0.6) * noise * fade(0.002, 0.012)
    if drum == "snare":
        rattle = filtered(noise, "highpass", log_uniform(rng, 200, 2000)) * fade(0.025, 0.14)
        return 0.4 * rattle + rng.uniform(0, 1) * sweep(rng.uniform(150, 280), 0.7) * fade(0.02, 0.07)
    if drum == "tom":
        return sweep(rng.uniform(80, 200), 0.8) * fade(0.05, 0.2) + 0.2 * noise * fade(0.003, 0.02)
    if drum == "percussion":
        return sweep(log_uniform(rng, 300, 4000), 0) * fade(0.002, 0.04) + pick(rng, [0, 0.5]) * noise * fade(0.0005, 0.01)
    lengths = {"hat": (0.008, 0.04), "open": (0.04, 0.2), "ride": (0.1, 0.4), "crash": (0.25, 0.7)}
    return filtered(noise, "highpass", log_uniform(rng, 1500, 8000)) * fade(*lengths[drum])


def drum_sound(rng: Rng, drum: str, is_electronic: bool, samples: Path) -> np.ndarray:
    keys, names = DRUMS[drum]
    source = pick(rng, ["synth", "synth", "file", "file", "font"] if is_electronic else ["font", "font", "file", "synth"])
    if source == "synth":
        sound = synthesised_drum(rng, drum)
    elif source == "file":
        # A few are Ogg inside WAV, which libsndfile does not read.
        files = [path for path in samples.iterdir() if path.name.startswith(names) and path.read_bytes()[:4] == b"OggS"]
        sound = sample_file(pick(rng, sorted(files)))
    else:
        sound = play(pick(rng, FONTS), 128, pick(rng, KITS), np.array([[0, 1.9, pick(rng, keys), 1]]), 2 * RATE)
    sound = resampled(sound / abs(sound).max(), log_uniform(rng, 0.82, 1.25))
    heard = np.flatnonzero(abs(sound) > 0.02)
    sound = sound[heard[0] : heard[-1]]
    return np.tanh(log_uniform(rng, 0.5, 4) * sound) * np.linspace(30, 0, len(sound)).clip(0, 1)
