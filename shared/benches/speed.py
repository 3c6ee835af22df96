#!/usr/bin/env python3
"""Times `pulsegrid chart` beside aubio and ffmpeg, and exits with 1 if a target is missed.

SONG is looped into Ogg files of 4 minutes and an hour. The commands take turns, and each one's best
run counts, since other work on the machine only ever adds time. Needs ffmpeg and aubio-tools.
"""
import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def measure(command: list[str | Path]) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak MiB."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pulsegrid", type=Path, help="a release build")
    parser.add_argument("song", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    ffmpeg = ["ffmpeg", "-nostdin", "-v", "fatal"]
    with tempfile.TemporaryDirectory() as folder:
        short, long = f"{folder}/short.ogg", f"{folder}/long.ogg"
        encoding = ["-vn", "-t", "240", "-ar", "44100", "-ac", "2", "-c:a", "libvorbis", "-q:a", "5"]
        subprocess.run([*ffmpeg, "-stream_loop", "-1", "-i", args.song, *encoding, short], check=True)
        subprocess.run([*ffmpeg, "-stream_loop", "14", "-i", short, "-t", "3599", "-c", "copy", long], check=True)
        options = ["--difficulty", "4", "--seed", "0", "--json"]
        commands = {
            "pulsegrid chart": [args.pulsegrid.resolve(), "chart", short, *options],
            "ffmpeg, decoding only": [*ffmpeg, "-i", short, "-f", "null", "-"],
            "aubioonset": ["aubioonset", short],
            "aubiotrack": ["aubiotrack", short],
            "pulsegrid chart, an hour": [args.pulsegrid.resolve(), "chart", long, *options],
        }
        rounds = [[measure(command) for command in commands.values()] for _ in range(args.runs)]
    results = [(min(wall), min(cpu), max(peak)) for wall, cpu, peak in (zip(*runs) for runs in zip(*rounds))]
    print(f"{'':26}wall s   CPU s   MiB")
    for name, (wall, cpu, peak) in zip(commands, results):
        print(f"{name:26}{wall:6.3f}  {cpu:6.3f}  {peak:4.0f}")

    ours, _, onset, track, hour = results
    checks = [
        ("CPU time against aubio's two", ours[1] / (onset[1] + track[1]), 0.6),
        ("peak memory in MiB", ours[2], 64),
        ("an hour's peak memory in MiB", hour[2], 128),
        ("an hour's CPU time, in 4 minutes'", hour[1] / ours[1], 16.5),
    ]
    for name, value, limit in checks:
        print(f"{name:34}{value:6.2f}  {'within' if value <= limit else 'OVER'} {limit}")
    sys.exit(any(value > limit for _, value, limit in checks))


main()
