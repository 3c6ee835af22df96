"""Renders tracker modules with libopenmpt, and reads their beats from the rows that it plays."""
import ctypes
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

RATE = 32_000
STEP = 64
SECONDS = 90


def play(data: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sound, and the time and number of each row."""
    library = ctypes.CDLL("libopenmpt.so.0")
    create = library.openmpt_module_create_from_memory2
    create.restype = ctypes.c_void_p
    module = ctypes.c_void_p(create(data, ctypes.c_size_t(len(data)), *[None] * 7))
    if not module:
        raise ValueError("libopenmpt cannot read a module")
    block, sound, rows = (ctypes.c_float * STEP)(), [], []
    read = lambda: library.openmpt_module_read_float_mono(module, RATE, ctypes.c_size_t(STEP), block)
    while len(sound) * STEP < SECONDS * RATE and read():
        sound.append(np.array(block))
        rows.append(library.openmpt_module_get_current_row(module))
    library.openmpt_module_destroy(module)
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    return np.concatenate(sound), starts * STEP / RATE, np.array(rows)[starts]


def render(packages: list[Path], out: Path) -> Iterator[tuple[Path, dict]]:
    for package in packages:
        files = [path for path in package.rglob("*") if path.suffix.lower() in (".it", ".mod", ".s3m", ".xm")]
        for number, path in enumerate(sorted(path for path in files if path.is_file())):
            try:
                sound, times, rows = play(path.read_bytes())
            except ValueError as error:
                print(f"left out {path.name}: {error}")
                continue
            # A module states no metre. Only patterns of whole 4/4 bars show where the beats are.
            lengths = rows[:-1][np.diff(rows) < 0] + 1
            if len(sound) < 20 * RATE or len(lengths) == 0 or not np.isin(lengths, (32, 64, 128)).all():
                continue
            row_seconds = np.median(times[2:] - times[:-2]) / 2
            per_beat = next(count for count in (2, 4, 8, 16, 32) if count * row_seconds > 0.32)
            audio = out / f"module-{package.name}-{number}.flac"
            soundfile.write(audio, 0.9 * sound / abs(sound).max(), RATE)
            on = lambda every: times[rows % every == 0].tolist()
            yield audio, {"beats": on(per_beat), "downbeats": on(4 * per_beat)}
