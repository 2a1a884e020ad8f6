"""An invented term is defined by conditions, and cases are held against it."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from helpers.authoring.generators.logic.question_drafts import Draft, Structure, Writer, fill

# How conditions a to d make up the definition: alternatives, each a list of what is needed.
SHAPES: dict[str, list[dict[int, bool]]] = {
    "one": [{0: True}],
    "both": [{0: True, 1: True}],
    "all_three": [{0: True, 1: True, 2: True}],
    "except": [{0: True, 1: True, 2: False}],
    "one_and_either": [{0: True, 1: True}, {0: True, 2: True}],
    "either_except": [{0: True, 1: True, 3: False}, {0: True, 2: True, 3: False}],
    "two_of_three": [{0: True, 1: True}, {0: True, 2: True}, {1: True, 2: True}],
}


class _Domain:
    """Features of a case. Each is a choice among values or a number, and has one condition."""

    def __init__(self, w: Writer, count: int) -> None:
        self.w, self.words = w, w.pick("domains")
        usable = [f for f in self.words["features"] if w.rung > 1 or "values" in f]
        self.features = w.rng.sample(usable, count)
        self.tests: list[tuple[str, Any]] = [
            ("is", w.rng.choice(feature["values"]))
            if "values" in feature
            else (w.rng.choice(["over", "at_least", "under"]), w.rng.randint(*feature["range"]))
            for feature in self.features
        ]

    def conditions(self) -> dict[str, str]:
        return {
            slot: fill(feature["says"], x=bar if test == "is" else self.w.say(test, n=bar))
            for slot, feature, (test, bar) in zip("abcd", self.features, self.tests, strict=False)
        }

    def case(self, met: Sequence[bool]) -> tuple[str, list[Any]]:
        values = []
        for feature, (test, bar), meets in zip(self.features, self.tests, met, strict=True):
            if test == "is":
                others = [value for value in feature["values"] if value != bar]
                values.append(bar if meets else self.w.rng.choice(others))
            else:
                lowest_high = bar + (test == "over")
                slack = self.w.rng.randint(0, 3)
                is_high = meets != (test == "under")
                values.append(lowest_high + slack if is_high else lowest_high - 1 - slack)
        clauses = [fill(f["says"], x=x) for f, x in zip(self.features, values, strict=True)]
        head = self.w["pause"].join(clauses[:-1])
        return self.w.say("lastly", a=head, b=clauses[-1]) if head else clauses[0], values


def which_case(w: Writer) -> Draft:
    hard = ["either_except", "two_of_three"]
    name = w.rng.choice(
        w.by_rung(["one"], ["both"], ["all_three", "except"], ["except", "one_and_either"], hard)
    )
    shape = SHAPES[name]
    count = 1 + max(at for way in shape for at in way)
    domain, term = _Domain(w, count), w.pick("labels")
    fits = w.rung < 4 or name not in ("two_of_three", "one_and_either") or w.coin()
    cases: dict[bool, list[tuple[bool, ...]]] = {True: [], False: []}
    for met in w.shuffled(product([True, False], repeat=count)):
        cases[any(all(met[at] == need for at, need in way.items()) for way in shape)].append(met)
    chosen = [cases[fits][0], *(cases[not fits] * 8)[:8]]
    meanings = {w.say("case", clauses=text): values for text, values in map(domain.case, chosen)}
    right, *_ = meanings
    term = fill(domain.words["term"], label=term)
    rule = w.say(name, **domain.conditions())
    return Draft.among(
        w.say("definition", noun=domain.words["noun"], term=term, rule=rule),
        w.say("which_is" if fits else "which_is_not", term=term, noun=domain.words["noun"]),
        meanings,
        w.say("only_fit" if fits else "only_misfit", case=right),
        formal={"shape": name, "tests": domain.tests, "fits": fits},
    )


def which_term(w: Writer) -> Draft:
    count = 2 if w.options <= 4 else 3
    domain = _Domain(w, count)
    profiles = w.rng.sample(list(product([True, False], repeat=count)), w.options)
    terms = [fill(domain.words["term"], label=label) for label in w.some("labels", w.options)]
    case, values = domain.case(profiles[0])
    conditions = domain.conditions().values()
    numbered = [w.say("numbered", n=n, condition=c) for n, c in enumerate(conditions, 1)]

    def define(term: str, profile: Sequence[bool]) -> str:
        met = [f"({n})" for n, meets in enumerate(profile, 1) if meets]
        wording = "meets_none" if not met else "meets_all" if all(profile) else "meets_only"
        return w.say(wording, term=term, met=w.listed(met or [""]))

    definitions = [define(*pair) for pair in zip(terms, profiles, strict=True)]
    opening = w.say("criteria", noun=domain.words["noun"], criteria=w["pause"].join(numbered))
    return Draft.among(
        w.passage(opening, *w.shuffled(definitions)),
        w.say("which_term", noun=domain.words["noun"], case=case),
        dict(zip(terms, profiles, strict=True)),
        w.passage(definitions[0], w["this_does"]),
        formal={"tests": domain.tests, "case": values},
    )


STRUCTURES = (
    Structure("which case", which_case, "deductive", (1, 2, 3, 4, 5), most=4),
    Structure("which term", which_term, "deductive", (3, 4, 5)),
)
