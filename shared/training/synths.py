"""Synthesised instruments and a singing voice, with their settings drawn at random.

Here a note's start and length are in seconds.
"""
import numpy as np
from numba import njit

from score import RATE, Rng, log_uniform, pick

SAW, PULSE, TRIANGLE, SINE, BELL = range(5)

# The first three formants of five vowels, in hertz.
VOWELS = np.array([[800, 1250, 2800], [480, 2100, 2800], [310, 2500, 3200], [480, 850, 2800], [340, 1200, 2600]], float)


@njit(fastmath=True)
def oscillators(
    notes: np.ndarray, size: int, shape: int, voices: int, detune: float, attack: float, decay: float,
    floor: float, release: float, cutoff: float, sweep: float, vibrato: float, seed: int,
) -> np.ndarray:
    """Detuned oscillators through a low-pass filter that closes as the note decays."""
    np.random.seed(seed)
    out = np.zeros(size, np.float32)
    for start, length, pitch, velocity in notes:
        first, hertz = int(start * RATE), 440 * 2 ** ((pitch - 69) / 12)
        phases, rates = np.random.random(voices), np.random.uniform(4.5, 6.5, voices)
        spread = 1 + detune * np.linspace(-1, 1, voices)
        low = band = level = 0.0
        for block in range(0, min(int((length + release) * RATE), size - first - 16), 16):
            time = block / RATE
            fall = np.exp(-time / decay)
            target = min((time + 16 / RATE) / attack, 1) * (floor + (1 - floor) * fall) * min(1, (length + release - time) / release)
            opening = min(6.28 * hertz * cutoff * (1 + sweep * fall) / RATE, 0.95)
            steps = hertz / RATE * spread * (1 + vibrato * min(time * 4, 1) * np.sin(6.28 * rates * time))
            for at in range(first + block, first + block + 16):
                total = 0.0
                for voice in range(voices):
                    phase = phases[voice] + steps[voice]
                    phase -= np.floor(phase)
                    phases[voice] = phase
                    if shape == SAW:
                        total += 2 * phase - 1
                    elif shape == PULSE:
                        total += (phase < 0.3) * 2 - 0.6
                    elif shape == TRIANGLE:
                        total += abs(4 * phase - 2) - 1
                    else:
                        total += np.sin(6.2832 * phase + (shape == BELL) * 3 * fall * np.sin(18.85 * phase))
                low += opening * band
                band += opening * (total - low - band)
                level += 0.2 * (target - level)
                out[at] += low * level * velocity
    return out


@njit(fastmath=True)
def singer(
    notes: np.ndarray, size: int, vowels: np.ndarray, vibrato: float, glide: float, breath: float, consonants: float, seed: int
) -> np.ndarray:
    """One voice that slides from note to note, with a consonant just before most."""
    np.random.seed(seed)
    out, state, formants = np.zeros(size, np.float32), np.zeros((3, 2)), vowels[0].copy()
    sung, level, phase, last_noise = notes[0, 2], 0.0, 0.0, 0.0
    for index in range(len(notes)):
        start, length, pitch, velocity = notes[index]
        following = notes[index + 1, 0] if index + 1 < len(notes) else start + length + 0.3
        vowel, hiss = vowels[np.random.randint(len(vowels))], np.random.random() ** 3
        gap = min(np.random.uniform(0.02, 0.09), 0.4 * (following - start)) * (np.random.random() < consonants)
        for at in range(int(start * RATE), min(int(following * RATE), size)):
            time = at / RATE - start
            is_consonant = start + time > following - gap
            level += 0.004 * (velocity * (time < length) * (0.15 if is_consonant else 1) - level)
            sung += (pitch - sung) / (glide * RATE)
            phase += 440 * 2 ** ((sung + vibrato * min(time * 2.5, 1) * np.sin(35 * time) - 69) / 12) / RATE
            phase -= np.floor(phase)
            noise = np.random.uniform(-1, 1)
            source = level * (2 * phase - 1 + breath * noise)
            for n in range(3):
                formants[n] += 0.003 * (vowel[n] - formants[n])
                opening = 6.28 * formants[n] / RATE
                state[n, 0] += opening * state[n, 1]
                state[n, 1] += opening * (source - state[n, 0] - 0.15 * state[n, 1])
                out[at] += state[n, 1]
            out[at] += 0.5 * source + is_consonant * hiss * (noise - last_noise) * 0.6
            last_noise = noise
    return out


def synth(rng: Rng, notes: np.ndarray, size: int, role: str, is_soft: bool) -> np.ndarray:
    is_slow = role == "pad" or (is_soft and rng.random() < 0.7)
    is_plucked = not is_slow and rng.random() < (0.7 if role == "arpeggio" else 0.35)
    voices = pick(rng, [1, 1, 2] if role == "bass" else [1, 1, 3, 3, 5])
    return oscillators(
        notes, size, pick(rng, [SAW, SAW, SAW, SAW, PULSE, PULSE, TRIANGLE, SINE, BELL]), voices,
        rng.uniform(0.002, 0.012) * (voices > 1),
        log_uniform(rng, 0.02, 0.25) if is_slow else log_uniform(rng, 0.001, 0.015),
        log_uniform(rng, 0.05, 0.4), 0.0 if is_plucked else min(rng.uniform(0.5, 1.5) + 0.3 * is_slow, 1.0),
        log_uniform(rng, 0.08, 0.5) if is_slow else log_uniform(rng, 0.005, 0.2),
        log_uniform(rng, 1.5, 40), pick(rng, [0.0, rng.uniform(1, 10)]),
        rng.uniform(0, 0.015) * (role != "bass" and rng.random() < 0.5), rng.integers(1 << 30),
    )


def voice(rng: Rng, notes: np.ndarray, size: int) -> np.ndarray:
    line = notes[np.diff(notes[:, 0], append=np.inf) > 0.03].copy()
    line[:, 2] += 12 * round((rng.uniform(56, 74) - np.median(line[:, 2])) / 12)
    settings = rng.uniform(0, 0.8), log_uniform(rng, 0.008, 0.04), rng.uniform(0, 0.3), rng.uniform(0.3, 0.95)
    return singer(line, size, VOWELS * rng.uniform(0.85, 1.2), *settings, rng.integers(1 << 30))
