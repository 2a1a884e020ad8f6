"""Whether a passage makes a statement true, makes it false, or leaves it open."""

from itertools import pairwise

from helpers.authoring.generators.logic import propositions as logic
from helpers.authoring.generators.logic.propositions import Statement, fact
from helpers.authoring.generators.logic.question_drafts import Draft, Structure, Writer, fill

VERDICTS = ("true", "false", "open")


def _verdict(premises: list[Statement], claim: int) -> str:
    if logic.entails(premises, fact(claim)):
        return "true"
    return "false" if logic.entails(premises, fact(-claim)) else "open"


def _draft(w: Writer, passage: list[str], claim: str, verdict: str, /, **formal: object) -> Draft:
    meanings = {w["verdicts"][name]: name for name in VERDICTS[: w.options]}
    return Draft(
        w.passage(*passage),
        w.say("question", claim=w.say("quoted", text=w.sentence(claim))),
        w["verdicts"][verdict],
        [],
        fill(w["reasons"][verdict], claim=claim),
        tuple(meanings),
        formal,
        meanings,
    )


def _facts(w: Writer) -> tuple[list[Statement], int]:
    stated = [fact(atom if w.coin() else -atom) for atom in (1, 2)]
    return stated, w.rng.choice([1, 2, 3])


def _rules(w: Writer) -> tuple[list[Statement], int]:
    path = logic.chain(w.by_rung(2, 2, 3, 4, 5), w)
    rules = [logic.implication(a, b, w) for a, b in pairwise(path)]
    first, last = path[0], path[-1]
    if w.rung >= 4 and w.coin():
        rules[0] = (w.rng.choice(["if_both", "if_either"]), (first, 6, path[1]))
        rules.append(fact(6 if w.coin() else -6))
    starts = [(first, last), (last, first), (-first, last), (-last, first)]
    given, asked = w.rng.choice(starts[: 2 if w.rung == 2 else 4])
    opening = [fact(given)]
    if w.rung == 5 and w.coin():  # nothing is given outright: reason by cases
        opening = [("either", (given, 7)), logic.implication(7, w.rng.choice(path[1:-1]), w)]
    return w.shuffled(rules) + opening, asked


def conditions(w: Writer) -> Draft:
    wanted = w.rng.choice(VERDICTS[: w.options])
    while True:
        premises, asked = _facts(w) if w.rung == 1 else _rules(w)
        claim = asked if w.coin() else -asked
        if logic.worlds(premises) and _verdict(premises, claim) == wanted:
            break
    scene = logic.draw_scene(w)
    passage, worded = logic.sentences(premises, scene, w), logic.clause(fact(claim), scene, w)
    return _draft(w, passage, worded, wanted, premises=premises, claim=claim)


def comparisons(w: Writer) -> Draft:
    wanted = w.rng.choice(VERDICTS)
    count = w.by_rung(3, 3, 4, 5, 7)
    while True:
        # A tree: everyone is below one person who came before, and only descent settles a pair.
        parents = {at: w.rng.randrange(max(0, at - 2), at) for at in range(1, count)}
        above: dict[int, list[int]] = {0: []}
        for at, parent in parents.items():
            above[at] = [parent, *above[parent]]
        a, b = w.rng.sample(range(count), 2)
        verdict = "true" if a in above[b] else "false" if b in above[a] else "open"
        if verdict == wanted and parents.get(a) != b and parents.get(b) != a:
            break
    names, (more, less) = w.names(count), w.pick("scales")

    def compare(high: int, low: int) -> str:
        if w.rung > 2 and w.coin():
            return fill(less, a=names[low], b=names[high])
        return fill(more, a=names[high], b=names[low])

    pairs = w.shuffled((parent, at) for at, parent in parents.items())
    passage = [w.sentence(compare(*pair)) for pair in pairs]
    return _draft(w, passage, compare(a, b), wanted, pairs=pairs, claim=(a, b))


STRUCTURES = (
    Structure("conditions", conditions, "deductive", (1, 2, 3, 4, 5), most=3),
    Structure("comparisons", comparisons, "deductive", (2, 3, 4, 5), fewest=3, most=3),
)
