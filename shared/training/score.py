"""A short piece as notes, before any sound is chosen for it."""
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

RATE = 25_600
SECONDS = 30

Rng = np.random.Generator
T = TypeVar("T")

# A note is its start and length in beats, its MIDI pitch, and its velocity from 0 to 1.
Note = tuple[float, float, float, float]

# A hit is its start in beats and its velocity.
Hit = tuple[float, float]


@dataclass
class Part:
    """`role` is lead, chords, pad, arpeggio or bass. `program` is a General MIDI instrument that suits it."""

    role: str
    notes: list[Note]
    program: int | None = None


@dataclass
class Score:
    bpm: float
    downbeats: list[float]
    parts: list[Part] = field(default_factory=list)
    # By drum: kick, snare, tom, hat, open, ride, crash and percussion.
    drums: dict[str, list[Hit]] = field(default_factory=dict)
    # Which instruments play it: electronic, band or soft.
    sound: str = "band"
    # Where the second half of a beat falls.
    swing: float = 0.5
    has_pulse: bool = True


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[rng.integers(len(options))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))
