"""Studio effects on mono sound."""
import numpy as np
from numba import njit
from scipy import signal

from score import RATE, Rng, log_uniform

FRAME = 256


def decibels(gain: float) -> float:
    return 10 ** (gain / 20)


def filtered(sound: np.ndarray, kind: str, hertz: float, order: int = 2) -> np.ndarray:
    return signal.sosfilt(signal.butter(order, hertz, kind, fs=RATE, output="sos"), sound).astype(np.float32)


def resampled(sound: np.ndarray, speed: float) -> np.ndarray:
    return np.interp(np.arange(0, len(sound), speed), np.arange(len(sound)), sound)


def loudness(sound: np.ndarray) -> np.ndarray:
    """The RMS of each 10 ms."""
    return np.sqrt((sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME) ** 2).mean(axis=1))


def levelled(sound: np.ndarray, gain: float) -> np.ndarray:
    """The sound with its louder moments at `gain` decibels."""
    levels = loudness(sound)
    heard = levels[levels >= 0.2 * levels.max()]
    return sound * np.float32(decibels(gain) / max(np.quantile(heard, 0.7), 1e-9))


def reverb(rng: Rng, sound: np.ndarray, wet: float) -> np.ndarray:
    seconds = log_uniform(rng, 0.3, 3)
    time = np.arange(int(seconds * RATE)) / RATE
    room = rng.standard_normal(len(time)) * decibels(-60 * time / seconds) * (time > rng.uniform(0.003, 0.04))
    room = filtered(filtered(room, "lowpass", log_uniform(rng, 2500, 10_000), 1), "highpass", 150)
    return sound + signal.oaconvolve(sound, room * np.float32(wet / np.linalg.norm(room)))[: len(sound)]


def echo(sound: np.ndarray, seconds: float, gain: float) -> np.ndarray:
    out, lag = sound.copy(), int(seconds * RATE)
    for repeat in (1, 2, 3):
        out[repeat * lag :] += gain**repeat * sound[: -repeat * lag]
    return out


def ducking(rng: Rng, kicks: list[float], beat_seconds: float, size: int) -> np.ndarray:
    """The gain of a side chain, which makes everything swell between the kicks."""
    gain, length = np.ones(size, np.float32), int(rng.uniform(0.3, 0.8) * beat_seconds * RATE)
    dip = 1 - rng.uniform(0.4, 1) * (1 - np.linspace(0, 1, length) ** 2) * np.linspace(0, 60, length).clip(0, 1)
    for start in (int(time * RATE) for time in kicks):
        part = gain[start : start + length]
        np.minimum(part, dip[: len(part)], out=part, casting="unsafe")
    return gain


@njit(fastmath=True)
def swept(sound: np.ndarray, hertz: np.ndarray) -> np.ndarray:
    """Through a low-pass filter whose cutoff follows `hertz`."""
    out, one, two = np.empty_like(sound), 0.0, 0.0
    for at in range(len(sound)):
        share = min(6.28 * hertz[at] / RATE, 1)
        one += share * (sound[at] - one)
        two += share * (one - two)
        out[at] = two
    return out


@njit(fastmath=True)
def limited(sound: np.ndarray, ceiling: float, release: float) -> np.ndarray:
    out, peak = np.empty_like(sound), ceiling
    for at in range(len(sound)):
        peak += (0.05 if abs(sound[at]) > peak else 1 / (release * RATE)) * (max(abs(sound[at]), ceiling) - peak)
        out[at] = np.tanh(sound[at] / peak)
    return out


def master(rng: Rng, sound: np.ndarray) -> np.ndarray:
    """What may happen to a finished mix: a sweep, a change of level, a limiter, a poor copy, hiss."""
    sound, time = levelled(sound.astype(np.float32), 0), np.arange(len(sound)) / len(sound)
    if rng.random() < 0.12:
        sound = swept(sound, 300 * 30 ** np.interp(time, [0, rng.uniform(0.2, 1)], rng.permutation([0, 1])))
    if rng.random() < 0.7:
        sound = levelled(limited(sound, log_uniform(rng, 0.7, 4), log_uniform(rng, 0.02, 0.3)), 0)
    if rng.random() < 0.15:
        sound = sound * decibels(-rng.uniform(5, 30) * ((time < rng.random()) == (rng.random() < 0.5)))
    if rng.random() < 0.08:
        sound = filtered(sound, "lowpass", log_uniform(rng, 3000, 9000), 8)
    if rng.random() < 0.1:
        sound = filtered(sound, "highpass", log_uniform(rng, 60, 300))
    if rng.random() < 0.4:
        sound = sound + rng.standard_normal(len(sound), np.float32) * decibels(rng.uniform(-70, -26))
    return 0.9 * sound / abs(sound).max()
