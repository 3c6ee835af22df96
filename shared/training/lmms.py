"""Renders the demo projects of LMMS that keep one tempo in 4/4."""
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import soundfile

# Debian's copyright file names no licence for these.
UNLICENSED = ("DirtyLove", "Shovon", "StrictProduction", "Skiessi-222")


def lmms(*arguments: str | Path) -> bytes:
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    command = ["lmms", "--allowroot", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, check=True).stdout


def steady_tempo(project: Path) -> float | None:
    text = lmms("dump", project) if project.suffix == ".mmpz" else project.read_bytes()
    root = ElementTree.fromstring(text[text.index(b"<?xml") :].strip(b"\0\n"))
    head = root.find("head")
    tempo = head.find("bpm")
    if head.get("timesig_numerator", "4") != "4" or head.get("timesig_denominator", "4") != "4":
        return None
    if tempo is None:
        return float(head.get("bpm"))
    values = {float(tempo.get("value"))}
    for pattern in root.iter("automationpattern"):
        if any(target.get("id") == tempo.get("id") for target in pattern.iter("object")):
            values |= {float(point.get("value")) for point in pattern.iter("time")}
    return values.pop() if len(values) == 1 else None


def render(package: Path, out: Path) -> Iterator[tuple[Path, dict]]:
    folder = package / "usr/share/lmms/projects"
    projects = sorted([*(folder / "demos").rglob("*.mmp*"), *(folder / "shorties").rglob("*.mmp*")])
    for project in projects:
        if project.name.startswith(UNLICENSED) or (bpm := steady_tempo(project)) is None:
            continue
        audio = out / f"lmms-{project.stem}.wav"
        lmms("render", project, "--output", audio, "--interpolation", "linear", "--float")
        beats = np.arange(0, soundfile.info(audio).duration, 60 / bpm).tolist()
        yield audio, {"beats": beats, "downbeats": beats[::4]}
