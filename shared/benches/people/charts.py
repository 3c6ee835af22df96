"""Reads charts through the `pulsegrid` command, for the scripts beside this one."""
import csv
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Note = tuple[float, int, float]
"""A start in milliseconds, a lane, and a hold's end or 0."""


@dataclass
class Rated:
    """A person's four-lane chart, with its rating by us, by osu! and by Etterna."""

    file: str
    song: str
    notes: list[Note]
    rating: float
    demands: dict[str, float]
    stars: float
    msd: float


def run(pulsegrid: Path, *arguments: str | Path) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        command = [pulsegrid, *arguments, "--json", "--data-dir", folder]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def notes(chart: dict[str, Any]) -> list[Note]:
    return [(n["time_ms"], n["lane"], n["hold_ms"] and n["time_ms"] + n["hold_ms"]) for n in chart["notes"]]


def imported(pulsegrid: Path, folders: list[Path]) -> dict[Path, list[dict[str, Any]]]:
    """Each file's charts. A file inside an archive is named as if it lay beside the archive."""
    by_file: dict[Path, list[dict[str, Any]]] = {}
    for folder in (inner for outer in folders for inner in sorted(outer.resolve().iterdir()) if inner.is_dir()):
        # Named one by one, since a folder's .ssc hides its .sm.
        files = [file for file in folder.iterdir() if file.suffix in {".osu", ".sm", ".ssc", ".qua", ".osz", ".qp"}]
        for chart in (chart for file in files for chart in run(pulsegrid, "import", "--dry-run", file)["charts"]):
            by_file.setdefault(folder / Path(chart["file"]).name, []).append(chart)
    return by_file


def rated(pulsegrid: Path, formats: Path, packs: Path) -> list[Rated]:
    """The four-lane charts of `ratings.csv` in `formats`."""
    by_file, found = imported(pulsegrid, [formats, packs]), []
    with open(formats / "ratings.csv", encoding="utf-8") as table:
        for row in (row for row in csv.DictReader(table) if row["lanes"] == "4"):
            charts = [chart for chart in by_file[(formats / row["file"]).resolve()] if chart["lanes"] == 4]
            chart = min(charts, key=lambda chart: abs(len(chart["notes"]) - int(row["notes"])))
            stars, msd = float(row["osu_stars"]), float(row["msd"])
            song = chart["title"].lower()
            found.append(Rated(row["file"], song, notes(chart), chart["rating"], chart["demands"], stars, msd))
    return found
