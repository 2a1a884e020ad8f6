"""What to do, what to look into and what has gone wrong, in a situation at work."""

from itertools import combinations, product

from helpers.authoring.generators.logic.question_drafts import (
    Draft,
    Structure,
    Writer,
    capital,
    fill,
)


def best_action(w: Writer) -> Draft:
    case, name = w.pick("dilemmas"), w.names(1)[0]
    right = w.rng.choice(case["good"])
    situation = fill(case["situation"], name=name)
    return Draft(situation, w.say("should", name=name), right, w.shuffled(case["bad"]), case["why"])


def procedure(w: Writer) -> Draft:
    desk, name = w.pick("desks"), w.names(1)[0]
    count = w.options - 1
    signs, actions = w.rng.sample(desk["signs"], 5), w.rng.sample(desk["actions"], count + 1)
    pool = [
        list(c)
        for size in w.by_rung([1], [1], [1], [1, 2], [2])
        for c in combinations(range(5), size)
    ]
    applies = w.rng.randrange(count + 1)  # the last action is for when no rule applies
    while True:
        rules = w.rng.sample(pool, count)
        present = w.rng.sample(range(5), w.by_rung(1, 1, 2, 3, 3))
        matching = [at for at, rule in enumerate(rules) if set(rule) <= set(present)]
        if [*matching, count][0] == applies:
            break

    def joined(chosen: list[int]) -> str:
        return str(w["also"].join(signs[at] for at in chosen))

    lines = [
        w.say("rule", n=at + 1, signs=joined(r), action=actions[at]) for at, r in enumerate(rules)
    ]
    lines.append(w.say("otherwise", action=actions[-1]))
    meanings = {w.sentence(action): at for at, action in enumerate(actions)}
    return Draft(
        w.passage(
            w.say("follows", name=name, job=desk["job"]),
            *lines,
            w.say("now", signs=w["pause"].join(signs[at] for at in present)),
        ),
        w.say("should", name=name),
        w.sentence(actions[applies]),
        list(meanings),
        w.say("first_match", rule=lines[applies]),
        formal={"rules": rules, "present": present},
        meanings=meanings,
    )


def pattern(w: Writer) -> Draft | None:
    beat, name = w.pick("beats"), w.names(1)[0]
    values = [w.shuffled(feature) for feature in beat["features"]]
    shared = sorted(w.rng.sample(range(3), w.by_rung(1, 1, 1, 2, 2)))
    # Past cases agree in the shared features, and in no other.
    columns = [
        [0] * 3 if at in shared else w.shuffled([0, 1, w.rng.randrange(4)]) for at in range(3)
    ]
    past = list(zip(*columns, strict=True))
    fresh = [case for case in w.shuffled(product(range(4), repeat=3)) if case not in past]
    fitting = [case for case in fresh if not any(case[at] for at in shared)]
    rivals = [case for case in fresh if case not in fitting]

    def word(case: tuple[int, ...]) -> str:
        a, b, c = (values[at][value] for at, value in enumerate(case))
        return w.sentence(fill(beat["case"], a=a, b=b, c=c))

    if len(set(past)) < len(past):
        return None
    meanings = {word(case): case for case in [fitting[0], *rivals[:10]]}
    return Draft.among(
        w.passage(fill(beat["opening"], name=name), *map(word, past)),
        w.say("watch", name=name),
        meanings,
        w.say("in_common", shared=w.listed([values[at][0] for at in shared])),
        formal={"past": past},
    )


def diagnosis(w: Writer) -> Draft | None:
    machine, name = w.pick("machines"), w.names(1)[0]
    faults, signs = w.rng.sample(machine["faults"], w.options), w.shuffled(machine["signs"])
    effects = w.rng.sample(list(combinations(range(5), w.by_rung(1, 1, 2, 2, 3))), w.options)
    seen, absent = list(effects[0]), []
    if w.rung > 3:  # only part of the picture is known, and what is absent counts too
        seen = w.rng.sample(seen, len(seen) - 1)
        absent = w.rng.sample(
            [at for at in range(5) if at not in effects[0]], w.by_rung(0, 0, 0, 2, 1)
        )
    if sum(set(seen) <= set(e) and not set(absent) & set(e) for e in effects) > 1:
        return None
    entries = [
        w.say("causes", fault=fault, signs=w.listed([signs[at] for at in effect]))
        for fault, effect in zip(faults, effects, strict=True)
    ]
    found = w.say("finds", name=name, signs=w.listed([signs[at] for at in seen]))
    if absent:
        found = w.passage(
            found, w.say("rules_out", signs=w.listed([signs[at] for at in absent], "or"))
        )
    return Draft.among(
        w.passage(w.say("manual", machine=machine["name"]), *w.shuffled(entries), found),
        w.say("which_fault"),
        dict(zip(map(capital, faults), effects, strict=True)),
        w.passage(entries[0], w["nothing_else"]),
        formal={"seen": seen, "absent": absent},
    )


STRUCTURES = (
    Structure("diagnosis", diagnosis, "abductive", (1, 2, 3, 4, 5), most=5),
    Structure("best action", best_action, "deductive", (1, 2), proved=False, most=4),
    Structure("procedure", procedure, "deductive", (2, 4, 5), most=5),
    Structure("pattern", pattern, "inductive", (3, 4, 5), most=5),
)
