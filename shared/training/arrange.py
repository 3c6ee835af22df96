"""Makes up pieces: for a band in one of the styles, for one soft instrument, or with no pulse."""
import numpy as np

import grooves
from grooves import Style
from score import SECONDS, Note, Part, Rng, Score, log_uniform, pick

SCALES = [[0, 2, 4, 5, 7, 9, 11], [0, 2, 3, 5, 7, 8, 10], [0, 2, 3, 5, 7, 8, 11]]

CHORD_RHYTHMS = [
    "..X-..X-..X-..X-", "..X...X...X...X.", "X-X-X-X-X-X-X-X-", "X--X--X-X--X--X-", "X--X--X--X--X-X-",
    "X---X---X---X---", "X-----X-----X---", "X-XXX-XXX-XXX-XX", "X-?-?-X-?-X-?-?-", "....X-......X-..",
    "X?.X?.X.?.X?.X?.", "X---------------", "X-------X-------",
]

# A tune is put together from these, each two beats long, for a slow, a singing and a running line.
TUNE_CELLS = [
    ["X-------", "X-------", "--------", "X---X---", "X-----X-", "----X---", "----..X-", "X-----.."],
    ["X---X---", "X-X-X-X-", "X---X-X-", "X-X-X---", "X--X--X-", "--X-X-X-", "X-----X-", "X-X---X-", "..X-X-X-",
     "X-------", "--X---X-", "X-XXX-X-", "X---....", "--------", "X--XX---"],
    ["XXXXXXXX", "X-XXX-XX", "X-X-X-XX", "XXX-X-X-", "X--X--X-", "X-X-X-X-", "XX.XX.X-", "X---XXXX", "-XX-X-XX", "X-XX-XX-"],
]


class Key:
    def __init__(self, rng: Rng) -> None:
        self.root, self.scale = int(rng.integers(12)), pick(rng, SCALES)

    def pitch(self, degree: int, octave: int) -> int:
        return self.root + 12 * (octave + degree // 7) + self.scale[degree % 7]


class Section:
    """Some bars over one round of chords."""

    def __init__(self, rng: Rng, style: Style, key: Key, start: int, bars: int) -> None:
        self.rng, self.style, self.key, self.start, self.bars = rng, style, key, start, bars
        self.length = grooves.bar_length(style)
        self.chord_beats = self.length * pick(rng, [1, 1, 1, 2, 0.5 if self.length == 4 else 1])
        self.roots = rng.integers(7, size=4) if rng.random() < 0.9 else np.zeros(4, int)
        # Popular music often changes chord half a beat early.
        self.push = 0.5 * (rng.random() < 0.2)

    def root_at(self, beat: float) -> int:
        return int(self.roots[int((beat - self.start + self.push) // self.chord_beats) % 4])

    def repeated(self, pattern: str) -> list[tuple[float, float, float]]:
        bar = grooves.events(grooves.settle(self.rng, pattern, self.style), self.style)
        return [(self.start + n * self.length + at, length, loud) for n in range(self.bars) for at, length, loud in bar]

    def bass(self) -> list[Note]:
        rhythm = self.repeated(pick(self.rng, self.style.basses))
        steps = pick(self.rng, [[0], [0], [0], [0, 7], [0, 4], [0, 2, 4, 5], [0, 0, 7, 0, 4, 0]])
        degree = lambda n, at: self.root_at(at) + steps[n % len(steps)]
        return [(at, length, self.key.pitch(degree(n, at), 2), loud) for n, (at, length, loud) in enumerate(rhythm)]

    def chords(self, rhythm: list[tuple[float, float, float]]) -> list[Note]:
        shape, low = pick(self.rng, [[0, 2, 4], [0, 2, 4, 6], [0, 4], [0, 2, 4, 8]]), self.rng.integers(45, 66)
        voiced = lambda degree: low + (self.key.pitch(degree, 0) - low) % 12
        return [(at, length, voiced(self.root_at(at) + up), loud) for at, length, loud in rhythm for up in shape]

    def pad(self) -> list[Note]:
        starts = np.arange(0, self.bars * self.length, self.chord_beats) + self.start
        return self.chords([(max(at - self.push, 0), self.chord_beats, 0.8) for at in starts])

    def arpeggio(self) -> list[Note]:
        rhythm = self.repeated(pick(self.rng, ["X" * 16, "X" * 16, "X-" * 8, "XX?X" * 4]))
        steps, octave = self.rng.choice([0, 2, 4, 7, 9, 11], pick(self.rng, [3, 4, 4, 8])), pick(self.rng, [4, 5, 6])
        degree = lambda n, at: self.root_at(at) + int(steps[n % len(steps)])
        return [(at, length, self.key.pitch(degree(n, at), octave), 0.8) for n, (at, length, _) in enumerate(rhythm)]

    def tune(self, cells: list[str]) -> list[Note]:
        """Phrases of two bars, of which the first keeps coming back."""
        rng, style, notes = self.rng, self.style, []

        def phrase() -> list[tuple[float, float, int]]:
            bars = [grooves.settle(rng, "".join(pick(rng, cells) for _ in range(2)), style) for _ in range(2)]
            rhythm = grooves.events("".join(bars), style)
            degrees = np.cumsum(rng.choice([-4, -2, -1, -1, -1, 0, 1, 1, 1, 2, 3], len(rhythm))) + rng.integers(7)
            return [(at, length, int(abs((degree + 12) % 24 - 12))) for (at, length, _), degree in zip(rhythm, degrees)]

        theme, octave = phrase(), pick(rng, [4, 5, 5, 5, 6])
        for bar in range(0, self.bars, 2):
            for at, length, degree in theme if bar % 4 == 0 else phrase():
                beat = self.start + bar * self.length + at
                # Long notes belong to the chord.
                degree -= (degree - self.root_at(beat)) % 7 % 2 * (length >= 1)
                notes.append((beat, length, self.key.pitch(degree, octave), rng.uniform(0.75, 1)))
        return notes


def sections(rng: Rng, style: Style, bpm: float) -> list[Section]:
    key, found, start = Key(rng), [], 0
    while start < 1.3 * SECONDS * bpm / 60:
        found.append(Section(rng, style, key, start, pick(rng, [4, 4, 8, 8])))
        start += found[-1].bars * found[-1].length
    return found


def empty_score(bpm: float, form: list[Section], sound: str) -> Score:
    downbeats = [section.start + bar * section.length for section in form for bar in range(section.bars)]
    return Score(bpm, downbeats, sound=sound)


def add_drums(rng: Rng, score: Score, section: Section) -> None:
    for drum, hits in grooves.drum_section(rng, section.style, section.start, section.bars).items():
        score.drums.setdefault(drum, []).extend(hits)


def band(rng: Rng) -> Score:
    style = pick(rng, grooves.STYLES)
    bpm = rng.uniform(*style.tempos)
    form = sections(rng, style, bpm)
    score = empty_score(bpm, form, style.sound if rng.random() < 0.8 else pick(rng, ["band", "electronic"]))
    score.swing, is_drums_alone = rng.uniform(*style.swing), rng.random() < 0.07
    for section in form:
        if is_drums_alone or rng.random() < 0.85:
            add_drums(rng, score, section)
        parts = [
            (0.85, Part("bass", section.bass())),
            (0.8, Part("lead", section.tune(TUNE_CELLS[pick(rng, [0, 1, 1, 1, 2, 2])]))),
            (0.55, Part("chords", section.chords(section.repeated(pick(rng, CHORD_RHYTHMS))))),
            (0.6, Part("pad", section.pad())),
            (0.35, Part("arpeggio", section.arpeggio())),
        ]
        score.parts += [part for chance, part in parts if rng.random() < chance and not is_drums_alone]
    return score


def solo(rng: Rng) -> Score:
    """A tune with no drums, alone or accompanied."""
    style, bpm = pick(rng, [grooves.POP] * 4 + [grooves.WALTZ, grooves.TRIPLETS]), rng.uniform(58, 150)
    form = sections(rng, style, bpm)
    score = empty_score(bpm, form, "soft")
    cells, backing = TUNE_CELLS[pick(rng, [0, 0, 1, 1, 1])], pick(rng, [0, 0, 0.4, 0.8])
    lead, pad, bass = Part("lead", []), Part("pad", []), Part("bass", [])
    for section in form:
        lead.notes += section.tune(cells)
        pad.notes += pick(rng, [section.pad, section.pad, section.arpeggio])()
        bass.notes += [(at, length, pitch + 12, loud) for at, length, pitch, loud in section.bass()]
    score.parts = [lead] + [part for part in (pad, bass) if rng.random() < backing]
    return score


def loose(rng: Rng) -> Score:
    """Single tones or hits, evenly spaced or not, with silence between them."""
    is_even, gap = rng.random() < 0.4, log_uniform(rng, 0.4, 2.5)
    starts = np.arange(200.0) if is_even else np.cumsum(gap * rng.uniform(0.3, 1.7, 200))
    score = Score(rng.uniform(55, 200), [], sound="soft", has_pulse=is_even)
    if rng.random() < 0.3:
        score.drums = {"percussion": [(at, 1) for at in starts]}
    else:
        low, lengths = rng.integers(48, 75), np.diff(starts) * log_uniform(rng, 0.2, 1.3)
        score.parts = [Part("lead", [(at, length, low + rng.integers(13), 0.9) for at, length in zip(starts, lengths)])]
    return score
