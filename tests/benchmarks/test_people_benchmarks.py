from collections import Counter
from itertools import product

import pytest

from helpers.benchmarks.catalogue import chaosnli, ragni

FORMS = ["".join(parts) for parts in product("AIEO", "AIEO", "1234")]


def test_27_of_the_64_forms_have_a_valid_conclusion():
    assert sum(bool(ragni.valid_conclusions(form)) for form in FORMS) == 27


@pytest.mark.parametrize(
    ("form", "conclusions"),
    [
        ("AA1", {"Aac", "Iac", "Ica"}),  # Barbara, and what follows from terms not being empty
        ("AA3", set()),  # the undistributed middle
        ("AA4", {"Iac", "Ica"}),  # Darapti
        ("AO3", {"Oca"}),  # Baroco
        ("EA1", {"Oca"}),  # Fesapo
        ("EE2", set()),
    ],
)
def test_known_syllogisms(form, conclusions):
    assert set(ragni.valid_conclusions(form)) == conclusions


@pytest.mark.mirror
def test_ragnis_people(tmp_path):
    benchmark = ragni.load(tmp_path)
    rates = [item.human_accuracy for item in benchmark.items]
    assert [round(v, 3) for v in (min(rates), sum(rates) / 64, max(rates))] == [0.043, 0.414, 0.885]
    assert Counter(Counter(answer.person for answer in benchmark.humans).values()) == {64: 139}
    assert len(benchmark.extras["published_rates"]) == 12 * 64
    assert not benchmark.published  # rates are not replies


@pytest.mark.mirror
@pytest.mark.parametrize(
    ("name", "size", "rate", "disputed"),
    [("alphanli", 1532, 0.839, 163), ("snli", 1514, 0.657, 378), ("mnli", 1599, 0.561, 508)],
)
def test_chaosnli_is_keyed_by_the_original_label(tmp_path, name, size, rate, disputed):
    benchmark = chaosnli.load(tmp_path, name)
    keys = {item.id: item.answer for item in benchmark.items}
    votes = sum(answer.count for answer in benchmark.humans if answer.response == keys[answer.id])
    assert (len(keys), round(votes / (100 * size), 3)) == (size, rate)
    assert sum(item.human_accuracy for item in benchmark.items) == pytest.approx(votes / 100)
    assert sum(item.groups["majority"] == "differs" for item in benchmark.items) == disputed
