"""Any wav, mp3, flac or ogg file as mono samples or as bytes to send, or a refusal by name."""

import io
import re

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from helpers.errors import UserError
from helpers.records import Media

RATE = 16_000
SHORTEST_SECONDS, LONGEST_SECONDS = 0.05, 600
SILENCE = 1e-3  # -60 dB of full scale
_OPEN_ENDED = 0x7FFF0000  # a streamed wav claims about this many bytes, or more


def read_samples(media: Media) -> NDArray[np.float32]:
    """Mono samples at 16 kHz."""
    channels, rate = _decode(media)
    mono = channels.mean(axis=1)
    if mono.std() < 0.1 * channels.std(axis=0).max():  # channels in opposite phase cancel
        mono = channels[:, channels.std(axis=0).argmax()]
    samples = soxr.resample(np.ascontiguousarray(mono), rate, RATE) if rate != RATE else mono
    # Floating-point files may go past full scale, and would be clipped.
    return np.asarray(samples / max(1, np.abs(samples).max()), dtype=np.float32)


def audio_bytes(media: Media) -> tuple[str, bytes]:
    """The format and bytes to send. An mp3 or a plain wav goes as it is; all else as wav."""
    path = media.locate()
    info = soundfile.info(path)
    if info.format == "MP3" or (
        (info.format, info.subtype) == ("WAV", "PCM_16") and info.channels <= 2
    ):
        return info.format.lower(), path.read_bytes()
    soundfile.write(buffer := io.BytesIO(), read_samples(media), RATE, "PCM_16", format="WAV")
    return "wav", buffer.getvalue()


def check_audio(media: Media) -> None:
    _decode(media)


def _decode(media: Media) -> tuple[NDArray[np.float32], int]:
    def refusal(fault: str) -> UserError:
        return UserError(f"{media.name}: {fault}")

    path = media.locate()
    try:
        with soundfile.SoundFile(path) as sound:
            rate, log = sound.samplerate, sound.extra_info
            # The header's length is not trusted: streams leave it open, and mp3 only estimates it.
            channels = sound.read(LONGEST_SECONDS * rate + 1, dtype="float32", always_2d=True)
    except (soundfile.SoundFileError, ValueError) as error:
        cause = getattr(error, "error_string", "").strip(". ") or str(error)
        raise refusal(
            f"not readable as audio ({cause}). Save it as wav, mp3, flac or ogg."
        ) from None
    sizes = re.search(r"data : (\d+) \(should be (\d+)\)", log)
    if sizes and 1.01 * int(sizes[2]) < int(sizes[1]) < _OPEN_ENDED:
        raise refusal("the file ends before its audio does. Copy or save it again.")
    if len(channels) > LONGEST_SECONDS * rate:
        raise refusal(f"the audio lasts over the limit of {LONGEST_SECONDS} s. Cut it shorter.")
    if not np.isfinite(channels).all():
        raise refusal("the audio is corrupt: some samples are not numbers. Save it again.")
    if len(channels) < SHORTEST_SECONDS * rate or np.ptp(channels, axis=0).max() < 2 * SILENCE:
        raise refusal("the audio is silent, or too short to hold a word. Record it again.")
    return channels, rate
