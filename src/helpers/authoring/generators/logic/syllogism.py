"""All, some and none. Every group is taken to have a member, and the questions say so."""

from itertools import pairwise, permutations

from helpers.authoring.generators.logic.question_drafts import Draft, Structure, Writer

Claim = tuple[str, int, int]  # quantifier, subject, predicate

TERMS = 6
OPPOSITE = {"all": "some_not", "some_not": "all", "none": "some", "some": "none"}
# The regions of a Venn diagram that lie inside each term, as bits.
_INSIDE = [sum(1 << region for region in range(2**TERMS) if region >> t & 1) for t in range(TERMS)]


def _possible(claims: list[Claim]) -> bool:
    emptied, inhabited = 0, list(_INSIDE)
    for quantifier, a, b in claims:
        regions = _INSIDE[a] & (_INSIDE[b] if quantifier in ("none", "some") else ~_INSIDE[b])
        if quantifier in ("all", "none"):
            emptied |= regions
        else:
            inhabited.append(regions)
    return all(regions & ~emptied for regions in inhabited)


def _follows(premises: list[Claim], claim: Claim) -> bool:
    return not _possible([*premises, (OPPOSITE[claim[0]], claim[1], claim[2])])


def _claims(a: int, b: int) -> list[Claim]:
    return [(quantifier, *pair) for quantifier in OPPOSITE for pair in ((a, b), (b, a))]


def _argument(w: Writer) -> tuple[list[Claim], list[Claim]]:
    """A chain of premises, and what follows about its two ends."""
    length = w.by_rung(2, 2, 2, 3, 4)
    while True:
        chain: list[Claim] = []
        for pair in pairwise(range(length + 1)):
            quantifier = w.rng.choice(["all", "all", *OPPOSITE])
            a, b = pair if w.rung < 3 else w.shuffled(pair)
            chain.append((quantifier, a, b))
        if valid := [claim for claim in _claims(0, length) if _follows(chain, claim)]:
            return chain, valid


class _Terms:
    def __init__(self, w: Writer) -> None:
        self.w = w
        self.setting = w.pick("settings")
        self.nouns = w.rng.sample(self.setting["groups"], TERMS)

    def word(self, claim: Claim) -> str:
        return self.w.say(claim[0], a=self.nouns[claim[1]], b=self.nouns[claim[2]])

    def passage(self, premises: list[Claim]) -> str:
        stated = self.w.shuffled(premises) if self.w.rung > 3 else premises
        return self.w.passage(self.setting["opening"], *map(self.word, stated))


def member(w: Writer) -> Draft:
    name, trades = w.names(1)[0], w.some("trades", TERMS)
    depth = w.by_rung(1, 2)
    premises = [("all", at, at + 1) for at in range(depth)] + [("all", 4, 5)] * (w.rung > 1)
    passage = [w.say("every", a=trades[a], b=trades[b]) for _, a, b in w.shuffled(premises)]
    meanings = {w.say("is", name=name, a=trades[at]): at for at in range(depth, TERMS)}
    right, *wrong = meanings
    return Draft(
        w.passage(*passage, w.say("is", name=name, a=trades[0])),
        w.say("must"),
        right,
        w.shuffled(wrong),
        w.say("by_chain", chain=" → ".join([name, *trades[: depth + 1]])),
        formal={"premises": premises},
        meanings=meanings,
    )


def conclusion(w: Writer) -> Draft:
    (premises, valid), terms = _argument(w), _Terms(w)
    last = len(premises)
    near = [c for pair in permutations(range(last + 1), 2) for c in _claims(*pair)[::2]]
    candidates = w.shuffled(_claims(0, last)) + w.shuffled(near)
    wrong = [claim for claim in candidates if not _follows(premises, claim)][:12]
    meanings = {terms.word(claim): claim for claim in [w.rng.choice(valid), *wrong]}
    right, *_ = meanings
    return Draft.among(
        terms.passage(premises),
        w.say("must"),
        meanings,
        w.say("by_denial", claim=w.say("quoted", text=right)),
        formal={"premises": premises},
    )


def two_conclusions(w: Writer) -> Draft:
    wanted, terms = (w.coin(), w.coin()), _Terms(w)
    while True:
        premises, valid = _argument(w)
        invalid = [claim for claim in _claims(0, len(premises)) if claim not in valid]
        first, second = (w.rng.choice(valid if holds else invalid) for holds in wanted)
        if first != second:
            break
    outcomes = [(True, False), (False, True), (True, True), (False, False)]
    meanings = dict(zip(w["outcomes"], outcomes, strict=True))
    right = w["outcomes"][outcomes.index(wanted)]
    return Draft(
        terms.passage(premises),
        w.say("which_of_two", first=terms.word(first), second=terms.word(second)),
        right,
        [],
        w.passage(w.say("by_cases"), right),
        tuple(meanings),
        {"premises": premises, "claims": [first, second]},
        meanings,
    )


def missing_premise(w: Writer) -> Draft:
    (premises, valid), terms = _argument(w), _Terms(w)
    claim, gap = w.rng.choice(valid), premises.pop(w.rng.randrange(len(premises)))
    wrong = [c for c in w.shuffled(_claims(*gap[1:])) if not _follows([*premises, c], claim)]
    meanings = {terms.word(option): option for option in [gap, *wrong]}
    right, *_ = meanings
    quoted = w.say("quoted", text=terms.word(claim))
    return Draft.among(
        terms.passage(premises),
        w.say("which_premise", claim=quoted),
        meanings,
        w.say("by_link", link=w.say("quoted", text=right)),
        formal={"premises": premises, "claim": claim},
    )


STRUCTURES = (
    Structure("member", member, "deductive", (1, 2), most=4),
    Structure("conclusion", conclusion, "deductive", (2, 3, 4, 5)),
    Structure("two conclusions", two_conclusions, "deductive", (3, 4, 5), fewest=4, most=4),
    Structure("missing premise", missing_premise, "deductive", (3, 4, 5), most=4),
)
