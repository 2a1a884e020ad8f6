import hashlib
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from random import Random

import kinship_prover
import logic_provers as provers
import pytest

from helpers.authoring.generators.logic import FORMATS, generate
from helpers.authoring.generators.logic.propositions import clause
from helpers.authoring.generators.logic.question_drafts import Writer
from helpers.records import LETTERS

PROVERS = {
    ("argument analysis", "assumption"): provers.assumption,
    ("argument analysis", "hypothesis"): provers.hypothesis,
    ("argument analysis", "method"): provers.method,
    ("argument analysis", "parallel"): provers.parallel,
    ("artificial language", "cipher"): provers.cipher,
    ("artificial language", "compounds"): provers.glossary,
    ("artificial language", "messages"): provers.glossary,
    ("artificial language", "phrasebook"): provers.glossary,
    ("blood relations", "coded"): kinship_prover.relation,
    ("blood relations", "photograph"): kinship_prover.relation,
    ("blood relations", "relation"): kinship_prover.relation,
    ("blood relations", "who"): kinship_prover.who,
    ("definition matching", "which case"): provers.which_case,
    ("definition matching", "which term"): provers.which_term,
    ("logical sequence", "letters"): provers.letter_series,
    ("logical sequence", "line-up"): provers.line_up,
    ("logical sequence", "numbers"): provers.number_series,
    ("odd one out", "letter groups"): provers.odd_letters,
    ("odd one out", "numbers"): provers.odd_number,
    ("situational judgement", "diagnosis"): provers.diagnosis,
    ("situational judgement", "pattern"): provers.pattern,
    ("situational judgement", "procedure"): provers.procedure,
    ("syllogism", "conclusion"): provers.conclusion,
    ("syllogism", "member"): provers.conclusion,
    ("syllogism", "missing premise"): provers.missing_premise,
    ("syllogism", "two conclusions"): provers.two_conclusions,
    ("textual entailment", "comparisons"): provers.comparisons,
    ("textual entailment", "conditions"): provers.conditions,
}


@pytest.fixture(scope="module")
def default():
    return generate()


@pytest.fixture(scope="module")
def many():
    return generate(seed=7, size=2000).items


def structure(item):
    return item.groups["format"], item.extras["structure"]


def content(item):
    return item.context, item.question, *sorted(item.options)


@pytest.mark.parametrize("wanted", PROVERS, ids=" ".join)
def test_exactly_the_key_is_right(wanted, default, many):
    items = [i for i in [*default.items, *default.examples, *many] if structure(i) == wanted]
    assert {item.groups["language"] for item in items} == {"en", "zh"}
    for item in items:
        verdicts = PROVERS[wanted](item, item.extras["formal"])
        assert [at for at, right in zip(LETTERS, verdicts, strict=False) if right] == [
            item.answer
        ], item


def test_an_item_is_marked_proved_only_where_there_is_a_prover(many):
    for item in many:
        assert item.groups["basis"] == ("proved" if structure(item) in PROVERS else "model-written")


def test_the_provers_read_the_text(default):
    item = next(i for i in default.items if structure(i) == ("syllogism", "conclusion"))
    spoilt = replace(item, context="All poets are cats. No cats are dogs.")
    assert not any(provers.conclusion(spoilt, {}))
    family = kinship_prover.Family("Al is the father of Bo. Bo is Cy's sister. Di is Al's mother.")
    assert family.relatives("Cy", "grandmother") == family.relatives("Cy", "祖母") == {"Di"}
    assert not family.relatives("Cy", "外祖母")


@pytest.mark.parametrize(
    ("statement", "english", "chinese"),
    [
        (
            ("if", (1, -2)),
            {"if P, then not Q", "not Q whenever P"},
            {"如果甲去，那么乙不去", "只要甲去，乙就不去"},
        ),
        (("only_if", (1, 2)), {"P only if Q"}, {"只有乙去，甲才去"}),
        (("unless", (-1, 2)), {"not P unless Q"}, {"除非乙去，否则甲不去"}),
        (("either", (1, 2)), {"either P or Q, or both"}, {"或者甲去，或者乙去（也可能兼而有之）"}),
        (
            ("not_both", (1, 2)),
            {"it cannot be both that P and that Q"},
            {"“甲去”和“乙去”不会同时成立"},
        ),
        (("if_both", (1, 2, 3)), {"if P and Q, then R"}, {"如果甲去，并且乙去，那么丙去"}),
        (("if_either", (1, 2, 3)), {"if P or Q, then R"}, {"只要甲去或者乙去，丙就去"}),
    ],
)
def test_connectives_are_worded_as_the_prover_understands_them(statement, english, chinese):
    scenes = {
        "en": [(a, f"not {a}") for a in "PQR"],
        "zh": [(f"{a}^去", f"{a}^不去") for a in "甲乙丙"],
    }
    for language, expected in [("en", english), ("zh", chinese)]:
        writer = Writer("common", language, 1, 2, Random(0))
        assert {clause(statement, scenes[language], writer) for _ in range(20)} == expected


def test_the_default_set_covers_everything(default, many):
    cells = Counter(
        tuple(item.groups[key] for key in ("format", "language", "difficulty"))
        for item in default.items
    )
    assert len(cells) == 10 * 2 * 5
    assert set(cells.values()) == {2}
    assert len({item.groups["reasoning_type"] for item in default.items}) == 4
    assert {len(item.options) for item in default.items} == {2, 3, 4, 5, 6}
    assert set(map(structure, default.items)) == set(map(structure, many))


def test_examples_are_five_a_format_and_never_items(default):
    assert Counter(e.groups["format"] for e in default.examples) == dict.fromkeys(FORMATS, 5)
    assert not set(map(content, default.examples)) & set(map(content, default.items))
    assert not {e.id for e in default.examples} & {item.id for item in default.items}


def test_items_are_whole_and_distinct(many):
    assert len(set(map(content, many))) == len({item.id for item in many}) == len(many)
    for item in many:
        text = "".join([item.context, item.question, *item.options, item.reasoning])
        assert len(set(item.options)) == len(item.options)
        assert item.reasoning
        assert not any(trace in text for trace in ["$", "^", "|", "['", "None"]), item
        assert any("一" <= c <= "鿿" for c in text) == (item.groups["language"] == "zh"), item


RULES_OF_THUMB = {
    **{
        f"place {at + 1}": lambda options, at=at: [n == at for n in range(len(options))]
        for at in range(6)
    },
    "last": lambda options: range(len(options)),
    "longest": lambda options: [len(option) for option in options],
    "shortest": lambda options: [-len(option) for option in options],
    "most usual length": lambda options: [
        -sum(abs(len(a) - len(b)) for b in options) for a in options
    ],
}


def lead_over_chance(items, rule):
    """In standard errors of a guesser's score."""
    lead = variance = 0
    for item in items:
        scores, chance = list(rule(item.options)), 1 / len(item.options)
        lead += (scores[LETTERS.index(item.answer)] == max(scores)) / scores.count(max(scores))
        lead -= chance
        variance += chance * (1 - chance)
    return lead / variance**0.5


@pytest.mark.parametrize("rule", RULES_OF_THUMB)
def test_position_and_length_predict_nothing(rule, default, many):
    parts = {name: [i for i in many if i.groups["format"] == name] for name in FORMATS}
    for name, items in (parts | {"default": default.items, "all": many}).items():
        assert abs(lead_over_chance(items, RULES_OF_THUMB[rule])) < 3, name


def test_a_telltale_key_would_be_noticed(default):
    padded = [
        replace(i, options=tuple(o + "…" * 9 * (o == i.option(i.answer)) for o in i.options))
        for i in default.items
    ]
    assert lead_over_chance(padded, RULES_OF_THUMB["longest"]) > 3


def test_a_new_seed_gives_new_items_and_a_larger_size_extends(default, many):
    assert len(set(map(content, default.items)) & set(map(content, many[:200]))) <= 2
    assert generate(seed=7, size=30).items == many[:30]


def test_the_recorded_items_are_the_same_on_any_machine():
    """data/replies/logic.jsonl answers these very items. A change here means recording again."""
    shown = "[(i.id, i.context, i.question, i.options, i.answer) for i in generate().items]"
    program = f"from helpers.generators.logic import generate; print(ascii({shown}))"
    output = subprocess.check_output(
        [sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": "1"}
    )
    assert hashlib.sha256(output.strip()).hexdigest()[:16] == "ef5c8aef60fa043c"
