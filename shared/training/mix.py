"""Performs a score: picks its instruments, mixes them, and notes when each thing happens."""
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import effects
import samplers
import synths
from score import RATE, SECONDS, Part, Rng, Score, log_uniform, pick

SIZE = SECONDS * RATE

STRINGS, CHOIRS, WINDS = [40, 41, 42, 48, 48, 48, 49, 49, 50], [52, 52, 52, 53, 54], [73, 73, 73, 68, 71, 72, 74, 75, 79]
PIANOS, GUITARS, BELLS, BRASS = [0, 0, 0, 1, 4, 5], [24, 25, 27, 29, 30, 30], [8, 9, 10, 11, 12, 46], [56, 57, 60, 61, 65, 66]
PROGRAMS = {
    "lead": PIANOS * 2 + GUITARS + BELLS + BRASS + WINDS + STRINGS + [16, 21, 22, 80, 81, 107],
    "chords": PIANOS * 2 + GUITARS * 3 + [7, 16, 18, 45, 48, 55, 61, 62],
    "pad": STRINGS + CHOIRS + [16, 19, 29, 30, 88, 89, 90, 91],
    "arpeggio": PIANOS + BELLS + [6, 24, 25, 27, 45],
    "bass": list(range(32, 40)),
    "soft": STRINGS * 2 + CHOIRS * 2 + WINDS + PIANOS + BRASS + [10, 19, 21, 24, 46, 89, 91],
}

# Decibels in the mix, on average, and the output of the network that each is a label for.
ROLES = {"lead": (0, "lead"), "bass": (0, "bass"), "chords": (-4, "chords"), "pad": (-7, "chords"), "arpeggio": (-7, "chords")}
DRUMS = {
    "kick": (5, "kick"), "snare": (1, "snare"), "tom": (0, "snare"), "hat": (-12, "hat"), "open": (-10, "hat"),
    "ride": (-13, "hat"), "crash": (-7, "crash"), "percussion": (-8, "hat"),
}


@dataclass
class Performance:
    sound: np.ndarray
    # Seconds, by the name of the network's output. An output that is not here is unknown.
    times: dict[str, list[float]]
    # For each frame, whether a note of the lead is still ringing.
    held: np.ndarray | None


def timing(rng: Rng, score: Score) -> Callable[[np.ndarray], np.ndarray]:
    """From beats to seconds. People drift, and a few pieces speed up or slow down."""
    beats = np.arange(0, 600, 0.5)
    pace = np.ones(len(beats))
    if score.sound != "electronic" and rng.random() < 0.3:
        pace += rng.uniform(0, 0.06 if score.sound == "soft" else 0.02) * np.sin(beats / rng.uniform(2, 10))
    if rng.random() < 0.05:
        pace *= np.interp(beats, np.sort(rng.uniform(0, 60, 2)), [1, log_uniform(rng, 0.8, 1.3)])
    halves = np.where(beats % 1 == 0, score.swing, 1 - score.swing) * pace * 60 / score.bpm
    start = rng.uniform(0, 3) if rng.random() < 0.7 else rng.uniform(0, 0.02)
    seconds = start + np.cumsum(halves) - halves
    return lambda at: np.interp(at, beats, seconds)


def play_part(rng: Rng, part: Part, notes: np.ndarray, sound: str, soft_program: int) -> np.ndarray:
    if part.role == "lead" and rng.random() < (0.12 if sound == "soft" else 0.25):
        return synths.voice(rng, notes, SIZE)
    if rng.random() < {"electronic": 0.75, "band": 0.12, "soft": 0.2}[sound]:
        played = synths.synth(rng, notes, SIZE, part.role, sound == "soft")
    else:
        program = part.program if part.program is not None and rng.random() < 0.6 else pick(rng, PROGRAMS[part.role])
        if sound == "soft":
            program = soft_program if rng.random() < 0.8 else pick(rng, PROGRAMS["soft"])
        played = samplers.play(pick(rng, samplers.FONTS), 0, program, notes, SIZE)
    if sound != "soft" and rng.random() < 0.2:
        played = effects.filtered(np.tanh(effects.levelled(played, rng.uniform(0, 20))), "lowpass", 5000)
    return played


def ringing(notes: np.ndarray, played: np.ndarray) -> np.ndarray:
    levels = np.convolve(effects.loudness(played), np.ones(5), "same")
    held = np.zeros(len(levels), bool)
    for start, length in (100 * notes[:, :2]).astype(int):
        if len(note := levels[start : start + length]):
            held[start : start + np.flatnonzero(note >= 0.25 * note.max())[-1]] = True
    return held


def perform(rng: Rng, score: Score, drum_samples: Path) -> Performance:
    at, is_electronic = timing(rng, score), score.sound == "electronic"
    looseness = 0 if is_electronic else rng.uniform(0, 0.005)
    played_at = lambda beats: (at(beats) + rng.normal(0, looseness, len(beats))).clip(0)
    # Everything stops for a moment in some pieces, and the beat goes on.
    rest = rng.uniform(5, SECONDS) + np.array([0, log_uniform(rng, 0.5, 6) * (rng.random() < 0.25)])
    is_played = lambda starts: (starts < SECONDS - 0.05) & ~((rest[0] < starts) & (starts < rest[1]))
    times = defaultdict(list, {label: [] for _, label in [*ROLES.values(), *DRUMS.values()]})
    music, drums, held = np.zeros(SIZE, np.float32), np.zeros(SIZE, np.float32), np.zeros(SIZE // effects.FRAME, bool)

    soft_program = pick(rng, PROGRAMS["soft"])
    for part in (part for part in score.parts if part.notes):
        notes = np.array(sorted(part.notes), float)
        lengths = (at(notes[:, 0] + notes[:, 1]) - at(notes[:, 0])) * min(rng.uniform(0.65, 1.3), 1)
        notes[:, 0], notes[:, 1] = played_at(notes[:, 0]), lengths.clip(0.03, 8)
        if not len(notes := notes[is_played(notes[:, 0])]):
            continue
        played = play_part(rng, part, notes[notes[:, 0].argsort()], score.sound, soft_program)
        if part.role == "lead":
            held |= ringing(notes, played)
        if part.role in ("lead", "arpeggio") and score.sound != "soft" and rng.random() < 0.3:
            played = effects.echo(played, pick(rng, [0.5, 0.75, 1]) * 60 / score.bpm, rng.uniform(0.1, 0.35))
        gain, label = ROLES[part.role]
        music += effects.levelled(played, gain + rng.uniform(-3, 3))
        times[label] += notes[:, 0].tolist()

    for drum, hits in ((drum, np.array(hits)) for drum, hits in score.drums.items() if hits):
        starts, track = played_at(hits[:, 0]), np.zeros(SIZE, np.float32)
        sounds = [samplers.drum_sound(rng, drum, is_electronic, drum_samples) for _ in range(1 + (drum == "tom"))]
        for start, loud in sorted(zip(starts[is_played(starts)], hits[is_played(starts), 1])):
            sound = pick(rng, sounds)[: SIZE - int(start * RATE)] * loud * rng.uniform(0.85, 1)
            place = track[int(start * RATE) :][: len(sound)]
            place[:] = sound + place * (drum in ("crash", "ride", "tom"))
            times[DRUMS[drum][1]].append(start)
        drums += effects.levelled(track, DRUMS[drum][0] + rng.uniform(-5, 4))

    if rng.random() < 0.85:
        music = effects.reverb(rng, music, log_uniform(rng, 0.1, 1))
    if rng.random() < 0.5:
        drums = effects.reverb(rng, drums, log_uniform(rng, 0.05, 0.4))
    if is_electronic and rng.random() < 0.35:
        riser = np.interp(np.arange(SIZE) / RATE, at(np.array([0, 15.99, 16]) + 16 * rng.integers(3)), [0, 0.4, 0])
        music += effects.filtered(rng.standard_normal(SIZE), "highpass", log_uniform(rng, 300, 5000)) * riser
    if is_electronic and rng.random() < 0.6:
        music *= effects.ducking(rng, times["kick"], 60 / score.bpm, SIZE)

    times["onset"] = [time for found in times.values() for time in found]
    last = max(times["onset"], default=0)
    until_last = lambda beats: [time for time in at(np.array(beats, float)) if time < last + 1]
    if score.has_pulse:
        times["beat"] = until_last(range(300))
    if score.downbeats:
        times["downbeat"] = until_last(score.downbeats)
    return Performance(effects.master(rng, music + drums * effects.decibels(rng.uniform(-5, 3))), dict(times), held)
