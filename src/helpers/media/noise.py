"""Speech as it would sound from the back of a classroom."""

from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from helpers.records import Media

SIGNAL_TO_NOISE_DB = 10
ECHO_SECONDS = 0.4  # until the echo is 60 dB down
TALKERS = 6

Samples = NDArray[np.floating]


def with_classroom_noise(speech: Media) -> Media:
    recipe = f"classroom 1|{SIGNAL_TO_NOISE_DB} dB|{speech.key}"
    return Media.derived("audio", f"{speech.name}, with noise", recipe, partial(_write, speech))


def _write(speech: Media, path: Path) -> None:
    import soundfile

    from helpers.media.audio import RATE, read_samples

    voice, noise = classroom(read_samples(speech), RATE, int(speech.key[:8], 16))
    mix = voice + noise
    soundfile.write(path, 0.9 * mix / np.abs(mix).max(), RATE, "PCM_16")


def classroom(speech: Samples, rate: int, seed: int) -> tuple[Samples, Samples]:
    """The speech with the room's echo, and the chatter and ventilation to add to it."""
    random, length = np.random.default_rng(seed), len(speech)
    times = np.arange(int(ECHO_SECONDS * rate)) / rate
    room = random.standard_normal(len(times)) * 10 ** (-3 * times / ECHO_SECONDS)
    room *= 0.4 / np.linalg.norm(room)
    room[0] = 1
    size = 1 << (length + len(room)).bit_length()
    voice = np.fft.irfft(np.fft.rfft(speech, size) * np.fft.rfft(room, size))[:length]

    # Chatter is the speech backwards at other pitches: it sounds like talk and holds no word.
    positions = np.arange(length)
    chatter = np.zeros(length)
    for _ in range(TALKERS):
        taken = (random.uniform(0, length) + positions * random.uniform(0.75, 1.35)) % length
        chatter += np.interp(taken, positions, voice[::-1])
    spectrum = np.fft.rfft(random.standard_normal(size))
    fan = np.fft.irfft(spectrum / np.sqrt(np.maximum(np.fft.rfftfreq(size, 1 / rate), 50)))[:length]
    noise = _at_unit_power(chatter) + 0.5 * _at_unit_power(fan)
    power = np.mean(voice**2) / 10 ** (SIGNAL_TO_NOISE_DB / 10)
    return voice, _at_unit_power(noise) * np.sqrt(power)


def _at_unit_power(samples: Samples) -> Samples:
    return np.asarray(samples / max(float(np.sqrt(np.mean(samples**2))), 1e-12))
