"""Reading, making and disturbing sound."""

import io
from decimal import Decimal

import numpy as np
import pytest
import soundfile
from fake_endpoint import FakeEndpoint, Raw, failure
from hypothesis import given
from hypothesis import strategies as st

from helpers.errors import UserError
from helpers.media import audio
from helpers.media.audio import RATE, audio_bytes, check_audio, read_samples
from helpers.media.noise import classroom, with_classroom_noise
from helpers.media.speech import CHINESE_VOICE, SpeechEndpoint, speak, voice_for
from helpers.media.spoken_numbers import numbers_in, numbers_surviving
from helpers.records import Media, user


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REASONBOOK_CACHE", str(tmp_path / "cache"))


def tone(rate=RATE, seconds=0.5):
    return 0.4 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)


def saved(path, samples, rate=RATE, subtype=None):
    soundfile.write(path, samples, rate, subtype)
    return Media.from_file("audio", path)


def pitch(samples, rate):
    return np.fft.rfftfreq(len(samples), 1 / rate)[np.abs(np.fft.rfft(samples)).argmax()]


@pytest.mark.parametrize(
    ("name", "rate", "channels", "subtype"),
    [
        ("a.wav", 8000, 1, "PCM_U8"),
        ("a.wav", 8000, 1, "ULAW"),
        ("a.wav", 44100, 2, "PCM_16"),
        ("a.wav", 96000, 6, "PCM_24"),
        ("a.wav", 11025, 2, "FLOAT"),
        ("a.mp3", 44100, 2, None),
        ("a.mp3", 22050, 1, None),
        ("a.flac", 48000, 8, None),
        ("a.ogg", 32000, 2, "VORBIS"),
        ("a.ogg", 48000, 1, "OPUS"),
    ],
)
def test_any_format_keeps_its_pitch_and_length(tmp_path, name, rate, channels, subtype):
    sound = saved(tmp_path / name, np.tile(tone(rate)[:, None], channels), rate, subtype)
    samples = read_samples(sound)
    assert len(samples) == pytest.approx(RATE / 2, rel=0.15)
    assert pitch(samples, RATE) == pytest.approx(440, abs=3)
    form, content = audio_bytes(sound)
    assert soundfile.info(io.BytesIO(content)).format.lower() == form in ("wav", "mp3")
    sent, sent_rate = soundfile.read(io.BytesIO(content), always_2d=True)
    assert pitch(sent[:, 0], sent_rate) == pytest.approx(440, abs=3)


def test_channels_in_opposite_phase_are_still_heard(tmp_path):
    sound = saved(tmp_path / "a.flac", np.column_stack([tone(44100), -tone(44100)]), 44100)
    assert read_samples(sound).std() == pytest.approx(tone().std(), rel=0.05)


def test_a_float_file_past_full_scale_is_not_clipped(tmp_path):
    samples = read_samples(saved(tmp_path / "a.wav", 1000 * tone(), subtype="FLOAT"))
    assert samples == pytest.approx(tone() / 0.4, abs=1e-3)


def test_the_format_is_told_by_content(tmp_path):
    saved(tmp_path / "a.flac", tone()).locate().rename(tmp_path / "a.wav")
    assert audio_bytes(Media.from_file("audio", tmp_path / "a.wav"))[1].startswith(b"RIFF")


@pytest.mark.parametrize(
    ("samples", "fault"),
    [
        (np.zeros(RATE), "silent"),
        (np.full(RATE, 0.5), "silent"),
        (np.zeros(0), "silent"),
        (tone()[:40], "too short"),
        (np.append(tone(), np.nan), "corrupt"),
        (tone(seconds=2.1), "over the limit of 2 s"),
    ],
)
def test_unusable_sound_is_named(tmp_path, monkeypatch, samples, fault):
    monkeypatch.setattr(audio, "LONGEST_SECONDS", 2)
    with pytest.raises(UserError, match=rf"lesson\.wav: .*{fault}"):
        check_audio(saved(tmp_path / "lesson.wav", samples, subtype="FLOAT"))


@pytest.mark.parametrize("name", ["cut.wav", "cut.flac"])
@pytest.mark.parametrize("share", [0, 0.001, 0.5])
def test_a_file_that_was_cut_off_is_named(tmp_path, name, share):
    path = saved(tmp_path / name, tone(seconds=2)).locate()
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(UserError, match=name):
        check_audio(Media.from_file("audio", path))


def test_a_streamed_wav_with_no_length_is_read(tmp_path):
    path = saved(tmp_path / "a.wav", tone()).locate()
    content = path.read_bytes()
    path.write_bytes(content[:4] + b"\xff" * 4 + content[8:40] + b"\xff" * 4 + content[44:])
    assert len(read_samples(Media.from_file("audio", path))) == RATE / 2


def test_noise_has_the_stated_level_and_is_always_the_same(tmp_path):
    voice, noise = classroom(tone(), RATE, seed=1)
    assert 10 * np.log10(np.mean(voice**2) / np.mean(noise**2)) == pytest.approx(10)
    noisy = with_classroom_noise(clear := saved(tmp_path / "a.wav", tone()))
    first = noisy.locate().read_bytes()
    noisy.locate().unlink()
    assert noisy.locate().read_bytes() == first and noisy.key != clear.key
    assert pitch(read_samples(noisy), RATE) == pytest.approx(440, abs=3)


def test_an_endpoint_is_asked_once_for_each_text(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-this-server")
    mp3 = saved(tmp_path / "a.mp3", tone(24000), 24000).locate().read_bytes()
    with FakeEndpoint(lambda request: Raw(mp3, headers={"content-type": "audio/mpeg"})) as server:
        for _ in range(2):
            samples = read_samples(speak("Hello.", SpeechEndpoint(server.url, "tts", "ash")))
    (request,) = server.requests
    assert request.path == "/v1/audio/speech" and "not-for" not in str(request.headers)
    assert [request.body[key] for key in ("model", "voice", "input")] == ["tts", "ash", "Hello."]
    assert pitch(samples, RATE) == pytest.approx(440, abs=3)


@pytest.mark.parametrize(
    ("reply", "fault"),
    [(failure(400, "no such voice"), "no such voice"), (Raw("<html>"), "other than audio")],
)
def test_an_endpoint_that_gives_no_speech_is_named(reply, fault):
    with FakeEndpoint(lambda request: reply) as server, pytest.raises(UserError, match=fault):
        speak("Hello.", SpeechEndpoint(server.url, "tts", "ash")).locate()


@pytest.mark.parametrize(("text", "fault"), [("Hello.", "is no voice"), (" .", "nothing to speak")])
def test_a_bad_voice_or_text_is_named(text, fault):
    with pytest.raises(UserError, match=fault):
        speak(text, "alice").locate()


@pytest.mark.program("espeak-ng")
def test_chinese_is_spoken_by_espeak():
    short, long = "高是6。", "-长方体的长是5，宽是4，高是6。"
    assert voice_for(short) == CHINESE_VOICE
    lengths = [len(read_samples(speak(text, CHINESE_VOICE))) / RATE for text in (short, long)]
    assert 0.5 < lengths[0] < lengths[1] / 2


@pytest.mark.local_model
def test_speech_past_thirty_seconds_is_transcribed_to_its_end(tmp_path):
    from helpers.models.calls import Call
    from helpers.models.local import load_engine
    from helpers.study.model_spec import ModelSpec

    texts = ["The first angle is 47 degrees.", "The last side is 82 meters long."]
    first, last = (speak(text, "en_US-ljspeech-medium") for text in texts)
    opening = np.tile(np.append(read_samples(first), np.zeros(7 * RATE)), 4)[: 31 * RATE]
    lesson = saved(tmp_path / "lesson.wav", np.append(opening, read_samples(last)))
    heard = {}
    spec = ModelSpec(name="ears", model="openai/whisper-base", processor={"chunk_length": 6})
    calls = [("long", Call((user(lesson),))), ("short", Call((user(last),)))]
    load_engine(spec).complete(calls, heard.__setitem__)
    assert numbers_in(heard["short"].response) == [82]
    found = numbers_in(heard["long"].response)
    assert (found[0], found[-1]) == (47, 82)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("In all, 1,200 people, or 3.5 each.", [1200, Decimal("3.5")]),
        ("Twenty-one, twenty, one", [21, 20, 1]),
        ("a hundred and five, then two thousand three hundred", [105, 2300]),
        ("3,5,7 and sixty, sixteen", [3, 5, 7, 60, 16]),
        ("someone often went for tea", []),
    ],
)
def test_numbers_are_read_in_digits_and_words(text, values):
    assert numbers_in(text) == values


@given(st.integers(0, 999_999))
def test_any_number_spelt_by_another_library_is_read_back(value):
    spell = pytest.importorskip("num2words").num2words
    assert numbers_in(f"It is {spell(value)} units.") == [value]


def test_a_number_survives_only_as_often_as_it_is_heard():
    assert numbers_surviving("4 by 4 by 15", "four by for by 50") == (3, 1)
