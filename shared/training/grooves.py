"""The rhythms of each style, and drum parts made from them.

A pattern is one bar in sixteenths. X is loud, x is soft, ? is played in some songs, and - holds on.
"""
from dataclasses import dataclass

from score import Hit, Rng, pick


@dataclass
class Style:
    tempos: tuple[int, int]
    sound: str
    kicks: list[str]
    snares: list[str]
    basses: list[str]
    swing: tuple[float, float] = (0.5, 0.5)
    steps_per_beat: int = 4


FOUR = "X...X...X...X..."
OFF = "..X...X...X...X."
EIGHTHS = "X.x.X.x.X.x.X.x."
BACKBEAT = "....X.......X..."
OFF_BASS = ["..X-..X-..X-..X-", "..X-..X-..X-..X-", OFF, ".xXx.xXx.xXx.xXx", "..XX..XX..XX..XX", ".X--.X--.X--.X--"]
LONG_BASS = ["X---------------", "X-------X-------", "X-----X-----X---", "X-----X---------"]
MOVING_BASS = ["X-X-X-X-X-X-X-X-", "X-?-X-X-.?X-?-X-", "X--X--X-.?X--X?-", "X---X---X---X---", "X-XXX-XXX-XXX-XX"]
ANY_BASS = OFF_BASS[:1] + LONG_BASS + MOVING_BASS

DANCE = Style((118, 205), "electronic", [FOUR, FOUR, FOUR, "X...X...X...X.?."], [BACKBEAT, BACKBEAT, FOUR, "", "....X..?.?..X..?"], OFF_BASS * 2 + ANY_BASS)
HARDCORE = Style((165, 260), "electronic", [FOUR, FOUR, "X...X...X..?X.?."], ["", BACKBEAT, FOUR], OFF_BASS + LONG_BASS[:1])
BREAKS = Style((130, 220), "electronic", ["X.?.......X?....", "X.....?...X..?..", "X.X.....?.X....."], [BACKBEAT, "....X..x.x..X..?", ".?..X..x.?..X.?x"], LONG_BASS + MOVING_BASS[1:3])
HALF_TIME = Style((125, 180), "electronic", ["X.....?...?...?.", "X..?..X....?...."], ["........X......."], LONG_BASS + MOVING_BASS[1:3])
ROCK = Style((95, 220), "band", ["X.....?.X.?.....", "X.?...X.?.X...?.", FOUR, "X.XxX.XxX.XxX.Xx"], [BACKBEAT, BACKBEAT, "....X.?.....X..?"], MOVING_BASS + LONG_BASS)
FAST_ROCK = Style((140, 200), "band", ["X...X?..X...X?..", "X.?...X.?.X...X.", "XxxxXxxxXxxxXxxx"], [OFF, FOUR, BACKBEAT], MOVING_BASS)
POP = Style((80, 190), "electronic", ["X.....X.?.?.....", "X......?X.X.....", FOUR], [BACKBEAT], ANY_BASS)
FUNK = Style((72, 135), "band", ["X..?..?X..X..?..", "X.?....??.X....?"], [BACKBEAT, "....X..x.x..X..?"], MOVING_BASS[1:3] + LONG_BASS)
LATIN = Style((90, 165), "electronic", ["X..X..X.X..X..X.", FOUR, "X...X...X..X..X."], ["...X..X....X..X.", "X..x..x...x..x..", BACKBEAT], ["X--X--X-X--X--X-", "X-----X-X-----X-"])
SWING = Style((100, 220), "band", ["X.......X.....?.", FOUR], [BACKBEAT, "....x.?.....x.?."], ["X---X---X---X---", "X--.....X--...?."], (0.6, 0.68))
MARCH = Style((90, 170), "band", ["X.......X.......", FOUR], ["X.xxX.x.X.xxX?x?", OFF], ["X-..X-..X-..X-..", "X--.....X--....."])
WALTZ = Style((90, 210), "band", ["X.........?."], ["....x...x...", "........X..."], ["X-----------", "X---....?..."])
TRIPLETS = Style((70, 190), "electronic", ["X..X..X..X..", "X....?X....?"], ["...X.....X.."], [".XX.XX.XX.XX", "X-XX-XX-XX-X", "..X..X..X..X"], steps_per_beat=3)
FIVE = Style((120, 220), "band", ["X.....X...?.....?..."], ["............X...X..."], ["X-----X-----X---X---"])

STYLES = [DANCE] * 9 + [HARDCORE] * 3 + [BREAKS, ROCK] * 4 + [POP, HALF_TIME, FUNK, TRIPLETS, WALTZ] * 2 + [FAST_ROCK, LATIN, SWING, MARCH, FIVE]

CYMBALS = [
    {"open": OFF},
    {"open": OFF, "hat": "xx.xxx.xxx.xxx.x"},
    {"hat": OFF},
    {"hat": "x.X.x.X.x.X.x.X."},
    {"hat": "xxXxxxXxxxXxxxXx"},
    {"hat": EIGHTHS},
    {"hat": "X?X?X?X?X?X?X?X?"},
    {"ride": EIGHTHS},
    {"ride": FOUR, "open": OFF},
    {"open": FOUR},
    {},
]


def bar_length(style: Style) -> int:
    return len(style.kicks[0]) // style.steps_per_beat


def settle(rng: Rng, pattern: str, style: Style) -> str:
    """The pattern with every ? decided, in the style's bar."""
    if style.steps_per_beat == 3 and len(pattern) == 16:
        pattern = "".join(step for at, step in enumerate(pattern) if at % 4 != 3)
    steps = (pattern * 2)[: len(style.kicks[0])]
    return "".join(pick(rng, "X..") if step == "?" else step for step in steps)


def events(pattern: str, style: Style) -> list[tuple[float, float, float]]:
    """The start, length and velocity of each of a pattern's notes."""
    found = []
    for at, step in enumerate(pattern):
        if step in "Xx":
            held = len(pattern[at + 1 :]) - len(pattern[at + 1 :].lstrip("-"))
            found.append((at / style.steps_per_beat, (1 + held) / style.steps_per_beat, 1 if step == "X" else 0.55))
    return found


def drum_section(rng: Rng, style: Style, start: int, bars: int) -> dict[str, list[Hit]]:
    """Some bars of one groove, often with a crash at the start and a fill at the end."""
    length = bar_length(style)
    patterns = {"kick": pick(rng, style.kicks), "snare": pick(rng, style.snares), **pick(rng, CYMBALS)}
    if rng.random() < 0.25:
        patterns["percussion"] = "?" * 16
    patterns = {drum: pattern for drum, pattern in patterns.items() if rng.random() < 0.9}
    hits: dict[str, list[Hit]] = {}
    for drum, pattern in patterns.items():
        turns = [events(settle(rng, pattern, style), style) for _ in range(pick(rng, [1, 2, 4]))]
        hits[drum] = [(start + bar * length + at, loud) for bar in range(bars) for at, _, loud in turns[bar % len(turns)]]
    if rng.random() < 0.7:
        hits["crash"] = [(start + bar * length, 1) for bar in range(0, bars, pick(rng, [1, 2, 4, 4, 8, 8]))]
    if rng.random() < 0.65:
        end, beats = start + bars * length, pick(rng, [1, 2, 2, length, 2 * length])
        if rng.random() < 0.7:
            hits = {drum: [hit for hit in found if hit[0] < end - beats] for drum, found in hits.items()}
        per_beat = pick(rng, [2, 3, 0, *[style.steps_per_beat] * 5])
        drums, fullness = pick(rng, [["snare"], ["snare"], ["kick"], ["snare", "tom", "kick"], ["tom"]]), rng.uniform(0.6, 1.4)
        for step in range(beats * per_beat):
            if rng.random() < fullness:
                hits.setdefault(pick(rng, drums), []).append((end - beats + step / per_beat, rng.uniform(0.6, 1)))
    return hits
