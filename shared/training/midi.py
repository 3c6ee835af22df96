"""Reads people's MIDI files, and makes scores from excerpts: as written, remixed, or for one instrument."""
import io
import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import mido
import numpy as np

import arrange
import grooves
from score import SECONDS, Hit, Note, Part, Rng, Score, pick

DRUM_CHANNEL = 9
DRUMS = {
    "kick": (35, 36), "snare": (37, 38, 39, 40), "tom": (41, 43, 45, 47, 48, 50), "hat": (42, 44, 69, 70),
    "open": (46,), "ride": (51, 53, 59), "crash": (49, 52, 55, 57),
}

# General MIDI's programs from here on are sound effects.
FIRST_EFFECT = 119


@dataclass
class Tune:
    name: str
    bpm: float
    bar: int
    # The notes of each channel and program. Drums have the program -1.
    tracks: dict[tuple[int, int], list[Note]]


def files(package: Path) -> Iterator[tuple[str, bytes]]:
    """Every MIDI file in a folder, and in the Doom WAD files there."""
    for path in sorted(package.rglob("*")):
        if path.suffix == ".mid":
            yield path.stem, path.read_bytes()
        elif path.suffix == ".wad":
            data = path.read_bytes()
            count, directory = struct.unpack_from("<ii", data, 4)
            for start, size, name in struct.iter_unpack("<ii8s", data[directory : directory + 16 * count]):
                if data[start : start + 4] == b"MThd":
                    yield name.decode().rstrip("\0"), data[start : start + size]


def read(name: str, data: bytes) -> Tune | None:
    """The tune, if it keeps one metre and its notes keep to the file's beats."""
    file = mido.MidiFile(file=io.BytesIO(data), clip=True)
    tracks, programs, sounding = defaultdict(list), {DRUM_CHANNEL: -1}, {}
    beat, tempos, metres = 0.0, [(0.0, 120.0)], set()
    for message in mido.merge_tracks(file.tracks, skip_checks=True):
        beat += message.time / file.ticks_per_beat
        if message.type == "set_tempo":
            tempos.append((beat, mido.tempo2bpm(message.tempo)))
        elif message.type == "time_signature":
            metres.add((message.numerator, message.denominator))
        elif message.type == "program_change" and message.channel != DRUM_CHANNEL:
            programs[message.channel] = message.program
        elif message.type in ("note_on", "note_off"):
            if (key := (message.channel, message.note)) in sounding:
                start, velocity = sounding.pop(key)
                tracks[message.channel, programs.get(message.channel, 0)].append((start, beat - start, message.note, velocity))
            if message.type == "note_on" and message.velocity:
                sounding[key] = beat, message.velocity / 127
    starts = [note[0] for notes in tracks.values() for note in notes]
    shares = np.bincount(np.round(np.multiply(starts, 12)).astype(int) % 12, minlength=12) / max(len(starts), 1)
    if len(metres) > 1 or metres - {(4, 4), (3, 4), (2, 4), (2, 2)} or shares[0] < max(0.28, shares[1:].max()):
        return None
    bpm = tempos[np.diff([at for at, _ in tempos] + [beat]).argmax()][1]
    return Tune(name, bpm, 3 if (3, 4) in metres else 4, {key: sorted(notes) for key, notes in tracks.items()})


def tunes(packages: list[Path]) -> list[Tune]:
    found = []
    for name, data in (file for package in packages for file in files(package)):
        try:
            found.append(read(name, data))
        except (OSError, EOFError, mido.KeySignatureError) as error:
            print(f"left out {name}: {error}")
    return [tune for tune in found if tune]


def with_roles(tracks: dict[int, tuple[int, list[Note]]]) -> list[Part]:
    """The lowest track is taken for the bass, and the most tuneful for the lead."""
    pitch = {key: np.median([note[2] for note in notes]) for key, (_, notes) in tracks.items()}

    def tunefulness(key: int) -> float:
        notes = np.array(tracks[key][1])
        times = len(set(notes[:, 0].round(1)))
        variety = len(set(zip(notes[:-1, 2], notes[1:, 2], np.diff(notes[:, 0]).round(1))))
        return min(variety, 25) / 25 + times / len(notes) + notes[:, 3].mean() - abs(pitch[key] - 74) / 20

    lead, bass = max(tracks, key=tunefulness), min(tracks, key=pitch.get)
    lead_times = {round(note[0], 1) for note in tracks[lead][1]}

    def role(key: int) -> str:
        notes = tracks[key][1]
        if key == bass != lead and pitch[key] < 52:
            return "bass"
        if pitch[key] > 55 and {round(note[0], 1) for note in notes} == lead_times:
            return "lead"
        return "pad" if np.median([note[1] for note in notes]) > 1.8 else "chords"

    return [Part(role(key), notes, program) for key, (program, notes) in tracks.items()]


def excerpt(rng: Rng, tune: Tune, bpm: float) -> Score:
    beats = int(1.3 * SECONDS * bpm / 60)
    last = max(notes[-1][0] for notes in tune.tracks.values())
    start, shift = tune.bar * rng.integers(max(last - 0.75 * beats, 0) // tune.bar + 1), rng.integers(-4, 6)
    score, pitched = Score(bpm, list(range(0, beats, tune.bar))), {}
    for (channel, program), notes in tune.tracks.items():
        notes = [(at - start, length, pitch, loud) for at, length, pitch, loud in notes if 0 <= at - start < beats]
        if program < 0:
            for at, _, pitch, loud in notes:
                drum = next((drum for drum, keys in DRUMS.items() if pitch in keys), "percussion")
                score.drums.setdefault(drum, []).append((at, max(loud, 0.4)))
        elif len(notes) > 3 and program < FIRST_EFFECT:
            pitched[channel] = program, [(at, length, pitch + shift, max(loud, 0.5)) for at, length, pitch, loud in notes]
    score.parts = with_roles(pitched) if pitched else []
    score.parts.sort(key=lambda part: ("lead", "bass", "chords", "pad").index(part.role))
    del score.parts[6:]
    return score


def as_written(rng: Rng, tune: Tune) -> Score:
    score = excerpt(rng, tune, tune.bpm * rng.uniform(0.85, 1.4))
    score.sound = pick(rng, ["band", "band", "electronic"])
    return score


def remixed(rng: Rng, tune: Tune) -> Score:
    """The tune over a dance groove, with its bass line in the groove's rhythm."""
    style = pick(rng, [grooves.DANCE] * 3 + [grooves.HARDCORE, grooves.BREAKS, grooves.ROCK]) if tune.bar == 4 else grooves.WALTZ
    score = excerpt(rng, tune, np.clip(rng.uniform(*style.tempos), tune.bpm * 0.9, max(tune.bpm * 1.6, 130)))
    form = arrange.sections(rng, style, score.bpm)
    score.drums, score.sound = {}, style.sound
    for section in form:
        arrange.add_drums(rng, score, section)
    for bass in (part for part in score.parts if part.role == "bass"):
        line = np.array(bass.notes)
        pitch_at = lambda at: line[max(np.searchsorted(line[:, 0], at + 0.01) - 1, 0), 2]
        rhythm: list[Hit] = [event for section in form for event in section.repeated(pick(rng, style.basses))]
        bass.notes = [(at, length, pitch_at(at), loud) for at, length, loud in rhythm]
    return score


def for_soft_instruments(rng: Rng, tune: Tune) -> Score:
    score = excerpt(rng, tune, tune.bpm * rng.uniform(0.6, 1.1))
    score.drums, score.sound = {}, "soft"
    del score.parts[pick(rng, [1, 1, 2, 3, 4]) :]
    return score
