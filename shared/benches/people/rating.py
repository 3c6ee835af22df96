#!/usr/bin/env python3
"""Ranks people's four-lane charts by our rating and by Etterna's MSD, and exits with 1 if they disagree.

For the cross-validated figure, each song's charts are rated with weights for the five demands that
were fitted on the other songs in FORMATS. Nothing is fitted on PACKS. Needs numpy and scipy.
"""
import argparse
import sys
from pathlib import Path

import charts
import numpy as np
from scipy.optimize import nnls
from scipy.stats import spearmanr

HARD_STARS = 4
LEAST = {"hard": 0.80, "all": 0.97}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pulsegrid", "formats", "packs"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    rated = charts.rated(args.pulsegrid, args.formats, args.packs)
    msd, stars, ours = (np.array([getattr(chart, name) for chart in rated]) for name in ("msd", "stars", "rating"))
    demands = np.array([list(chart.demands.values()) for chart in rated])
    songs = np.array([chart.song for chart in rated])
    may_fit = np.array([args.packs.name not in Path(chart.file).parts for chart in rated])
    unseen = np.zeros(len(rated))
    for song in set(songs):
        others = may_fit & (songs != song)
        unseen[songs == song] = demands[songs == song] @ nnls(demands[others], msd[others])[0]

    is_met = True
    for name, chosen in (("hard", stars >= HARD_STARS), ("all", stars >= 0)):
        shipped, crossed, osu = (spearmanr(each[chosen], msd[chosen])[0] for each in (ours, unseen, stars))
        print(f"{name}: {chosen.sum()} charts of {len(set(songs[chosen]))} songs, Spearman with MSD:", end=" ")
        print(f"{shipped:.3f} as shipped, {crossed:.3f} cross-validated, {osu:.3f} for osu!'s stars")
        is_met &= min(shipped, crossed) >= LEAST[name]
    print(f"MSD is {np.median((msd / ours)[may_fit]):.2f} times the rating at the median")
    print(f"The rating is {np.median(abs(msd - ours)[~may_fit]):.1f} from MSD at the median of the packs")
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
