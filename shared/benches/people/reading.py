#!/usr/bin/env python3
"""Compares what `pulsegrid import` reads with the answers of other parsers, and prints each offset.

Beside a chart file lies FILE.expected.json, or osu!'s own NAME-expected-conversion.json.
"""
import argparse
import json
import math
from collections.abc import Iterator
from pathlib import Path

import charts
from charts import Note

TOLERANCE_MS = 2


def distance(ours: list[Note], theirs: list[Note]) -> float:
    """The largest difference in milliseconds, or infinity if the lanes or counts differ."""
    pairs = list(zip(*(sorted(notes, key=lambda note: (note[1], note[0])) for notes in (ours, theirs))))
    if len(ours) != len(theirs) or any(one[1] != other[1] for one, other in pairs):
        return math.inf
    return max(max(abs(one[0] - other[0]), abs(one[2] - other[2])) for one, other in pairs)


def answers(folder: Path, read: set[Path]) -> Iterator[tuple[Path, str, list[Note]]]:
    for answer in sorted(folder.glob("*/*.expected.json")):
        for chart in json.loads(answer.read_bytes()):
            if 4 <= chart["lanes"] <= 8 and chart["notes"]:
                yield answer.with_name(answer.name.removesuffix(".expected.json")), chart["name"], chart["notes"]
    for answer in sorted(folder.glob("*/*-expected-conversion.json")):
        file = answer.with_name(answer.name.replace("-expected-conversion.json", ".osu"))
        if file in read:
            objects = [each for mapping in json.loads(answer.read_bytes())["Mappings"] for each in mapping["Objects"]]
            ends = [each["EndTime"] if each["EndTime"] > each["StartTime"] else 0 for each in objects]
            yield file, "by osu!", [(each["StartTime"], each["Column"], end) for each, end in zip(objects, ends)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pulsegrid", type=Path)
    parser.add_argument("folders", type=Path, nargs="+", help="each holds folders of chart files")
    args = parser.parse_args()
    by_file, same, total = charts.imported(args.pulsegrid, args.folders), 0, 0
    for file, name, notes in (one for folder in args.folders for one in answers(folder.resolve(), set(by_file))):
        nearest = min((distance(charts.notes(chart), notes) for chart in by_file.get(file, [])), default=math.inf)
        same, total = same + (nearest <= TOLERANCE_MS), total + 1
        if nearest > TOLERANCE_MS:
            print(f"{file.parent.name}/{file.name} ({name}) differs by {nearest:.0f} ms")
    print(f"{same} of {total} charts agree to {TOLERANCE_MS} ms")
    heard = ((file, chart) for file, found in by_file.items() for chart in found if chart["audio"])
    for folder, offset in sorted({(file.parent.name, chart["offset_ms"]) for file, chart in heard}):
        print(f"{folder} is aligned by {offset:+} ms")


if __name__ == "__main__":
    main()
