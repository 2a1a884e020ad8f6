"""Kinship. A walk through a family tree gives the statements, and the shortest path the answer."""

from itertools import pairwise

from helpers.authoring.generators.logic.question_drafts import Draft, Structure, Writer, fill

# Steps: U up to a parent, D down to a child, S to a sibling, M to a spouse.
# Each couple and its children.
_HOUSEHOLDS = [
    ((0, 1), (2, 4, 6)),
    ((2, 3), (8, 9, 10)),
    ((4, 5), (11, 12)),
    ((6, 7), (13,)),
    ((14, 15), (3, 16)),
]
PEOPLE = 17


def _steps() -> list[dict[int, str]]:
    steps: list[dict[int, str]] = [{} for _ in range(PEOPLE)]
    for (a, b), children in _HOUSEHOLDS:
        steps[a][b] = steps[b][a] = "M"
        for child in children:
            steps[child] |= {a: "U", b: "U"} | {other: "S" for other in children if other != child}
            steps[a][child] = steps[b][child] = "D"
    return steps


_STEPS = _steps()


class _Family:
    def __init__(self, w: Writer) -> None:
        self.w = w
        self.sex = [int(w.coin()) for _ in range(PEOPLE)]  # 0 a man, 1 a woman
        for (a, b), _ in _HOUSEHOLDS:
            self.sex[b] = 1 - self.sex[a]
        unused = [w.shuffled(w["men"]), w.shuffled(w["women"])]
        self.names = [unused[sex].pop() for sex in self.sex]

    def term(self, start: int, end: int) -> str | None:
        """What `end` is to `start`, if there is a word for it."""
        routes = [[start]]
        for _ in range(3):
            routes = [[*route, person] for route in routes for person in _STEPS[route[-1]]]
            if route := next((route for route in routes if route[-1] == end), None):
                path = "".join(_STEPS[a][b] for a, b in pairwise(route))
                # Chinese has other words for relatives who are reached through a woman.
                through_woman = any(self.sex[person] for person in route[1:-1])
                words = self.w["terms"].get(path)
                return words[(2 * through_woman + self.sex[end]) % len(words)] if words else None
        return None

    def walk(self, length: int) -> list[int]:
        """Different people in a row, whose two ends are relatives with a name."""
        while True:
            walk = [self.w.rng.randrange(PEOPLE)]
            while len(walk) <= length and (free := [p for p in _STEPS[walk[-1]] if p not in walk]):
                walk.append(self.w.rng.choice(free))
            if len(walk) > length and self.term(walk[0], walk[-1]):
                return walk

    def link(self, start: int, end: int) -> str:
        return str(self.w["terms"][_STEPS[start][end]][self.sex[end]])

    def state(self, start: int, end: int) -> str:
        return self.w.say("is", a=self.names[end], term=self.link(start, end), b=self.names[start])

    def ask_relation(self, walk: list[int], context: str) -> Draft:
        w, start, end = self.w, walk[0], walk[-1]
        right = str(self.term(start, end))
        same_sex = [word for words in w["terms"].values() for word in words[self.sex[end] :: 2]]
        return Draft(
            w.passage(w["assumption"], context),
            w.say("how", a=self.names[end], b=self.names[start]),
            right,
            w.shuffled(same_sex),
            self.trace(walk),
        )

    def trace(self, walk: list[int]) -> str:
        links = self.w["of"].join(self.link(a, b) for a, b in pairwise(walk))
        a, b, term = self.names[walk[-1]], self.names[walk[0]], self.term(walk[0], walk[-1])
        return self.w.say("trace", a=a, b=b, links=links, term=term)


def who(w: Writer) -> Draft | None:
    family = _Family(w)
    walk = family.walk(max(w.options, w.by_rung(2, 3, 4, 5, 6)))
    start = walk[0]
    terms = {person: family.term(start, person) for person in walk[1:]}
    asked = w.rng.choice(walk[1:2] if w.rung == 1 else walk[2:])
    # With an unnamed relation among the options, a loose use of "uncle" might fit two people.
    if None in terms.values() or list(terms.values()).count(terms[asked]) > 1:
        return None
    statements = w.shuffled(family.state(a, b) for a, b in pairwise(walk))
    return Draft(
        w.passage(w["assumption"] if w.rung > 1 else "", *statements),
        w.say("who", term=terms[asked], b=family.names[start]),
        family.names[asked],
        [family.names[person] for person in w.shuffled(terms)],
        family.trace(walk[: walk.index(asked) + 1]),
    )


def relation(w: Writer) -> Draft:
    family = _Family(w)
    walk = family.walk(w.by_rung(1, 2, 3, 4, 6))
    statements = [family.state(a, b) for a, b in pairwise(walk)][::-1]
    return family.ask_relation(
        walk, w.passage(*(w.shuffled(statements) if w.rung > 2 else statements))
    )


def photograph(w: Writer) -> Draft:
    family = _Family(w)
    walk = family.walk(w.by_rung(2, 2, 2, 3, 4))
    # Unnamed people could be one and the same, so the speaker says that they are not.
    links = w["of"].join(family.link(a, b) for a, b in pairwise(walk))
    speaker, shown = family.names[walk[0]], family.names[walk[-1]]
    return family.ask_relation(walk, w.say("photograph", b=speaker, a=shown, links=links))


def coded(w: Writer) -> Draft:
    family = _Family(w)
    walk = family.walk(w.by_rung(2, 2, 2, 3, 5))
    links = [family.link(a, b) for a, b in pairwise(walk)][::-1]
    signs = dict(zip(dict.fromkeys(links), w.shuffled("+×÷#@&"), strict=False))
    key = [fill(w["sign"], sign=sign, term=term) for term, sign in w.shuffled(signs.items())]
    names = [family.names[person] for person in reversed(walk)]
    parts = [f"{name} {signs[link]} " for name, link in zip(names, links, strict=False)]
    formula = w.say("formula", formula="".join(parts) + names[-1])
    return family.ask_relation(walk, w.passage(*key, formula))


STRUCTURES = (
    Structure("who", who, "deductive", (1, 2, 3), most=4),
    Structure("relation", relation, "deductive", (2, 3, 4, 5)),
    Structure("photograph", photograph, "deductive", (3, 4, 5)),
    Structure("coded", coded, "deductive", (4, 5)),
)
