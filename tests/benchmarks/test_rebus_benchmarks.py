import hashlib
import pickle
from collections import Counter

import pytest
from matplotlib import font_manager, get_data_path
from PIL import Image

from helpers.authoring.generators.rebus import generate
from helpers.authoring.generators.rebus.scenes import ICONS, leaves
from helpers.benchmarks.catalogue import columbus, rebus, rebus_2024
from helpers.benchmarks.multiple_choice import as_multiple_choice
from helpers.conditions.leaks import contains_answer
from helpers.errors import UserError
from helpers.scoring import is_right


def rights(benchmark, model):
    items = {item.id: item for item in benchmark.items}
    return [
        is_right(items[reply.id], reply) for reply in benchmark.published if reply.model == model
    ]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    return columbus.load(tmp_path_factory.mktemp("raw"))


@pytest.mark.mirror
def test_skill_counts_are_those_of_the_papers_table_2(tmp_path):
    items = rebus.load(tmp_path).items
    assert len(items) == 432
    assert Counter(skill for item in items for skill in item.skills) == {
        "AN": 12, "TO": 14, "QMR": 18, "VMCR": 23, "SS": 35, "FS": 43,
        "LWM": 62, "PW": 78, "SPR": 97, "IR": 301, "TR": 340,
    }  # fmt: skip
    # Seven captions hold the answer as written, and one more between quotation marks.
    assert sum(contains_answer(item.caption, item) for item in items) == 8


@pytest.mark.mirror
def test_columbus_gpt_4o_read_from_its_replies_is_within_a_point_of_its_labels(published):
    labels = Counter(reply.model for reply in published.published if reply.published)
    assert labels == {
        "gpt-4o": 771, "gpt-4o-mini": 681, "gemini-1.5-pro": 613, "gemini-1.5-flash": 621,
    }  # fmt: skip
    verdicts = rights(published, "gpt-4o")
    assert len(verdicts) == 1008 and sum(verdicts) == pytest.approx(771, abs=10)


@pytest.mark.mirror
def test_every_columbus_reply_belongs_to_its_puzzle_and_echoes_no_prompt(published):
    items = {item.id: item for item in published.items}
    for reply in published.published:
        item = items[reply.id]
        options, key = reply.options or item.options, reply.answer or item.answer
        assert options["ABCD".index(key)] == item.option(item.answer)
        assert "[INST]" not in reply.response and "<|im_start|>" not in reply.response
    trials = {(reply.model, reply.condition, reply.id) for reply in published.published}
    assert len(trials) == len(published.published) == 16 * 1008 + 966 + 977
    pairs = published.extras["baselines"].items()
    assert {name for pair in pairs for name in pair} == {trial[1] for trial in trials}


@pytest.mark.mirror
def test_columbus_people(published):
    keys = {item.id: item.answer for item in published.items}
    right = Counter(a.person for a in published.humans if a.response == keys[a.id])
    assert len(published.humans) == 210 and right == {"person 1": 99, "person 2": 101}


@pytest.mark.mirror
def test_rebus_2024_under_naive_matching(tmp_path):
    benchmark = rebus_2024.load(tmp_path)
    assert len({reply.model for reply in benchmark.published}) == 17
    assert (len(benchmark.items), len(benchmark.humans)) == (333, 318)
    for model, percent in {"gpt-4o": 39.3, "gpt-4v": 23.7, "claude-3-opus": 18.0}.items():
        assert round(100 * sum(rights(benchmark, model)) / 333, 1) == percent
    assert not any(reply.response.endswith("]]") for reply in benchmark.published)


def test_the_built_in_puzzles_cover_every_skill_and_give_nothing_away():
    benchmark = generate()
    items = benchmark.items
    counts = Counter(skill for item in items for skill in item.skills)
    assert len(items) >= 100 and set(counts) == set(rebus.SKILLS) and min(counts.values()) >= 10
    assert not [item.id for item in items if contains_answer(item.caption, item)]
    everything = items + benchmark.examples
    assert len({i.answer.lower() for i in everything}) == len(everything)
    assert len({i.caption for i in everything}) == len(everything)


def test_the_built_in_puzzles_are_the_same_everywhere():
    """Recordings are found by these. A deliberate change orphans them."""
    items = as_multiple_choice(generate()).items
    content = [(i.id, i.answer, i.options, i.caption, i.skills, i.image.key) for i in items]
    assert hashlib.sha256(repr(content).encode()).hexdigest()[:16] == "5dca54cf6ee9f862"


def test_a_size_is_a_seeded_draw_and_cannot_exceed_the_puzzles():
    assert generate(size=5).items == generate().items[:5] != generate(seed=1, size=5).items
    with pytest.raises(UserError, match="`size` cannot be 1000"):
        generate(size=1000)


def test_every_puzzle_is_drawn_whole_and_only_when_needed(tmp_path, monkeypatch):
    monkeypatch.setenv("REASONBOOK_CACHE", str(tmp_path))
    items = pickle.loads(pickle.dumps(generate().items))
    assert not list(tmp_path.iterdir())
    font = font_manager.get_font(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf").get_charmap()
    drawn = set()
    for item in items:
        text = "".join(leaves(item.image.locate.write.args[0])) + "".join(ICONS.values())
        assert all(ord(character) in font for character in text), item.id
        with Image.open(item.image.locate()) as picture:
            ink = picture.convert("L").point(lambda grey: grey < 250).getbbox()
            assert min(ink) > 10 and max(ink) < picture.width - 10, item.id
            drawn.add(picture.tobytes())
    assert len(drawn) == len(items)
