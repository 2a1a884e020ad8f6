"""Series of numbers and letters, stages of a process, and people to be put in order."""

from itertools import accumulate, permutations
from string import ascii_uppercase

from helpers.authoring.generators.logic.question_drafts import Draft, Structure, Writer, capital

Clue = tuple[str, int, int]


def _series(w: Writer) -> tuple[list[int], str]:
    draw = w.rng.randint
    start, step, other, factor = draw(1, 20), draw(2, 9), draw(2, 5), draw(2, 3)
    rule = w.rng.choice(
        w.by_rung(
            ["adds"],
            ["adds", "multiplies"],
            ["grows", "alternates"],
            ["interleaves", "sums"],
            ["multiplies_and_adds", "gaps_multiply"],
        )
    )
    if w.rung == 1:
        start, step = draw(14, 60), w.rng.choice([1, 1, 2, 10])
    if rule == "sums":
        terms = [start, start + step]
        while len(terms) < 7:
            terms.append(terms[-1] + terms[-2])
    elif rule == "interleaves":
        terms = [
            60 + start - other * (n // 2) if n % 2 else start + step * n // 2 for n in range(9)
        ]
    else:
        gaps = {
            "adds": [step] * 5,
            "multiplies": [start * (factor - 1) * factor**n for n in range(5)],
            "grows": [step + other * n for n in range(6)],
            "alternates": [step + other, -other] * 4,
            "multiplies_and_adds": [(start * (factor - 1) + step) * factor**n for n in range(6)],
            "gaps_multiply": [other * (-factor) ** n for n in range(6)],
        }[rule]
        terms = list(accumulate(gaps, initial=start + (900 if rule == "gaps_multiply" else 0)))
    return terms, w.say(rule, step=step, other=other, factor=factor, rise=step + other)


def numbers(w: Writer) -> Draft:
    terms, rule = _series(w)
    gap = len(terms) - 1 if w.rung < 3 or w.coin() else w.rng.randrange(3, len(terms) - 1)
    # Evenly spaced options with the key anywhere among them: its size says nothing.
    spacing = w.rng.randint(5, 9) if w.rung == 1 else w.rng.randint(1, 3)
    lowest = terms[gap] - spacing * w.rng.randrange(w.options)
    options = tuple(str(lowest + spacing * at) for at in range(w.options))
    shown = ", ".join("?" if at == gap else str(term) for at, term in enumerate(terms))
    return Draft(
        w.say("series", terms=shown), w.say("which_number"), str(terms[gap]), [], rule, options
    )


def letters(w: Writer) -> Draft:
    width = w.by_rung(1, 1, 2, 3, 3)
    columns = [
        (w.rng.randrange(26), w.rng.choice([1, 2, 3, -1, -2]), int(w.rung == 5 and w.coin()))
        for _ in range(width)
    ]

    def term(n: int, slips: list[int]) -> str:
        return "".join(
            ascii_uppercase[(start + step * n + growth * n * (n - 1) // 2 + slip) % 26]
            for (start, step, growth), slip in zip(columns, slips, strict=True)
        )

    # Each column's letter is drawn from a run in which the right one may lie anywhere.
    run = w.options if width == 1 else 3
    offsets = [w.rng.randrange(run) for _ in columns]
    wrong = [term(5, [w.rng.randrange(run) - at for at in offsets]) for _ in range(24)]
    steps = [
        f"{step:+d}, {step + growth:+d}, {step + 2 * growth:+d}…" for _, step, growth in columns
    ]
    return Draft(
        w.say("letter_series", terms=", ".join([*(term(n, [0] * width) for n in range(5)), "?"])),
        w.say("which_letters"),
        term(5, [0] * width),
        wrong,
        w.say("letter_steps", steps=" / ".join(steps)),
    )


def stages(w: Writer) -> Draft:
    process = w.pick("processes")
    kept = sorted(w.rng.sample(range(len(process)), w.by_rung(3, 4, 5)))
    steps = [process[at] for at in kept]
    context, orders = "", [" → ".join(order) for order in permutations(steps)]
    if w.rung > 1:
        listed = w.shuffled(steps)
        orders = [", ".join(str(listed.index(s) + 1) for s in o) for o in permutations(steps)]
        context = " ".join(f"({at}) {capital(step)}" for at, step in enumerate(listed, 1))
    reasoning = w.say("natural_order", order=" → ".join(steps))
    return Draft(context, w.say("which_order"), orders[0], w.shuffled(orders[1:])[:8], reasoning)


def _holds(clue: Clue, places: tuple[int, ...]) -> bool:
    kind, a, b = clue
    if kind == "not_at":
        return places[a] != b
    distance = places[b] - places[a]
    if kind == "before":
        return distance > 0
    return distance == 1 if kind == "just_before" else abs(distance) == 2


def line_up(w: Writer) -> Draft:
    count = max(w.options, w.by_rung(3, 3, 4, 5, 5))
    names, truth = w.names(count), tuple(range(count))
    kinds = ["before", "just_before", "not_at", "one_between"][: w.by_rung(1, 1, 2, 3, 4)]
    candidates = [(kind, a, b) for kind in kinds for a, b in permutations(truth, 2)]
    possible, clues = list(permutations(truth)), []
    for clue in w.shuffled(clue for clue in candidates if _holds(clue, truth)):
        if len(left := [places for places in possible if _holds(clue, places)]) < len(possible):
            possible = left
            clues.append(clue)
    asked = w.rng.randrange(count)
    worded = [w.say(kind, a=names[a], b=names[b], place=w["places"][b]) for kind, a, b in clues]
    return Draft(
        w.passage(w.say("line_up", names=w.listed(w.shuffled(names))), *worded),
        w.say("who_at", place=w["places"][asked]),
        names[asked],
        w.shuffled(names),
        w.say("only_order", order=" → ".join(names)),
        formal={"clues": clues, "count": count, "place": asked},
        meanings={name: at for at, name in enumerate(names)},
    )


STRUCTURES = (
    Structure("numbers", numbers, "inductive", (1, 2, 3, 4, 5)),
    Structure("stages", stages, "inductive", (1, 2, 3), proved=False),
    Structure("letters", letters, "inductive", (2, 3, 4, 5)),
    Structure("line-up", line_up, "deductive", (2, 3, 4, 5), most=5),
)
