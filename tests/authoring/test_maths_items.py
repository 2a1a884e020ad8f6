"""The built-in maths items: their keys, their ceilings and their media."""

import hashlib
import pickle
import subprocess
import sys
from collections import Counter, defaultdict, namedtuple
from itertools import product

import numpy as np
import pytest
from maths_solvers import SOLVERS, numbers
from PIL import Image

from helpers.authoring.generators.maths import ROTA, generate
from helpers.authoring.generators.maths.figure_scene import SIDE, Label

Said = namedtuple("Said", "caption transcript question")
FAMILIES = {family.name: family for _, family in ROTA}
COUNTED = {"count-sides", "count-shapes", "growing-dots", "ruler", "orbit-sum"}
COUNTED |= {"slow-clock", "hands-angle"}


@pytest.fixture(scope="module")
def shipped():
    return generate()


@pytest.fixture(scope="module")
def many():
    return generate(seed=1, size=1800).items


def key_of(item):
    return item.option(item.answer) if item.options else item.answer


def test_the_set_is_the_one_that_was_recorded(shipped):
    content = [
        (
            *(i.id, i.question, i.options, i.answer, i.caption, i.transcript, i.reasoning),
            *(i.image.key, i.audio.key, i.extras["clean_image"].key),
        )
        for i in shipped.items + shipped.examples
    ]
    assert hashlib.sha256(repr(content).encode()).hexdigest()[:16] == "c40f39191f854a10"


def test_the_set_covers_subjects_levels_forms_and_voices(shipped):
    count = {
        name: Counter(i.groups[name] for i in shipped.items) for name in shipped.items[0].groups
    }
    assert list(count["subject"].values()) == [20] * 6
    assert count["level"] == {"1": 48, "2": 24, "3": 24, "4": 24}
    assert count["language"] == {"en": 114, "zh": 6}
    assert min(count["format"].values()) > 50
    assert len({item.extras["voice"] for item in shipped.items}) == 4
    assert len({i.extras["original_question"] for i in shipped.items + shipped.examples}) == 126


def test_a_larger_set_extends_a_smaller_and_a_seed_changes_it(shipped):
    assert generate(size=7).items == shipped.items[:7]
    assert generate(seed=1, size=7).items != shipped.items[:7]
    assert pickle.loads(pickle.dumps(shipped.items)) == shipped.items


def test_the_voice_can_be_chosen(shipped):
    (item,) = generate(size=1, choose_voice=lambda text: "espeak:en").items
    assert item.audio != shipped.items[0].audio and item.image == shipped.items[0].image


def test_a_second_solver_gets_every_key_from_the_words_alone(shipped, many):
    for item in shipped.items + shipped.examples + many[:600]:
        family, said = (
            FAMILIES[item.extras["family"]],
            Said(item.caption, item.transcript, item.question),
        )
        if item.groups["language"] == "zh":
            facts = [item.extras["facts"][name] for name in ("image", "audio", "text")]
            english = Said(*(w.format(**f) for w, f in zip(family.words, facts, strict=False)))
            assert [sorted(numbers(w)) for w in said] == [sorted(numbers(w)) for w in english]
            said = english
        assert str(SOLVERS[family.name](said)) == key_of(item), said
        assert len(set(item.options)) == len(item.options)


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_a_figure_shows_its_facts_and_fits_the_sheet(family):
    figures = [tuple(family.figure(facts).marks) for facts in family.image]
    assert len(set(figures)) == len(figures)
    for facts, marks in zip(family.image, figures, strict=True):
        points = [p for m in marks for p in ([m.centre] if isinstance(m, Label) else m.points)]
        assert np.min(points) > 10 and np.max(points) < SIDE - 10
        written = numbers(" ".join(mark.text for mark in marks if isinstance(mark, Label)))
        assert family.name in COUNTED or set(numbers(str([*facts.values()]))) <= set(written)


def test_ceilings_agree_with_counting_by_hand(shipped):
    for item in shipped.items[:60]:
        family, facts = FAMILIES[item.extras["family"]], item.extras["facts"]
        for shown in ("text", "text+image", "text+audio", "image+audio"):
            ways = [[facts[name]] if name in shown else getattr(family, name) for name in facts]
            answers = [str(family.solve(**a, **b, **c)) for a, b, c in product(*ways)]
            counts = Counter(a for a in answers if a in item.options or not item.options)
            expected = max(counts.values()) / counts.total()
            assert item.extras["ceilings"][shown] == pytest.approx(expected)
        assert item.extras["ceilings"]["text+image+audio"] == 1


def test_the_best_guess_reaches_the_ceiling_and_no_more(many):
    """This fails if facts are not dealt evenly, or if wrong options betray the right one."""
    for hidden, shown in [(1, "text+audio"), (2, "text+image")]:
        hits = []
        for item in many:
            family = FAMILIES[item.extras["family"]]
            deal = [getattr(family, n).index(f) for n, f in item.extras["facts"].items()]
            deal[hidden] = slice(None)
            answers, table = family.outcomes
            counts = Counter(answers[at] for at in table[tuple(deal)])
            hits.append(max(item.options or counts, key=counts.__getitem__) == key_of(item))
        ceiling = np.mean([item.extras["ceilings"][shown] for item in many])
        assert np.mean(hits) == pytest.approx(ceiling, abs=0.03)
        assert ceiling < 0.55


def test_no_letter_is_favoured(many, shipped):
    for items in (many, shipped.items):
        keys = Counter(item.answer for item in items if len(item.options) == 4)
        assert max(keys.values()) / keys.total() < 0.27


def test_items_share_a_figure_in_pairs_with_other_words(shipped):
    words = defaultdict(set)
    for item in shipped.items:
        words[item.image.key].add((item.extras["family"], item.transcript, item.question))
    assert min(map(len, words.values())) >= 2


def test_both_pictures_are_drawn_and_differ(shipped, tmp_path, monkeypatch):
    monkeypatch.setenv("REASONBOOK_CACHE", str(tmp_path))
    item = shipped.items[2]
    pictures = (item.image, item.extras["clean_image"])
    drawn, clean = (np.asarray(Image.open(m.locate()).convert("L")) < 200 for m in pictures)
    assert 0.7 < (drawn & clean).sum() / (drawn | clean).sum() < 0.95


def test_generating_makes_no_media_and_loads_no_model(tmp_path, monkeypatch):
    monkeypatch.setenv("REASONBOOK_CACHE", str(tmp_path))
    code = (
        "import sys; from helpers.generators.maths import generate; generate(); "
        "print([m for m in ('piper', 'torch', 'onnxruntime', 'scipy') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
    assert not list(tmp_path.iterdir())
