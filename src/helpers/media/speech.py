"""Text as speech: by Piper, by espeak-ng, or by any OpenAI-compatible speech endpoint."""

import io
import json
import os
import re
import shutil
import subprocess
import threading
import wave
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from helpers.errors import UserError
from helpers.records import Media
from helpers.study.extras import require_extra

QUICK_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")
ENGLISH_VOICES = (*QUICK_VOICES, "en_GB-cori-high")
CHINESE_VOICE = "espeak:cmn-latn-pinyin"  # plain "cmn" reads the tone digits aloud in English
PAUSE_SECONDS = 0.25

_PIPER_NAME = re.compile(r"([a-z]{2,3})_([A-Z]{2})-(\w+)-(\w+)")
_one_speaker = threading.Lock()  # media is made from several threads, and a voice loads once


@dataclass(frozen=True)
class SpeechEndpoint:
    """A voice behind BASE_URL/audio/speech."""

    base_url: str
    model: str
    voice: str
    api_key_env: str | None = None

    def __str__(self) -> str:
        return f"{self.model}:{self.voice} at {self.base_url.rstrip('/')}"


Voice = str | SpeechEndpoint  # a string is a Piper voice's name, or "espeak:LANGUAGE"


def is_chinese(text: str) -> bool:
    return bool(re.search(r"[\u4e00-\u9fff]", text))


def voice_for(
    text: str,
    english: Sequence[Voice] = ENGLISH_VOICES,
    chinese: Sequence[Voice] = (CHINESE_VOICE,),
) -> Voice:
    """One of the voices of the text's language, always the same for the same text."""
    voices = chinese if is_chinese(text) else english
    return voices[zlib.crc32(text.encode()) % len(voices)]


def speak(text: str, voice: Voice) -> Media:
    """The speech is made when its file is first needed."""
    name = f'speech of "{text[:40]}"'
    return Media.derived("audio", name, f"speech 1|{voice}|{text}", partial(_write, text, voice))


def _write(text: str, voice: Voice, path: Path) -> None:
    if not re.search(r"\w", text):
        raise UserError(f'There is nothing to speak in "{text}". Give the item a transcript.')
    if isinstance(voice, SpeechEndpoint):
        _by_endpoint(text, voice, path)
    elif voice.startswith("espeak:"):
        _by_espeak(text, voice.removeprefix("espeak:"), path)
    else:
        with _one_speaker:
            _by_piper(text, voice, path)


def _by_piper(text: str, name: str, path: Path) -> None:
    voice = _piper_voice(name)
    from piper import SynthesisConfig

    # Without its random noise Piper makes the same sound each time, as the key promises.
    steady = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0, length_scale=1.1, volume=0.9)
    rate = voice.config.sample_rate
    pause = bytes(2 * int(rate * PAUSE_SECONDS))
    sentences = [chunk.audio_int16_bytes for chunk in voice.synthesize(text, steady)]
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(pause.join([b"", *sentences, b""]))


@cache
def _piper_voice(name: str) -> Any:
    if not (parts := _PIPER_NAME.fullmatch(name)):
        raise UserError(
            f'"{name}" is no voice. Name one of Piper\'s, such as {ENGLISH_VOICES[0]}, '
            "or write espeak:LANGUAGE."
        )
    require_extra("speech", "Making speech")
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperConfig, PiperVoice

    language, region, speaker, quality = parts.groups()
    stem = f"{language}/{language}_{region}/{speaker}/{quality}/{name}.onnx"
    try:
        model, config = (hf_hub_download("rhasspy/piper-voices", f) for f in (stem, f"{stem}.json"))
    except Exception as error:  # the hub's client has no one base class for its failures
        raise UserError(
            f'The voice "{name}" could not be had from rhasspy/piper-voices '
            f"({type(error).__name__}). Check its name and the connection."
        ) from None
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdigit() else 0
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return PiperVoice(session, PiperConfig.from_dict(json.loads(Path(config).read_bytes())))


def _by_espeak(text: str, language: str, path: Path) -> None:
    if not (program := shutil.which("espeak-ng")):
        raise UserError(
            f'The voice "espeak:{language}" needs the program espeak-ng. Install it with your '
            "system's package manager."
        )
    command = [program, "-v", language, "-s", "140", "-b", "1", "-w", str(path), "--stdin"]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    if done.returncode or not path.is_file():
        cause = done.stderr.decode(errors="replace").strip()
        raise UserError(f'espeak-ng could not speak in "{language}": {cause}')


def _by_endpoint(text: str, voice: SpeechEndpoint, path: Path) -> None:
    import openai
    import soundfile

    from helpers.study.api_keys import find_key, without_key
    from helpers.study.endpoint_client import open_client
    from helpers.study.model_spec import ModelSpec

    spec = ModelSpec(
        name=voice.model, model=voice.model, base_url=voice.base_url, api_key_env=voice.api_key_env
    )
    try:
        with open_client(spec).with_options(max_retries=2) as client:
            sound = client.audio.speech.create(
                model=voice.model, voice=voice.voice, input=text, response_format="wav"
            )
        # Written anew: a streamed wav has no length in its header, and some servers send mp3.
        samples, rate = soundfile.read(io.BytesIO(sound.content))
    except openai.OpenAIError as error:
        cause = without_key(str(error), find_key(spec))[:300]
        raise UserError(f"The voice {voice} failed: {cause}") from None
    except soundfile.SoundFileError:
        raise UserError(f"The voice {voice} sent something other than audio.") from None
    soundfile.write(path, samples, rate, "PCM_16")
