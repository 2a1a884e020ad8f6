"""The widgets, driven from Python. test_explorer_browser.py drives them in a browser."""

import json
import re
import threading
from dataclasses import replace
from html import escape

import pandas as pd
import pytest
from explorer_study import HOSTILE, ITEMS, scored_book, write_study
from fake_endpoint import FakeEndpoint

from helpers.benchmarks.files.humans_file import add_humans
from helpers.errors import UserError
from helpers.records import Item, Media
from helpers.review.failures import cards, failure_patterns
from helpers.review.widgets import Answering, Explorer, Tagging, media_loader
from helpers.scoring.frames import score_humans


@pytest.fixture(autouse=True)
def _wait_for_media(monkeypatch):
    monkeypatch.setattr(media_loader, "PATIENCE", 60)


@pytest.fixture
def book(tmp_path):
    items = [item | {"human_accuracy": 0.9} for item in ITEMS]
    return scored_book(write_study(tmp_path, items=items))


def choose(explorer, **filters):
    for name, value in filters.items():
        explorer.filters[name].value = value
    return explorer.rows.tolist()


@pytest.mark.parametrize(
    ("filters", "rows"),
    [
        ({}, [0, 4, 6, 7]),
        ({"benchmark": "mine", "model": "bob"}, [4, 7]),
        ({"status": "", "condition": "text_only"}, [2, 5]),
        ({"status": "", "skill": "angles"}, [0, 1, 2]),
        ({"status": "unparsed"}, [4]),
        ({"status": "refused"}, []),
        ({"text": "üBUNG"}, [4]),
        ({"text": "FIFTY degrees"}, [0]),
        ({"text": r"\frac{100}"}, [0]),
        ({"text": ".*"}, []),
        ({"pattern": "all models wrong"}, [6, 7]),
        ({"pattern": "people right, models wrong"}, [6, 7]),
        ({"pattern": "flipped by an ablation"}, [2]),
        ({"pattern": "scorers disagree"}, []),
    ],
)
def test_filters(book, filters, rows):
    explorer = Explorer(book)
    assert choose(explorer, **filters) == rows
    assert len(explorer.listing.options) == len(rows)
    assert ("No reply passes" in explorer.count.value) == (not rows)


def frame(*rows):
    scores = pd.DataFrame(rows, columns=["id", "model", "condition", "status"])
    return scores.assign(benchmark="b", correct=(scores["status"] == "correct").astype(int))


def test_a_failed_call_is_not_a_wrong_model():
    scores = frame(
        ("1", "a", "base", "wrong"), ("1", "b", "base", "error"), ("1", "a", "cot", "error"),
        ("2", "a", "base", "wrong"), ("2", "b", "base", "refused"), ("2", "c", "base", "error"),
        ("3", "a", "base", "error"), ("3", "a", "cot", "correct"),
    )  # fmt: skip
    assert list(scores.index[failure_patterns.all_models_wrong(scores)]) == [3, 4]
    assert not failure_patterns.flipped_by_ablation(scores, {}).any()


def test_a_flip_is_of_most_repeats():
    statuses = {"base": "correct correct wrong", "cot": "wrong wrong correct"}
    scores = frame(*(("1", "a", c, s) for c, some in statuses.items() for s in some.split()))
    assert list(scores.index[failure_patterns.flipped_by_ablation(scores, {})]) == [3, 4]


def test_a_flip_is_against_the_benchmarks_own_baseline():
    scores = frame(("1", "a", "words", "wrong"), ("1", "a", "layout", "correct"))
    assert list(failure_patterns.flipped_by_ablation(scores, {"b": {"layout": "words"}})) == [
        False,
        True,
    ]


def test_an_absent_scorer_does_not_disagree():
    scores = frame(*[("1", "a", "base", "wrong")] * 4).assign(
        lenient=[0, 1, 0, 0], published=[None, None, 0, None], judge=[None, None, None, 1]
    )
    assert list(failure_patterns.scorers_disagree(scores)) == [False, True, False, True]


def test_peoples_answers_come_before_the_stated_share():
    items = pd.DataFrame({"benchmark": "b", "id": list("123"), "human_accuracy": [1, 0.7, None]})
    humans = pd.DataFrame({"benchmark": "b", "id": "1", "correct": [1, 0], "count": [1, 3]})
    assert failure_patterns.people_accuracy(items, humans).to_dict() == {
        ("b", "1"): 0.25,
        ("b", "2"): 0.7,
    }


def test_a_reply_is_shown_with_media_maths_and_its_answer_marked(book):
    explorer = Explorer(book)
    assert "data:image/png" in explorer.item.value and "data:audio/wav" in explorer.item.value
    assert "<mfrac>" in explorer.reply.value and "<mark>C</mark>" in explorer.reply.value
    explorer.maths.value = False
    assert r"$\frac{100}{2} = 50$" in explorer.reply.value
    explorer.moves["+50"].click()
    assert "Reply 4 of 4" in explorer.count.value and "Item hard" in explorer.item.value


def test_text_stays_text_wherever_it_comes_from(tmp_path):
    texts = dict.fromkeys(["id", "question", "context", "caption", "transcript", "topic"], HOSTILE)
    item = ITEMS[0] | texts | {"options": [HOSTILE, "b", "c"], "skills": [HOSTILE]}
    replies = [(HOSTILE, HOSTILE, HOSTILE, f"{HOSTILE}\nAnswer: A")]
    explorer = Explorer(scored_book(write_study(tmp_path, items=[item], replies=replies)))
    explorer.form.name.value = HOSTILE
    explorer.form.own_type.value = explorer.form.note.value = HOSTILE
    for view in explorer.view.options:
        explorer.view.value = view
        page = explorer.item.value + explorer.reply.value + explorer.count.value
        assert "&lt;script&gt;" in page and "<script" not in page and "<img src=x" not in page


def test_a_lost_image_is_said_and_the_rest_is_shown(tmp_path):
    book = scored_book(write_study(tmp_path))
    (tmp_path / "figure.png").unlink()
    page = Explorer(book).item.value
    assert "The image cannot be shown" in page and "<audio" in page


def test_slow_media_comes_later_and_is_dropped_if_the_user_moves_on(book, tmp_path, monkeypatch):
    monkeypatch.setattr(media_loader, "PATIENCE", 0)
    started, made, arrived = threading.Event(), threading.Event(), threading.Event()

    def locate():
        started.set()
        made.wait(60)
        return tmp_path / "voice.wav"

    load = media_loader.MediaLoader(arrived.set)
    slow = Media("audio", "slow", "slow", locate)
    assert "Preparing the audio" in load(slow).html and started.wait(60)
    load(Media("audio", "passed over", "passed over", pytest.fail))
    load.drop_waiting()
    made.set()
    assert arrived.wait(60) and "<audio" in load(slow).html


def test_the_exact_prompt_and_each_comparison(tmp_path):
    with FakeEndpoint(
        lambda request: "Answer: " + "AAC"[len(request.body["messages"]) // 2]
    ) as api:
        models = [{"name": name, "model": name, "base_url": api.url} for name in ("one", "two")]
        keys = {"models": models, "conditions": ["base", "refinement"], "repeats": 2}
        explorer = Explorer(scored_book(write_study(tmp_path, items=ITEMS[3:], replies=[], **keys)))
    assert len(choose(explorer, status="", model="two", condition="refinement")) == 2
    explorer.view.value = "Exact prompt"
    assert explorer.item.value.count("<b>assistant</b>") == 2
    assert escape(api.requests[0].text) in explorer.item.value
    for view, right, wrong in [
        ("Models", 2, 0), ("Conditions", 1, 1), ("Retry turns", 1, 2), ("Repeats", 2, 0),
    ]:  # fmt: skip
        explorer.view.value = view
        counts = [explorer.reply.value.count(f"rb-{kind}") for kind in ("correct", "wrong")]
        assert (counts, explorer.reply.value.count("rb-current")) == ([right, wrong], 1), view
    turns = explorer.casebook.scores["turn"][choose(explorer, all_turns=True)]
    assert turns.tolist() == [0, 1, 2, 0, 1, 2]


def test_labels_are_saved_at_once_and_found_again(book):
    explorer = Explorer(book)
    form = explorer.form
    assert form.error_type.disabled
    form.name.value = "ann"
    form.own_type.value = "misheard"
    form.verdict.value = "overrule: right"
    form.note.value = "fifty, not fifteen"
    explorer.moves["Next"].click()
    assert (form.error_type.value, form.verdict.index, form.note.value) == ("no label", 0, "")
    assert len((book.workspace.labels / "errors" / "ann.jsonl").read_text().splitlines()) == 3

    again = Explorer(book)
    assert (again.form.name.value, again.form.error_type.value) == ("ann", "misheard")
    assert "misheard · verdict: right · fifty, not fifteen" in again.reply.value
    assert choose(again, labels="overruled") == choose(again, labels="labelled by me") == [0]
    assert choose(again, labels="not labelled by me") == [4, 6, 7]
    again.form.name.value = "ben"
    assert again.rows.tolist() == [0, 4, 6, 7] and again.form.error_type.value == "no label"


def test_a_label_that_cannot_be_saved_is_not_shown_as_saved(book):
    form = Explorer(book).form
    form.name.value = "ann"
    (book.workspace.labels / "errors" / "ann.jsonl").mkdir(parents=True)
    form.error_type.value = "planning"
    assert "Not saved" in form.feedback.value and form.error_type.value == "no label"


def test_a_study_without_replies(tmp_path):
    explorer = Explorer(scored_book(write_study(tmp_path, replies=[])))
    assert choose(explorer, pattern="all models wrong", text="x") == []
    assert "no replies" in explorer.count.value


def test_blind_answers_become_the_human_baseline(book):
    answering = Answering(book)
    assert answering.card.value == ""
    answering.name.value = "ann"
    for item in list(answering.items):
        assert not any(word in answering.card.value for word in ("Key", "triangle", "fifty"))
        right = answering.letters["ABC".index(item.answer)]
        (answering.give_up if item.id == "hard" else right).click()
        answering = Answering(book)  # a restart goes on with the next item
    assert "Done: 4 of 4" in answering.progress.value
    humans = scored_book(book.study_path).humans()
    assert set(humans["person"]) == {"ann"}
    expected = {"triangle": 1, "sum": 1, "hard": 0, "easy": 1}
    assert dict(zip(humans["id"], humans["correct"], strict=True)) == expected


def test_a_typed_answer_is_saved_on_leaving_the_box_and_only_enter_moves_on(tmp_path):
    items = [{"id": name, "question": "Say", "answer": name, "options": []} for name in ("x", "y")]
    answering = Answering(scored_book(write_study(tmp_path, items=items, replies=[])))
    answering.name.value = "ann"
    answering.typed.value = "first"
    assert "Item 1. Done: 1" in answering.progress.value
    answering.typed._handle_custom_msg({"event": "submit"}, [])
    answering.typed.value = "second"
    assert (answering.at, answering.typed.value, [*answering.done.values()]) == (1, "", ["second"])


def test_one_reasoning_type_and_several_skills(book):
    tagging = Tagging(book)
    tagging.name.value = "ann"
    tagging.tags["inductive"].value = tagging.tags["deductive"].value = True
    assert not tagging.tags["inductive"].value
    tagging.field.value = "skills"
    tagging.tags["angles"].value = True
    tagging.own_tag.value = "counting"
    lines = (book.workspace.labels / "tags" / "mine" / "ann.jsonl").read_text().splitlines()
    common = {"format": 1, "id": tagging.items[0].id, "labeller": "ann"}
    assert [json.loads(line) for line in lines[1::2]] == [
        common | {"field": "reasoning_type", "value": "deductive"},
        common | {"field": "skills", "value": "angles;counting"},
    ]
    assert Tagging(book).at == 1


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("benchmark=mine&model=ada&condition=base", [0, 3, 6, 8]),
        ("?grouping=subject&group=geometry&token=secret", [0, 1, 2]),
        ("model=ada&condition=text_only&baseline=base", [2]),
        ("id=hard&status=not+correct", [6, 7]),
    ],
)
def test_a_filter_from_the_report(book, monkeypatch, query, rows):
    assert Explorer(book, query).rows.tolist() == rows
    monkeypatch.setenv("QUERY_STRING", query)
    explorer = Explorer(book)
    assert explorer.rows.tolist() == rows
    assert Explorer(book, explorer.query.value).rows.tolist() == rows


def test_a_filter_that_names_nothing_is_refused(book):
    with pytest.raises(UserError, match=r'no model "adda"\. Did you mean "ada"'):
        Explorer(book, model="adda")
    with pytest.raises(UserError, match='no id "hardd"'):
        Explorer(book, id="hardd")
    explorer = Explorer(book)
    explorer.query.value = "modle=ada"
    assert "not applied" in explorer.problem.value and len(explorer.rows) == 4


def test_the_explorer_follows_the_chosen_scorer_and_names_the_rule(tmp_path):
    (tmp_path / "hum.py").write_text(
        "import reasonbook as rb\n"
        "@rb.scorer('humming')\n"
        "def humming(item, response): return response.startswith('Hmm')"
    )
    explorer = Explorer(scored_book(write_study(tmp_path, plugins=["hum.py"], scorer="humming")))
    assert choose(explorer, status="correct") == [4]
    assert "Right by humming. Wrong by rules" in explorer.reply.value
    assert choose(explorer, scorer="rules") == [1, 2, 3, 5, 8, 9]
    rule = explorer.casebook.scores["rule"][1]
    assert rule and f"by the rule “{escape(rule)}”" in explorer.reply.value
    assert 4 not in choose(explorer, status="", rule=rule) and 1 in explorer.rows


def test_all_of_an_items_images_are_shown(book):
    image = book.item("mine", "triangle").image
    item = Item("two", "A", "phrase", image=image, more_images=(image,))
    assert cards.item_card(item).count("<img") == 2


@pytest.mark.parametrize(
    ("text", "diagrams"),
    [
        ("The grid:\n1 2 3\n4 _ 6\nFill it in.", ["1 2 3\n4 _ 6"]),
        ("| name | age |\n| Ann | 3 |", ["| name | age |\n| Ann | 3 |"]),
        ("See\n```\nleft\n\nright\n```\nthen", ["```\nleft\n\nright\n```"]),
        ("Two lines\nof prose.\n\n两行中文的\n句子在这里", []),
        ("$x = 1$\n$y = 2$", []),
        ("$$\n1 + 2\n= 3\n$$", []),
    ],
)
def test_only_diagrams_get_a_fixed_width(text, diagrams):
    card = cards.item_card(Item("i", "a", "phrase", text))
    assert re.findall(r'(?s)<span class="rb-diagram">(.*?)</span>', card) == diagrams


def test_controls_of_an_item_that_has_gone_do_nothing(book):
    answering = Answering(book)
    answering.name.value = "ann"
    first = answering.letters[0]
    first.click()
    first.click()
    assert len(answering.done) == 1


def test_an_item_whose_image_is_lost_takes_no_answer(tmp_path):
    book = scored_book(write_study(tmp_path, items=ITEMS[:1], replies=[]))
    (tmp_path / "figure.png").unlink()
    answering = Answering(book)
    answering.name.value = "ann"
    assert "takes no answer" in answering.controls.children[0].value


def test_a_benchmark_that_rules_cannot_grade_is_not_offered(book):
    book.benchmarks["mine"].scorer, book.benchmarks["mine"].cannot_ask = "published", "no rules"
    answering, tagging = Answering(book), Tagging(book)
    answering.name.value = "ann"
    assert "not offered: 4" in answering.notice.value and len(tagging.items) == 4


def test_a_key_of_several_options_can_be_answered(book):
    mine = book.benchmarks["mine"]
    mine.items = [replace(book.item("mine", "sum"), answer="A+C")]
    answering = Answering(book)
    answering.name.value = "ann"
    answering.typed.value = "a+c"
    assert score_humans({"mine": add_humans(mine, [], book.workspace)})["correct"].tolist() == [1]
