"""The modality conditions as a server receives them, and the notebook that compares them."""

import base64
import json
import math
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import soundfile
import yaml
from fake_endpoint import FakeEndpoint
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from rebus_support import ask, run_notebooks, write_study
from scipy.stats import binom

from helpers.authoring.generators.maths import generate
from helpers.benchmarks.catalogue import mathv
from helpers.conditions import Setting, find_condition
from helpers.conditions.modality import FACTS_SHOWN, SUBSETS, spoken_whole
from helpers.conditions.templates import Templates
from helpers.errors import UserError
from helpers.media.page import as_page
from helpers.records import media_in
from helpers.report.chapter import read_parts
from helpers.stats.ceiling import leak_p
from helpers.stats.shapley import shapley_values
from helpers.workspace import DATA, Workspace

INPUTS = ["text", "image", "audio"]
N = 24


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REASONBOOK_CACHE", str(tmp_path / "cache"))


def write_media(folder, *names):
    for shade, name in enumerate(names):
        if name.endswith(".png"):
            Image.new("RGB", (8, 8), (shade, 0, 0)).save(folder / name)
        else:
            soundfile.write(folder / name, 0.3 * np.sin(np.arange(4000) / (3 + shade)), 16000)


def received(request):
    """The bytes of each image and sound."""
    images = [p["image_url"]["url"].split(",")[1] for p in request.parts if "image_url" in p]
    sounds = [p["input_audio"]["data"] for p in request.parts if "input_audio" in p]
    return [base64.b64decode(data) for data in images + sounds]


def one_item(folder):
    files = {"image": "hand.png", "audio": "tts.wav"}
    files |= {"clean_image": "clean.png", "human_audio": "person.wav"}
    write_media(folder, *files.values())
    words = {"question": "REDUCED", "original_question": "WHOLE", "transcript": "SPOKEN"}
    return {"id": "1", "answer": "B", "options": ["ten", "six"], **words, **files}


@pytest.mark.parametrize(
    ("condition", "files", "words"),
    [
        ("base", "hand.png tts.wav", "REDUCED"),
        ("no_audio", "hand.png", "REDUCED"),
        ("no_image", "tts.wav", "REDUCED"),
        ("no_text", "hand.png tts.wav", ""),
        ("text_only", "", "REDUCED"),
        ("image_only", "hand.png", ""),
        ("audio_only", "tts.wav", ""),
        ("options_only", "", ""),
        ("clean_image", "clean.png tts.wav", "REDUCED"),
        ("clean_no_audio", "clean.png", "REDUCED"),
        ("original_text", "hand.png tts.wav", "WHOLE"),
        ("original", "clean.png", "WHOLE"),
        ("transcript", "hand.png", "REDUCED SPOKEN"),
        ("human_audio", "hand.png person.wav", "REDUCED"),
    ],
)
def test_a_server_receives_the_right_bytes_and_words(tmp_path, condition, files, words):
    with FakeEndpoint() as server:
        ask(write_study(tmp_path, [one_item(tmp_path)], server, [condition]))
    (request,) = server.requests
    assert received(request) == [(tmp_path / name).read_bytes() for name in files.split()]
    assert [w for w in ("REDUCED", "WHOLE", "SPOKEN") if w in request.text] == words.split()
    assert "B. six" in request.text


def test_a_cascade_gets_words_for_audio_and_says_that_it_is_one(tmp_path):
    with FakeEndpoint(lambda r: "SPOKEN" if r.body["model"] == "ears" else "B") as server:
        models = [
            {"name": "m", "base_url": server.url, "transcriber": "ears"},
            {"name": "ears", "base_url": server.url, "modalities": ["audio"]},
        ]
        conditions = ["base", "transcript"]
        replies = ask(
            write_study(tmp_path, [one_item(tmp_path)], server, conditions, models=models)
        )
    listening, reading = server.requests  # a faultless cascade makes the same call as `transcript`
    assert received(listening) == [(tmp_path / "tts.wav").read_bytes()]
    assert received(reading) == [(tmp_path / "hand.png").read_bytes()] and "SPOKEN" in reading.text
    assert {reply.model for reply in replies} == {"m + ears (cascade)"}


def test_silence_in_the_last_item_is_named_before_any_call(tmp_path):
    soundfile.write(tmp_path / "quiet.flac", np.zeros(8000), 8000)
    items = [first := one_item(tmp_path), first | {"id": "2", "audio": "quiet.flac"}]
    with FakeEndpoint() as server, pytest.raises(UserError, match=r"quiet\.flac.*silent"):
        ask(write_study(tmp_path, items, server, ["base"]))
    assert not server.requests


def test_one_medium_holds_everything_and_the_text_nothing():
    benchmark = generate(size=1)
    item, setting = benchmark.items[0], Setting(benchmark, Templates(), None)
    for condition, kind in [("all_as_image", "image"), ("all_as_speech", "audio")]:
        ((_, (medium, text)),) = find_condition(condition).build(item, setting)
        assert medium.kind == kind and not any(character.isdigit() for character in text)
    spoken = spoken_whole(item, setting)
    assert all(p in spoken for p in (item.caption, item.transcript, item.question, *item.options))
    noisy = media_in(find_condition("noisy_audio").build(item, setting))
    assert noisy[0] == item.image and noisy[1].key != item.audio.key


@pytest.mark.parametrize("text", ["word " * 200, "x" * 400, "长方体" * 80])
def test_a_page_grows_to_hold_its_text(text):
    ink = np.asarray(Image.open(as_page(None, text).locate()).convert("L")) < 128
    assert len(ink) > 350 and ink[-70:].any()
    assert not ink[:, -20:].any() and not ink[-15:].any()


def test_the_shipped_study_has_the_whole_grid():
    runs = yaml.safe_load((DATA / "studies" / "maths.yaml").read_bytes())["runs"]
    assert {c for run in runs for c in run["conditions"]} >= FACTS_SHOWN.keys() - {"human_audio"}


@given(st.lists(st.floats(0, 1), min_size=8, max_size=8))
def test_shapley_values_are_the_mean_gain_over_all_orders(scores):
    worth = dict(zip(SUBSETS, scores, strict=True))
    values = shapley_values(pd.DataFrame([worth]), INPUTS).iloc[0]

    def of(present):
        return worth["+".join(name for name in INPUTS if name in present)]

    for name in INPUTS:
        befores = [order[: order.index(name)] for order in permutations(INPUTS)]
        gains = [of([*before, name]) - of(before) for before in befores]
        assert values[name] == pytest.approx(np.mean(gains), abs=1e-9)


@pytest.mark.parametrize(("n", "right"), [(20, 0), (20, 9), (20, 20), (3000, 790)])
def test_the_leak_test_is_binomial_for_equal_ceilings(n, right):
    p = leak_p(np.arange(n) < right, np.full(n, 0.25), np.arange(n))
    assert p == pytest.approx(binom.sf(right - 1, n, 0.25), rel=0.03)


def test_repeats_of_one_lucky_guess_are_no_evidence_of_a_leak():
    assert leak_p([1] * 10, [0.25] * 10, ["a"] * 10) == pytest.approx(0.25)
    assert leak_p([1, 1, 0], [0.5, 0.2, 0.1], [0, 1, 2]) == pytest.approx(0.15)


def simulated(request):
    """ "fair" needs the figure and the speech. "cheat" has the answers by heart."""
    model, media = request.body["model"], received(request)
    if model == "ears":
        return "It is twelve by 50."
    knows = model == "cheat" or (media and "twelve" in request.text) or "step by" in request.text
    return "Answer: B" if knows else "Answer: A"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    write_media(folder, "a.wav", *(f"{n}.png" for n in range(N)))
    ceilings = {shown: 1 if "image+audio" in shown else 0.5 for shown in SUBSETS}
    items = [
        {"id": str(n), "question": f"Problem {n}", "options": ["x", "y"], "answer": "B"}
        | {"image": f"{n}.png", "audio": "a.wav", "transcript": "It is 12 by 15."}
        | {"level": str(n % 2), "subject": f"$_{n % 3}", "extras": {"ceilings": ceilings}}
        | ({"extras": {"ceilings": ceilings, "tuned_on": True}} if n < 4 else {})
        for n in range(N)
    ]
    with FakeEndpoint(simulated) as server:
        models = [
            {"name": n, "base_url": server.url, "transcriber": "ears"} for n in ("fair", "cheat")
        ]
        models.append({"name": "ears", "base_url": server.url, "modalities": ["audio"]})
        study = write_study(folder, items, server, [*SUBSETS.values(), "cot"], models=models)
        return run_notebooks(study, "01", "02", "03", "10", "11")


def table(out, name, *index):
    frame = pd.read_csv(out / "figures" / "tables" / f"{name}.csv")
    return frame.replace(r" \+ ears \(cascade\)", "", regex=True).set_index(list(index))


def test_the_notebook_finds_what_was_planted(out):
    deltas = table(out, "ablation_modality", "model", "condition")["delta"]
    assert [deltas["fair", c] for c in ("no_audio", "no_image", "no_text")] == [-1, -1, 0]
    shares = table(out, "modality_shapley", "model", "solver", "input")
    assert [shares["share"]["fair", "model", name] for name in INPUTS] == [0, 0.5, 0.5]
    assert shares["delta"]["fair", "ceiling", "image"] == 0.25
    assert math.isnan(shares["share"]["cheat", "model", "text"])
    assert table(out, "spoken_numbers", "condition")["share"]["base"] == 0.5
    assert table(out, "by_subject_mine", "model", "subject")["n"]["fair"].sum() == 4 * N


def test_the_headline_leaves_out_the_items_that_were_tuned_on(out):
    parts = table(out, "modality_held_out", "model", "condition", "part").sort_index()["n"]
    parts = parts["fair", "base"]
    assert parts.to_dict() == {"held out": N / 2 - 2, "tuned on": 2}
    entries = read_parts(Workspace(out))["10_ablation_modality"]["entries"]
    assert f"of the {N // 2 - 2} held-out items" in json.dumps(entries)


def test_only_the_model_that_beats_the_ceiling_is_named(out):
    leaks = table(out, "modality_leaks", "model")["p_holm"]
    assert leaks["cheat"].max() < 1e-4 and leaks["fair"].min() == 1
    entries = read_parts(Workspace(out))["10_ablation_modality"]["entries"]
    warnings = json.dumps([entry for entry in entries if entry["kind"] == "warning"])
    assert "cheat" in warnings and "fair" not in warnings


def test_the_notebook_says_so_when_it_has_nothing_to_compare(tmp_path):
    with FakeEndpoint() as server:
        study = write_study(
            tmp_path, [{"id": "1", "question": "?", "answer": "2"}], server, ["base"]
        )
        out = run_notebooks(study, "01", "02", "03", "10")
    (entry,) = read_parts(Workspace(out))["10_ablation_modality"]["entries"]
    assert entry["text"].startswith("No model answered")


@pytest.mark.mirror
def test_mathv_has_the_published_counts(tmp_path):
    whole, mini = mathv.load(tmp_path, "test"), mathv.load(tmp_path, "testmini")
    assert (len(whole.items), len(mini.items)) == (3040, 304)
    assert all(item.image for item in mini.items)
    assert not any("<image" in item.question for item in whole.items)
    runs = pd.DataFrame([(r.model, r.condition, r.published) for r in whole.published])
    counts = runs.groupby([0, 1])[2].sum()
    expected = [537, 436, 474, 384, 442, 437, 338, 296, 248]
    assert [counts[run] for run in mathv.RUNS.values()] == expected
