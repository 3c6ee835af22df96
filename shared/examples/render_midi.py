#!/usr/bin/env python3
"""Renders MIDI songs to FLAC with exact .beats and .bars files, for training and measuring.

Usage: render_midi.py [--vary] OUT_DIR FILE...
A FILE is a .mid, or a Doom .wad whose MIDI lumps are all taken. With --vary, each song in straight
4/4 also gets one variant (swung, in 3/4, or drums alone), and metronomes and plain grooves
are added.
Needs fluidsynth, fluid-soundfont-gm and the Python packages mido and numpy.
"""
import argparse
import io
import struct
import subprocess
import tempfile
from pathlib import Path

import mido
import numpy as np

SOUND_FONT = "/usr/share/sounds/sf2/FluidR3_GM.sf2"
SECONDS = 60
DRUMS = 9


def songs(path):
    data = path.read_bytes()
    if path.suffix != ".wad":
        yield path.stem, data
        return
    count, directory = struct.unpack_from("<ii", data, 4)
    for start, size, name in struct.iter_unpack("<ii8s", data[directory : directory + 16 * count]):
        if data[start : start + 4] == b"MThd":
            yield f"{path.stem}_{name.rstrip(bytes(1)).decode().lower()}", data[start : start + size]


def read(data):
    """The song as (time in beats, message) pairs."""
    midi = mido.MidiFile(file=io.BytesIO(data), clip=True)
    messages = mido.merge_tracks(midi.tracks)
    return list(zip(np.cumsum([message.time for message in messages]) / midi.ticks_per_beat, messages))


def is_note(message):
    return message.type == "note_on" and message.velocity > 0


def shares(events):
    """The share of the notes on each twelfth of a beat."""
    twelfths = [round(beat * 12) % 12 for beat, message in events if is_note(message)]
    return np.bincount(twelfths, minlength=12) / max(len(twelfths), 1)


def swung(events):
    return [(beat // 1 + np.interp(beat % 1, [0, 0.5, 1], [0, 2 / 3, 1]), m) for beat, m in events], 4


def waltzed(events):
    kept = [(beat, m) for beat, m in events if not is_note(m) or beat % 4 < 2.95]
    return [(beat // 4 * 3 + min(beat % 4, 3), m) for beat, m in kept], 3


def drums_alone(events):
    return [(beat, m) for beat, m in events if not is_note(m) or m.channel == DRUMS], 4


def metronome(bpm, meter, accent, tick):
    events = [(0, mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(bpm)))]
    for beat in range(bpm * 2 // 3):
        note = tick if beat % meter else accent
        events.append((beat, mido.Message("note_on", channel=DRUMS, note=note, velocity=100)))
    return events


def groove(index):
    """A textbook accompaniment: a waltz, or a backbeat with its snare on two and four."""
    bpm, meter = 95 + index * 7 % 50, 3 if index % 4 == 3 else 4
    hats = [[0, 0.5], [0], [0, 0.5], [0, 2 / 3], [0, 0.25, 0.5, 0.75]][index % 5]
    notes = []
    for beat in range(bpm * 2 // 3):
        place, root = beat % meter, (45, 41, 48, 43)[beat // meter % 4]
        is_kick = place == 0 or (place == 2 and meter == 4)
        notes.append((beat, 0.2, DRUMS, 36 if is_kick else 38, 110))
        notes += [(beat + part, 0.1, DRUMS, 42, 50 + index * 13 % 60) for part in hats]
        if is_kick and index % 3:
            notes.append((beat, 1.5, 0, root - 12, 90))
        if place == 0 and index % 3:
            notes += [(beat, meter - 0.1, 1, root + step, 70) for step in (12, 19, 24)]
    events = [(0, mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(bpm)))]
    events += [(0, mido.Message("program_change", channel=at, program=to)) for at, to in ((0, 33), (1, index))]
    for beat, length, channel, note, velocity in notes:
        events.append((beat, mido.Message("note_on", channel=channel, note=note, velocity=velocity)))
        events.append((beat + length, mido.Message("note_off", channel=channel, note=note)))
    return sorted(events, key=lambda event: event[0]), meter


def render(out, events, meter):
    track, beats, seconds, beat_length = mido.MidiTrack(), [0], [0], 0.5
    for beat, message in events:
        if seconds[-1] > SECONDS:
            break
        track.append(message.copy(time=round(beat * 480) - round(beats[-1] * 480)))
        seconds.append(seconds[-1] + (beat - beats[-1]) * beat_length)
        beats.append(beat)
        if message.type == "set_tempo":
            beat_length = message.tempo / 1e6
    if seconds[-1] < 35 or sum(map(is_note, track)) < 40:
        return
    track.extend(mido.Message("control_change", channel=each, control=120) for each in range(16))
    with tempfile.NamedTemporaryFile(suffix=".mid") as file:
        mido.MidiFile(ticks_per_beat=480, tracks=[track]).save(file.name)
        options = ["-niq", "-C0", "-r", "25600", "-g", "0.4", "-o", "synth.dynamic-sample-loading=1"]
        subprocess.run(["fluidsynth", *options, "-F", f"{out}.flac", SOUND_FONT, file.name], check=True, timeout=120)
    times = np.interp(np.arange(int(beats[-1])), beats, seconds)
    np.savetxt(f"{out}.beats", times, "%.4f")
    np.savetxt(f"{out}.bars", times[::meter], "%.4f")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vary", action="store_true")
    parser.add_argument("out", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for index, (name, data) in enumerate(song for path in args.files for song in songs(path)):
        events = read(data)
        meters = {(m.numerator, m.denominator) for _, m in events if m.type == "time_signature"} or {(4, 4)}
        share = shares(events)
        # A file played in without a click has a tempo that says nothing about its music.
        if meters not in ({(3, 4)}, {(4, 4)}) or share[0] < max(0.2, 0.8 * share.max()):
            continue
        meter = meters.pop()[0]
        render(args.out / name, events, meter)
        if args.vary and meter == 4 and share[::3].sum() > 0.9:
            vary = (swung, waltzed, drums_alone)[index % 3]
            render(args.out / f"{name}_{vary.__name__}", *vary(events))
    if args.vary:
        for index, bpm in enumerate(range(70, 200, 11)):
            meter, (accent, tick) = 3 + index % 2, ((76, 77), (37, 37), (36, 42))[index % 3]
            render(args.out / f"metronome_{bpm}", metronome(bpm, meter, accent, tick), meter)
        for index in range(24):
            render(args.out / f"groove_{index}", *groove(index))


main()
