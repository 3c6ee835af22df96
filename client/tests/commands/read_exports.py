"""Prints what simfile reads in a .sm file, and rosu-pp-py in an .osz. Usage: FILE.osz FILE.sm"""

import json
import sys
import zipfile

import rosu_pp_py
import simfile
from simfile.notes import NoteData, NoteType
from simfile.notes.timed import time_notes
from simfile.timing import TimingData


def read_sm(path: str) -> list[dict[str, int]]:
    song = simfile.open(path, strict=True)
    chart = song.charts[0]
    notes: list[dict[str, int]] = []
    last_in_lane: dict[int, dict[str, int]] = {}
    for timed in time_notes(NoteData(chart), TimingData(song, chart)):
        time, lane = round(1000 * timed.time), timed.note.column
        if timed.note.note_type == NoteType.TAIL:
            last_in_lane[lane]["hold_ms"] = time - last_in_lane[lane]["time_ms"]
        else:
            last_in_lane[lane] = {"time_ms": time, "lane": lane, "hold_ms": 0}
            notes.append(last_in_lane[lane])
    return notes


def read_osz(path: str) -> dict[str, int | bool]:
    with zipfile.ZipFile(path) as archive:
        assert archive.testzip() is None
        name = next(name for name in archive.namelist() if name.endswith(".osu"))
        beatmap = rosu_pp_py.Beatmap(bytes=archive.read(name))
    counted = rosu_pp_py.Difficulty().calculate(beatmap)
    return {
        "is_mania": beatmap.mode == rosu_pp_py.GameMode.Mania,
        "lanes": round(beatmap.cs),
        "notes": counted.n_objects,
        "holds": counted.n_hold_notes,
    }


print(json.dumps({"rosu": read_osz(sys.argv[1]), "simfile": read_sm(sys.argv[2])}))
