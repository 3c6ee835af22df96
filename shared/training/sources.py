"""Gathers the free music that the networks learn from, with its exact times.

Usage: sources.py WORK CLONE, where CLONE is a clone of Taichenko/OpenTaiko-Soundtrack.
Writes each recording to WORK/recordings as a sound file and a JSON file of times in seconds, and
the MIDI tunes to WORK/tunes.pickle. The Debian packages are unpacked in WORK/packages.
"""
import json
import pickle
import subprocess
import sys
from pathlib import Path

import charts
import lmms
import midi
import modules

MIDI_PACKAGES = ["freedink-data", "freedoom", "planetblupi-music-midi", "simutrans-data"]
MODULE_PACKAGES = """biniax2-data bomberclone-data circuslinux-data flobopuyo freedroid-data gl-117-data
    heroes-sound-tracks ironseed-data open-invaders-data pachi-data pekka-kana-2-data pingus-data
    rafkill-data rockdodger tecnoballz-data vodovod""".split()

# Its tunes are kept for measuring.
TEST_PACKAGE = "openttd-openmsx"


def unpack(package: str, folder: Path) -> None:
    if not (folder / package).exists():
        subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
        [archive] = folder.glob(f"{package}_*.deb")
        subprocess.run(["dpkg-deb", "-x", archive, folder / package], check=True)
        archive.unlink()


def main(work: Path, clone: Path) -> None:
    packages, out = work / "packages", work / "recordings"
    for folder in packages, out:
        folder.mkdir(parents=True, exist_ok=True)
    for package in [*MIDI_PACKAGES, *MODULE_PACKAGES, TEST_PACKAGE, "lmms-common"]:
        unpack(package, packages)
    (work / "tunes.pickle").write_bytes(pickle.dumps(midi.tunes([packages / name for name in MIDI_PACKAGES])))
    for found in (
        charts.extract(clone, out),
        modules.render([packages / name for name in MODULE_PACKAGES], out),
        lmms.render(packages / "lmms-common", out),
    ):
        for audio, times in found:
            audio.with_suffix(".json").write_text(json.dumps(times))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
