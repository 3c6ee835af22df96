"""Trains the charting network on people's charts, and writes its weights into the crate.

Usage: train_charter.py WORK TRAINING_DATA, where TRAINING_DATA is the Rust example, built with the
listening network's final weights. Each song is heard at several speeds and through several masters.
"""
import json
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
import soundfile
from scipy import signal

import effects
import weights
from examples import run
from score import RATE
from weights import Dense

INPUTS, HIDDEN, LAST = 78, 64, 16
SPEEDS = [0.85, 0.92, 1.0, 1.08, 1.17]
STEPS, BATCH = 1500, 512

# Nine songs are few, so the network is kept from leaning on any one input.
INPUT_DROPOUT, INPUT_NOISE, WEIGHT_DECAY = 0.2, 0.1, 3.0

# How much each of a song's charts says about a sound.
LEVEL_WEIGHTS = {"edit": 1.0, "oni": 1.0, "hard": 0.3}


def near(times: np.ndarray, others: np.ndarray) -> np.ndarray:
    return abs(times[:, None] - others).min(axis=1) < 0.025


def rows(work: Path, program: Path, audio: Path, speed: float) -> np.ndarray:
    """For each sound: the share of the charts that take it, its place in the beat, and the inputs."""
    times = json.loads(audio.with_suffix(".json").read_text())
    sound, rate = soundfile.read(audio, always_2d=True, dtype="float32")
    sped = round(rate * speed / 100) * 100
    sound = signal.resample_poly(sound.mean(axis=1), RATE, sped)
    if speed != 1:
        sound = effects.master(np.random.default_rng(sped), sound)
    found = run(program, "charter", sound, work / "scratch.wav").reshape(-1, 1 + INPUTS)
    seconds, beats = found[:, 0] * sped / rate, np.array(times["beats"])
    levels = {name: np.array(notes) for name, notes in times["notes"].items() if name in LEVEL_WEIGHTS}
    taken = np.average([near(seconds, notes) for notes in levels.values()], 0, [LEVEL_WEIGHTS[name] for name in levels])
    halves, quarters = (np.interp(np.arange(0, len(beats) - 1, step), range(len(beats)), beats) for step in (0.5, 0.25))
    place = np.select([near(seconds, beats), near(seconds, halves), near(seconds, quarters)], [1, 2, 0], 3)
    is_charted = (levels["oni"][0] - 0.1 < seconds) & (seconds < levels["oni"][-1] + 0.1)
    return np.column_stack([taken, place, found[:, 1:]])[is_charted].astype(np.float32)


def odds(layers: list[Dense], inputs: jax.Array) -> jax.Array:
    (first, first_bias), (last, last_bias) = layers
    return (jax.nn.relu(inputs @ first + first_bias) @ last + last_bias)[:, 0]


def train(songs: list[np.ndarray]) -> tuple[list[Dense], np.ndarray]:
    """The layers, and the log odds that a beat, a half and any other place add to a quarter's.

    Only the layers are built in: the generator weighs a sound's place by itself.
    """
    rng = np.random.default_rng(0)
    dense = lambda inputs, outputs: (rng.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32), jnp.zeros(outputs))
    model = [dense(INPUTS, HIDDEN), dense(HIDDEN, LAST)], jnp.zeros(3)
    decays = [(True, False)] * 2, False
    optimiser = optax.adamw(optax.cosine_decay_schedule(5e-3, STEPS), weight_decay=WEIGHT_DECAY, mask=decays)
    state, usual = optimiser.init(model), np.concatenate(songs)[:, 2:].mean(axis=0)

    def loss(model: tuple, batch: jax.Array) -> jax.Array:
        places = jnp.append(0.0, model[1])[batch[:, 1].astype(int)]
        return optax.sigmoid_binary_cross_entropy(odds(model[0], batch[:, 2:]) + places, batch[:, 0]).mean()

    @jax.jit
    def learn(model: tuple, state: optax.OptState, batch: jax.Array) -> tuple[tuple, optax.OptState]:
        change, state = optimiser.update(jax.grad(loss)(model, batch), state, model)
        return optax.apply_updates(model, change), state

    for _ in range(STEPS):
        batch = np.concatenate([song[rng.integers(len(song), size=BATCH // len(songs))] for song in songs])
        kept = rng.random((len(batch), INPUTS)) > INPUT_DROPOUT
        batch[:, 2:] = np.where(kept, batch[:, 2:], usual) + rng.normal(0, INPUT_NOISE, kept.shape)
        model, state = learn(model, state, batch)
    return model


def main(work: Path, program: Path) -> None:
    files = sorted((work / "recordings").glob("chart-*.ogg"))
    layers, places = train([np.concatenate([rows(work, program, audio, speed) for speed in SPEEDS]) for audio in files])
    print("log odds over a quarter beat: beat {:.2f}, half {:.2f}, off the quarters {:.2f}".format(*places))
    weights.write("charter.bin", layers)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
