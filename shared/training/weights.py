"""Writes dense layers as shared/src/audio/network/dense.rs reads them."""
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).resolve().parents[1] / "src/audio/network"

# A matrix with a row for each input, and a bias for each output.
Dense = tuple[np.ndarray, np.ndarray]


def write(name: str, layers: list[Dense]) -> None:
    """For each layer: a scale and a bias for each output as floats, then the matrix as signed bytes."""
    with open(FOLDER / name, "wb") as file:
        for matrix, bias in layers:
            scale = np.maximum(abs(np.asarray(matrix)).max(axis=0), 1e-9) / 127
            file.write(np.concatenate([scale, bias]).astype("<f4").tobytes())
            file.write(np.round(np.asarray(matrix) / scale).astype(np.int8).tobytes())
