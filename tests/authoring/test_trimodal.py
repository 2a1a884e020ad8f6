"""The pipeline's notebook against a loopback model, and its rules one by one."""

import base64
import csv
import io
import json
import re
from collections import Counter
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
import pytest
import soundfile
from fake_endpoint import FakeEndpoint, Raw, chat, failure
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from rebus_support import write_study

from helpers.authoring.trimodal import checks
from helpers.authoring.trimodal.description import data_statistics, word_count
from helpers.authoring.trimodal.draft import Draft
from helpers.authoring.trimodal.finish import own_media
from helpers.authoring.trimodal.review import read_review, update_review
from helpers.authoring.trimodal.testmini import stratified_sample
from helpers.benchmarks.files.items_file import read_items
from helpers.errors import UserError
from helpers.records import Item
from helpers.study import BenchmarkSpec
from helpers.workspace import BUNDLED

# Each problem's figure has its own width, by which the simulated model knows it.
FATES = ["good", "photo", "garbled", "lossy", "reworded", "invented", "spoiler", "vague", "cut"]


def wav():
    soundfile.write(buffer := io.BytesIO(), np.sin(np.arange(4000) / 5) / 3, 16000, format="WAV")
    return buffer.getvalue()


def fate_of(request):
    for part in request.parts:
        if "image_url" in part:
            picture = base64.b64decode(part["image_url"]["url"].split(",")[1])
            return FATES[Image.open(io.BytesIO(picture)).width - 40]
    return next(fate for fate in FATES if fate in request.text)


def simulated(request):
    if request.path.endswith("/audio/speech"):
        return Raw(wav())
    fate, text = fate_of(request), request.text
    if "Could a teacher" in text:
        return "No." if fate == "photo" else "Yes."
    if "three parts" in text:
        parts = {"descriptive": f"The {fate} square has side 3.", "question": "Find the area."}
        parts["supplementary"] = [] if fate == "lossy" else ["Scale it by 2."]
        return "I cannot." if fate == "garbled" else f"```json\n{json.dumps(parts)}\n```"
    if "Describe" in text:
        return chat(f"A {fate} square.", "length" if fate == "cut" else "stop")
    if "Two people" in text:
        return f"A {fate} square with 7 dots." if fate == "invented" else f"A {fate} square."
    if "Rewrite" in text:
        return "Look. " + re.search("Notes: (.*)", text)[1]
    if "ask for the same" in text:
        return {"reworded": "no", "vague": "Perhaps."}.get(fate, "yes")
    return "yes" if "same facts" in text or fate == "spoiler" else "no"


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Runs the notebook and gives its folder."""
    monkeypatch.setenv("REASONBOOK_CACHE", str(tmp_path / "cache"))
    problems = []
    for at, fate in enumerate(FATES):
        ImageDraw.Draw(figure := Image.new("RGB", (40 + at, 40), "white")).line([5, 5, 35, 35], 0)
        figure.save(tmp_path / f"{fate}.png")
        question = f"The {fate} square has side $3$. Scale it by 2. Find the area."
        problems.append({"id": fate, "question": question, "answer": "36", "image": f"{fate}.png"})
    notebook = BUNDLED / "notebooks" / "interactive" / "build_trimodal.ipynb"
    with FakeEndpoint(simulated) as server:
        models = [{"name": name, "base_url": server.url, "retries": 0} for name in "ab"]
        study = write_study(tmp_path, problems, server, ["base"], models=models)
        usual = dict.fromkeys(["viewer", "first_captioner", "writer", "checker"], "a")
        usual |= {"second_captioner": "b", "speech": server.url}
        usual |= {"study": str(study), "out": str(tmp_path / "out")}

        def run(**parameters):
            scope = {}
            with redirect_stdout(io.StringIO()):
                for cell in json.loads(notebook.read_bytes())["cells"]:
                    if cell["cell_type"] == "code":
                        exec("".join(cell["source"]), scope)
                    if "parameters" in cell["metadata"].get("tags", []):
                        scope |= usual | parameters
            return tmp_path / "out" / "trimodal" / "mine"

        run.server = server
        yield run


def items_in(folder):
    return {i.id: i for i in read_items(BenchmarkSpec(name="x", path=folder / "items.jsonl")).items}


def edit(path, **changes):
    rows = pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig").set_index("id")
    for id_, cells in changes.items():
        for column, text in cells.items():
            rows.loc[id_, column] = text
    rows.to_csv(path, sep=";")  # as some spreadsheets save it


def test_a_problem_with_two_figures_waits_for_review(build, tmp_path):
    path = tmp_path / "items.jsonl"
    good = json.loads(path.read_text().splitlines()[0])
    good["images"] = [good.pop("image"), "photo.png"]
    path.write_text(json.dumps(good))
    folder = build()
    assert "only the first of its figures" in read_review(folder / "review.csv")["good"]["failed"]
    assert not (folder / "items.jsonl").exists()


def test_only_what_passes_or_is_accepted_enters_the_set(build):
    folder = build()
    review = read_review(folder / "review.csv")
    assert {id_: entry["failed"].split(":")[0] for id_, entry in review.items()} == {
        "photo": "filter",
        "garbled": "split",
        "lossy": "check_split",
        "reworded": "check_split",
        "vague": "check_split",
        "invented": "common_content",
        "spoiler": "check_give_away",
        "cut": "caption",
    }
    (item,) = items_in(folder).values()
    assert item.question == "Scale it by 2. Find the area."
    assert item.transcript == "Look. The good square has side 3. A good square."
    assert "$3$" in item.extras["original_question"]
    assert item.extras["clean_image"].key != item.image.key
    assert (np.asarray(Image.open(item.image.locate()).convert("L")) < 128).any()
    assert len(list((folder / "steps").iterdir())) == 8

    asked = len(build.server.requests)
    assert read_review(build() / "review.csv") == review and len(build.server.requests) == asked

    edit(
        folder / "review.csv",
        photo={"decision": "Suitable"},
        spoiler={"decision": "accept", "transcript": "A square of side 3."},
        lossy={"decision": "drop"},
        garbled={"question": "half done", "note": "ask Monday"},
    )
    items = items_in(build())
    assert list(items) == ["good", "photo", "spoiler"]
    assert items["spoiler"].transcript == "A square of side 3."
    review = read_review(folder / "review.csv")
    assert (review["garbled"]["question"], review["garbled"]["note"]) == ("half done", "ask Monday")
    assert (review["lossy"]["decision"], review["photo"]["decision"]) == ("drop", "suitable")
    assert list(pd.read_csv(folder / "counts.csv")["problems"][:4]) == [2, 1, 1, 5]


def test_a_failed_call_holds_its_problem_back_until_it_succeeds(build):
    build.server.respond = lambda r: (
        failure(400) if "Rewrite" in r.text and "good" in r.text else simulated(r)
    )
    folder = build()
    assert "asked again" in read_review(folder / "review.csv")["good"]["failed"]
    assert not (folder / "items.jsonl").exists()
    build.server.respond = simulated
    assert list(items_in(build())) == ["good"] and "good" not in read_review(folder / "review.csv")


def test_own_drawings_and_recordings_are_used_and_checked(build, tmp_path):
    for name in ("drawn", "spoken"):
        (tmp_path / name).mkdir()
    Image.new("RGB", (9, 9), "red").save(drawing := tmp_path / "drawn" / "good.png")
    (recording := tmp_path / "spoken" / "good.wav").write_bytes(b"not sound")
    own = {"drawings": tmp_path / "drawn", "recordings": tmp_path / "spoken"}
    assert "good.wav: not readable" in read_review(build(**own) / "review.csv")["good"]["failed"]
    recording.write_bytes(wav())
    item = items_in(build(**own, speech="recordings"))["good"]
    assert item.image.locate().read_bytes() == drawing.read_bytes()
    assert item.audio.locate().read_bytes() == wav()
    assert items_in(build(**own))["good"].extras["human_audio"].locate().read_bytes() == wav()
    with pytest.raises(UserError, match='no problem has the id "good"'):
        own_media(tmp_path / "drawn", "image", ["other"])


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        (["1,acept,q,t"], 'Did you mean "accept"'),
        (["1,accept,q,"], "needs a transcript"),
        (["1,drop,q,t", "1,accept,q,t"], "listed twice"),
    ],
)
def test_a_slip_in_the_review_list_is_named_and_the_file_kept(tmp_path, rows, fault):
    (path := tmp_path / "review.csv").write_text(
        text := "\n".join(["id,decision,question,transcript", *rows])
    )
    with pytest.raises(UserError, match=rf"review\.csv.*{fault}"):
        update_review(path, [])
    assert path.read_text() == text


@pytest.mark.parametrize("text", ["=1+1", "-3 or 4", "'=x", "'tis", 'a,"b"\nc', "求面积。", "NA"])
def test_any_text_comes_back_from_the_review_list_and_is_no_formula(tmp_path, text):
    draft = Draft(Item("007", "1", "math", text), question=text, failed={"split": "why"})
    update_review(path := tmp_path / "review.csv", [draft])
    assert read_review(path)["007"]["question"] == text
    cells = [cell for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row]
    assert not any(cell.startswith(("=", "-")) for cell in cells)


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        *((reply, True) for reply in ["Yes.", "**yes**", "Answer: Yes", "1", "是的"]),
        *((reply, False) for reply in ["No, it is not.", "Answer: no", "0", "不是"]),
        *((reply, None) for reply in ["", "Nothing", "Yesterday", "12", "0.5", "Not sure, yes?"]),
        *((reply, None) for reply in ["yes or no", "不确定"]),
    ],
)
def test_a_check_passes_only_on_a_plain_verdict(reply, verdict):
    assert checks.read_yes_or_no(reply) is verdict


def test_a_split_keeps_its_latex():
    reply = r'{"Descriptive Information": ["a", "b"], "question": "Is \frac{1}{2} \neq \theta?"}'
    assert checks.read_parts(reply) == ("a b", "", r"Is \frac{1}{2} \neq \theta?")


@given(st.text('{}[]":, \\questionf1', max_size=30))
def test_no_reply_breaks_the_reading_of_a_split(reply):
    parts = checks.read_parts(reply)
    assert parts is None or (len(parts) == 3 and parts[2])


@pytest.mark.parametrize(
    ("speech", "answer", "options", "spoils"),
    [
        ("The area is thirty-six.", "36", (), True),
        ("The side is 6.", "36", (), False),
        ("The side is 5.", "5", (), False),  # the problem says so itself
        ("It is a rhombus.", "B", ("kite", "Rhombus"), True),
        ("It is a rhombus.", "A+B", ("kite", "Rhombus"), True),
        ("Point B is on top.", "B", ("A", "B"), False),
        ("So the answer is the last.", "B", ("A", "B"), True),
    ],
)
def test_speech_that_gives_the_answer_away(speech, answer, options, spoils):
    item = Item("1", answer, "math", "One side is 5.", options=options)
    assert bool(checks.gives_answer_away(speech, item)) is spoils


def test_the_checker_is_told_every_option_of_a_key():
    item = Item("1", "A+C/B", "choice", options=("kite", "square", "rhombus"))
    assert checks.answer_in_words(item) == "kite and rhombus or square"


def test_rewording_may_spell_a_number_but_not_change_it():
    assert not checks.changed_facts("x squared is twenty-five", "$x^2 = 25$")
    assert checks.changed_facts("x is 52", "x is 25") == "it loses 25"
    assert checks.changed_facts("x是25", "x is 25") == "it changes the language"
    assert checks.unspeakable(r"\angle A") and not checks.unspeakable("It costs $5 or $6.")


@given(st.lists(st.sampled_from("aaabbc"), min_size=1, max_size=60), st.integers(1, 70))
def test_testmini_keeps_each_subjects_share(subjects, size):
    items = [Item(str(n), "1", "math", groups={"subject": s}) for n, s in enumerate(subjects)]
    sample = stratified_sample(items, size)
    size = min(size, len(items))
    assert len({item.id for item in sample}) == size
    drawn = Counter(item.groups["subject"] for item in sample)
    assert all(abs(drawn[s] - size * n / len(items)) < 1 for s, n in Counter(subjects).items())
    assert sample == stratified_sample(items, size)


def test_the_statistics_count_keys_among_multiple_choice_only():
    items = [Item(key, key, "choice", options=tuple("vwxyz")) for key in "AABE"]
    table = data_statistics([*items, Item("5", "A", "math")]).set_index("statistic")["share"]
    assert list(table[["multiple choice", "answer A", "answer other"]]) == [0.8, 0.5, 0.25]
    assert (word_count("BF="), word_count("求x的值。")) == (1, 4)
