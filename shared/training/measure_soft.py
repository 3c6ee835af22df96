"""Measures how many of Hard's notes are on played ones, for tunes and a sound font never trained on.

Usage: measure_soft.py WORK PULSEGRID. Exits with 1 if an instrument is under the target.
Each OpenMSX tune gives 30 seconds, once as its melody alone and once with two more parts.
"""
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import soundfile

import effects
import midi
import samplers
from mix import SIZE
from score import RATE, SECONDS
from sources import TEST_PACKAGE

FONT = "/usr/share/sounds/sf3/MuseScore_General_Lite.sf3"
PROGRAMS = {"strings": 48, "choir": 52, "flute": 73, "piano": 0}
TARGET, TOLERANCE = 0.9, 0.05

# These instruments are not played faster than this.
FASTEST_BPM = 120


def render(tune: midi.Tune, parts: int, program: int, path: Path) -> np.ndarray:
    """Writes the sound, if it is not there yet, and returns when its notes start."""
    rng = np.random.default_rng(0)
    score = midi.excerpt(rng, tune, min(tune.bpm, FASTEST_BPM))
    played = [np.array(part.notes) * [60 / score.bpm, 60 / score.bpm, 1, 1] + [0.5, 0, 0, 0] for part in score.parts[:parts]]
    played = [notes[notes[:, 0] < SECONDS] for notes in played]
    if not path.exists():
        sound = effects.reverb(rng, sum(samplers.play(FONT, 0, program, notes, SIZE) for notes in played), 0.3)
        soundfile.write(path, 0.8 * sound / abs(sound).max(), RATE)
    return np.unique(np.concatenate(played)[:, 0].round(2))


def has_melody(tune: midi.Tune) -> bool:
    parts = midi.excerpt(np.random.default_rng(0), tune, min(tune.bpm, FASTEST_BPM)).parts
    return bool(parts) and sum(note[0] < SECONDS for note in parts[0].notes) >= 16


def main(work: Path, pulsegrid: Path) -> None:
    (work / "soft").mkdir(exist_ok=True)
    tunes, shares = [tune for tune in midi.tunes([work / "packages" / TEST_PACKAGE]) if has_melody(tune)], []
    for name, program in PROGRAMS.items():
        for parts in 1, 3:
            right = charted = starts = 0
            for tune in tunes:
                path = work / "soft" / f"{name}-{parts}-{tune.name}.wav"
                played = render(tune, parts, program, path)
                chart = json.loads(subprocess.check_output([pulsegrid, "chart", path, "--difficulty", "2", "--json"]))
                notes = np.unique([note["time_ms"] for note in chart["notes"]]) / 1000
                right += (abs(notes[:, None] - played).min(axis=1) <= TOLERANCE).sum()
                charted, starts = charted + len(notes), starts + len(played)
            shares.append(right / charted)
            print(f"{name}, {parts} of the parts of {len(tunes)} tunes: {shares[-1]:.1%} of {charted} notes are on the {starts} played")
    sys.exit(int(min(shares) < TARGET))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
