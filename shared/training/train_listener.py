"""Trains the listening network on WORK/examples, and writes its weights into the crate.

Usage: train_listener.py WORK STEPS
`forward` is the same network as shared/src/audio/network/mod.rs, with its layers in the same order.
"""
import pickle
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax

import weights
from examples import INPUT_STEP, OUTPUTS, UNKNOWN
from weights import Dense

BANDS, NOTES = 72, 65
FAST_INPUTS, SLOW_INPUTS, FAST, SLOW = 2 * BANDS, 2 * NOTES + 3, 32, 64
EARLY, CONTEXT, LATE = [1, 2], [1, 2, 3, 5, 8, 13, 21, 34, 55], [1, 2, 4]

# Excerpts in a batch, and steps of 40 ms in each.
BATCH, EXCERPT = 8, 320

# Every fiftieth example is only measured.
CHECK_EVERY = 50

LOSS_WEIGHTS = {"onset": 1.5, "beat": 2.0, "half_bar": 1.5, "downbeat": 1.5, "lead": 1.0, "held": 0.2}
OTHER_LOSS_WEIGHT = 0.5


def initial(rng: np.random.Generator) -> list[Dense]:
    def dense(inputs: int, outputs: int, gain: float = 1.0, bias: float = 0.0) -> Dense:
        matrix = rng.standard_normal((inputs, outputs), np.float32) * np.float32(gain / inputs**0.5)
        return matrix, np.full(outputs, bias, np.float32)

    def blocks(width: int, reaches: list[int]) -> list[Dense]:
        return [layer for _ in reaches for layer in (dense(3 * width, width, 1.4), dense(width, width, 0.2))]

    return [
        dense(FAST_INPUTS, 64), dense(64, FAST), *blocks(FAST, EARLY),
        dense(SLOW_INPUTS, 128), dense(4 * FAST + 128, SLOW), *blocks(SLOW, CONTEXT),
        dense(SLOW, 4 * FAST, 0.5), *blocks(FAST, LATE), dense(FAST, 16, 0.2, -2.5),
    ]


def forward(layers: list[Dense], inputs: jax.Array) -> jax.Array:
    """From [batch, step, input] to the logits at [batch, frame, output]."""
    remaining, (batch, steps, _) = iter(layers), inputs.shape

    def dense(rows: jax.Array) -> jax.Array:
        matrix, bias = next(remaining)
        return (rows.reshape(-1, len(matrix)) @ matrix + bias).reshape(*rows.shape[:2], -1)

    def blocks(rows: jax.Array, reaches: list[int]) -> jax.Array:
        for reach in reaches:
            padded = jnp.pad(rows, ((0, 0), (reach, reach), (0, 0)))
            rows += dense(jax.nn.relu(dense(jnp.concatenate([padded[:, : -2 * reach], rows, padded[:, 2 * reach :]], -1))))
        return rows

    fast = inputs[..., : 4 * FAST_INPUTS].reshape(batch, 4 * steps, -1)
    fast = blocks(dense(jax.nn.relu(dense(fast))), EARLY)
    pitches = jax.nn.relu(dense(inputs[..., 4 * FAST_INPUTS :]))
    slow = blocks(dense(jnp.concatenate([jax.nn.relu(fast).reshape(batch, steps, -1), pitches], -1)), CONTEXT)
    return dense(blocks(fast + dense(slow).reshape(fast.shape), LATE))[..., : len(OUTPUTS)]


def losses(layers: list[Dense], inputs: jax.Array, gains: jax.Array, labels: jax.Array) -> jax.Array:
    errors = optax.sigmoid_binary_cross_entropy(forward(layers, inputs * gains), labels / 250)
    return (errors * (labels != UNKNOWN)).mean(axis=(0, 1))


def varied_gains(rng: np.random.Generator) -> np.ndarray:
    """Smooth gains across the spectrum, so that no one band is relied on."""
    curve = lambda size: np.interp(np.linspace(0, 5, size), range(6), np.exp(rng.normal(0, 0.15, 6)))
    return INPUT_STEP * np.concatenate([*[curve(BANDS)] * 8, *[curve(NOTES)] * 2, np.ones(3)], dtype=np.float32)


def main(work: Path, steps: int) -> None:
    examples = [tuple(np.load(path).values()) for path in sorted((work / "examples").iterdir())]
    checks = [np.stack(column) for column in zip(*examples[::CHECK_EVERY])]
    del examples[::CHECK_EVERY]
    rng = np.random.default_rng(0)
    schedule = optax.warmup_cosine_decay_schedule(0, 3e-3, 200, steps, 2e-5)
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adamw(schedule, b2=0.99, weight_decay=0.05))
    importance = np.array([LOSS_WEIGHTS.get(name, OTHER_LOSS_WEIGHT) for name in OUTPUTS], np.float32)
    layers = initial(rng)
    state = optimiser.init(layers)

    @jax.jit
    def learn(layers: list[Dense], state: optax.OptState, *batch: jax.Array) -> tuple[list[Dense], optax.OptState]:
        change, state = optimiser.update(jax.grad(lambda at: losses(at, *batch) @ importance)(layers), state, layers)
        return optax.apply_updates(layers, change), state

    def excerpt() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        inputs, labels = examples[rng.integers(len(examples))]
        start = np.clip(rng.integers(-50, len(inputs) - EXCERPT + 50), 0, len(inputs) - EXCERPT)
        return inputs[start : start + EXCERPT], varied_gains(rng)[None], labels[4 * start : 4 * (start + EXCERPT)]

    check = jax.jit(losses)
    for step in range(1, steps + 1):
        layers, state = learn(layers, state, *map(np.stack, zip(*(excerpt() for _ in range(BATCH)))))
        if step % 1000 == 0 or step == steps:
            measured = check(layers, checks[0], np.float32(INPUT_STEP), checks[1])
            print(step, *(f"{name} {loss:.4f}" for name, loss in zip(OUTPUTS, measured)), flush=True)
            (work / "listener.pickle").write_bytes(pickle.dumps(jax.device_get(layers)))
    weights.write("listener.bin", layers)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
