"""Reads the songs of the OpenTaiko soundtrack whose music and charts are both under CC BY or CC BY-SA."""
import math
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np
import soundfile
from scipy import signal

COMMIT = "84b9c9ce2d8e9f73319b3c5592d9cde7bdf6234b"
SERENITY = "L1 Collaborations/C01 Project Outfox Serenity"
FOLDERS = [
    "01 OpenTaiko Chapter I/016 - Summer Overload!",
    "01 OpenTaiko Chapter I/017 - Halcyon",
    "02 OpenTaiko Chapter II/061 - The Abyss",
    "02 OpenTaiko Chapter II/064 - PLANETES",
    "02 OpenTaiko Chapter II/085 - Very long title",
    "03 OpenTaiko Chapter III/127 - A symphony of a million years",
    f"{SERENITY}/S01 - Relaxation Piece of Conclusion",
    f"{SERENITY}/S03 - What Year Is This (OutFox Edit)",
    f"{SERENITY}/S05 - brokenHeart resurrection ~estelle~",
]

# The digits of a TJA file that are single hits. The others are rests and drum rolls.
HITS = "1234"


def header(text: str, name: str) -> str:
    return re.search(rf"^{name}:(.*)$", text, re.MULTILINE)[1].strip()


def read_level(body: str, bpm: float, now: float) -> dict[str, list[float]]:
    """The notes, beats and downbeats of the text between #START and #END."""
    notes, beats, downbeats, bar_beats = [], [], [], 4.0
    for bar in body.split(",")[:-1]:
        tokens = re.findall(r"#.*|\d", bar)
        tokens += ["0"] * all(token.startswith("#") for token in tokens)
        cells = sum(not token.startswith("#") for token in tokens)
        places, times = [0.0], [now]
        for token in tokens:
            command, _, value = token.partition(" ")
            if command == "#BPMCHANGE":
                bpm = float(value)
            elif command == "#MEASURE":
                top, bottom = map(float, value.split("/"))
                bar_beats = 4 * top / bottom
            elif not token.startswith("#"):
                notes += [now] * (token in HITS)
                now += bar_beats / cells * 60 / bpm
                places.append(places[-1] + bar_beats / cells)
                times.append(now)
        in_bar = np.interp(range(math.ceil(bar_beats)), places, times).tolist()
        beats += in_bar
        # Charters write several bars as one to hide the bar lines.
        downbeats += in_bar[::4] if bar_beats % 4 == 0 else in_bar[:1]
    return {"notes": notes, "beats": beats, "downbeats": downbeats}


def lateness(audio: Path, notes: list[float]) -> float:
    """Seconds by which the sound comes after the chart's notes."""
    samples, rate = soundfile.read(audio, always_2d=True)
    treble = np.diff(samples.mean(axis=1)) ** 2
    level = np.log(signal.oaconvolve(treble, np.ones(rate // 200)).clip(0)[: len(treble)] + 1e-3)
    at = lambda times: level[(times * rate).astype(int).clip(0, len(level) - 1)].sum()
    times = np.array(notes)
    return max(np.arange(-60, 61) / 1000, key=lambda by: at(times + by + 0.006) - at(times + by - 0.002))


def extract(clone: Path, out: Path) -> Iterator[tuple[Path, dict]]:
    git = lambda *arguments: subprocess.check_output(["git", "-C", clone, *arguments])
    for number, folder in enumerate(FOLDERS):
        names = git("ls-tree", "-z", "--name-only", COMMIT, folder + "/").decode().split("\0")
        [chart] = [name for name in names if name.endswith(".tja")]
        text = re.sub("//.*", "", git("show", f"{COMMIT}:{chart}").decode("utf-8-sig"))
        audio = out / f"chart-{number}.ogg"
        audio.write_bytes(git("show", f"{COMMIT}:{PurePosixPath(folder, header(text, 'WAVE'))}"))
        start = float(header(text, "BPM")), -float(header(text, "OFFSET"))
        found = re.findall(r"^COURSE:(\w+).*?^#START(.*?)^#END", text, re.MULTILINE | re.DOTALL)
        bodies = {name.lower(): body for name, body in reversed(found)}
        late = lateness(audio, read_level(bodies["oni"], *start)["notes"])
        levels = {name: read_level(body, start[0], start[1] + late) for name, body in bodies.items()}
        notes = {name: level["notes"] for name, level in levels.items()}
        yield audio, levels["easy"] | {"notes": notes}
