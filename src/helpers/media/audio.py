"""Any wav, mp3, flac or ogg file as mono samples or as bytes to send, or a refusal by name."""

import io

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from helpers.errors import UserError
from helpers.records import Media

RATE = 16_000
LONGEST_SECONDS = 600
SILENCE = 1e-3  # -60 dB of full scale


def read_samples(media: Media) -> NDArray[np.float32]:
    """Mono samples at 16 kHz."""
    path = media.locate()
    try:
        with soundfile.SoundFile(path) as sound:
            if (seconds := sound.frames / sound.samplerate) > LONGEST_SECONDS:
                raise UserError(
                    f"{media.name}: the audio lasts {seconds:.0f} s, over the limit of "
                    f"{LONGEST_SECONDS} s. Cut it shorter."
                )
            channels, rate = sound.read(dtype="float32", always_2d=True), sound.samplerate
    except (soundfile.SoundFileError, ValueError) as error:
        raise UserError(
            f"{media.name}: not readable as audio ({error}). Save it as wav, mp3, flac or ogg."
        ) from None
    if not channels.size or np.ptp(channels, axis=0).max() < 2 * SILENCE:
        raise UserError(f"{media.name}: the audio is silent. Record it again.")
    mono = channels.mean(axis=1)
    if mono.std() < 0.1 * channels.std(axis=0).max():  # channels in opposite phase cancel
        mono = channels[:, channels.std(axis=0).argmax()]
    return np.asarray(soxr.resample(mono, rate, RATE) if rate != RATE else mono, dtype=np.float32)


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
    read_samples(media)
