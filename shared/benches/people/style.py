#!/usr/bin/env python3
"""Compares generated four-lane charts with people's, and exits with 1 if too few are like them.

A chart is like people's in a measure if it lies between the 10th and 90th percentile of the people's
charts that are nearest to it in rating. Needs numpy.
"""
import argparse
import itertools
import math
import sys
from collections import Counter
from pathlib import Path

import charts
import numpy as np
from charts import Note

NEAREST = 15
LEAST_SHARE = 0.8
MASTER_CHORDS = (0.18, 0.50)
VARIETY = "variety"


def variety(notes: list[Note]) -> float:
    """The entropy in bits of the lanes of four notes in a row."""
    lanes = [note[1] for note in notes]
    patterns = Counter(zip(lanes, lanes[1:], lanes[2:], lanes[3:]))
    shares = [count / patterns.total() for count in patterns.values()]
    return -sum(share * math.log2(share) for share in shares)


def variety_within(notes: list[Note], length: int) -> float:
    """The mean variety of stretches of so many notes, since a short chart cannot hold many patterns."""
    starts = range(0, max(1, len(notes) - length + 1), length)
    return float(np.mean([variety(notes[start : start + length]) for start in starts]))


def style(notes: list[Note]) -> dict[str, float]:
    rows = [{note[1] for note in row} for _, row in itertools.groupby(notes, lambda note: note[0])]
    singles = [(min(one), min(other)) for one, other in itertools.pairwise(rows) if len(one) == len(other) == 1]
    return {
        "chords": sum(len(row) > 1 for row in rows) / len(rows),
        "holds": sum(note[2] > 0 for note in notes) / len(notes),
        "jacks": sum(bool(one & other) for one, other in itertools.pairwise(rows)) / len(rows),
        "hand changes": sum((one < 2) != (other < 2) for one, other in singles) / max(1, len(singles)),
        VARIETY: variety(notes),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pulsegrid", "formats", "packs"):
        parser.add_argument(name, type=Path)
    parser.add_argument("songs", type=Path, nargs="+", help="audio files")
    parser.add_argument("--charts", action="store_true", help="print each chart")
    args = parser.parse_args()
    # Some files hold the same chart.
    unique = {(chart.song, len(chart.notes)): chart for chart in charts.rated(args.pulsegrid, args.formats, args.packs)}
    people = [(chart, style(chart.notes)) for chart in unique.values()]
    alike: list[dict[str, bool]] = []
    masters: list[float] = []
    for song, difficulty in itertools.product(args.songs, range(5)):
        chart = charts.run(args.pulsegrid, "chart", song, "--lanes", "4", "--difficulty", str(difficulty))
        ours = style(charts.notes(chart))
        nearest = sorted(people, key=lambda each: abs(each[0].rating - chart["rating"]))[:NEAREST]
        near = [theirs | {VARIETY: variety_within(one.notes, len(chart["notes"]))} for one, theirs in nearest]
        bounds = {name: np.percentile([theirs[name] for theirs in near], [10, 90]) for name in ours}
        alike.append({name: bool(low <= ours[name] <= high) for name, (low, high) in bounds.items()})
        masters += [ours["chords"]] * (difficulty == 4)
        if args.charts:
            misses = (f"{name} {ours[name]:.2f} not {bounds[name].round(2)}" for name in ours if not alike[-1][name])
            print(f"{song.stem[:24]:24} {difficulty} {chart['rating']:4.1f} {len(chart['notes']):4}", *misses, sep="  ")

    shares = {name: np.mean([chart[name] for chart in alike]) for name in alike[0]}
    print(f"Of {len(alike)} charts:", ", ".join(f"{name} {share:.0%}" for name, share in shares.items()), end="; ")
    print(f"all five {np.mean([all(chart.values()) for chart in alike]):.0%}")
    print(f"Masters have {np.mean(masters):.0%} chords, from {min(masters):.0%} to {max(masters):.0%}")
    sys.exit(not (min(shares.values()) >= LEAST_SHARE and MASTER_CHORDS[0] <= np.mean(masters) <= MASTER_CHORDS[1]))


if __name__ == "__main__":
    main()
