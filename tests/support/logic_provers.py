"""Second opinions on the generated logic items. Nothing here is shared with the generators.

Each prover gives one truth value per option. Where the wording is regular it reads the text that
a model would see; elsewhere it reads the item's problem in symbols.
"""

import re
from fractions import Fraction
from itertools import pairwise, permutations, product

from pysat.solvers import Minisat22


def satisfiable(clauses):
    with Minisat22(bootstrap_with=clauses) as solver:
        return solver.solve()


# Propositions, by SAT

CLAUSES = {
    "fact": lambda a: [[a]],
    "if": lambda a, b: [[-a, b]],
    "only_if": lambda a, b: [[b, -a]],
    "unless": lambda a, b: [[b, a]],
    "either": lambda a, b: [[a, b]],
    "not_both": lambda a, b: [[-a, -b]],
    "if_both": lambda a, b, c: [[-a, -b, c]],
    "if_either": lambda a, b, c: [[-a, c], [-b, c]],
}


def cnf(statements):
    return [clause for name, literals in statements for clause in CLAUSES[name](*literals)]


def forces(statements, literal):
    """Consistent statements that leave no way to deny the literal."""
    return satisfiable(cnf(statements)) and not satisfiable([*cnf(statements), [-literal]])


def conditions(item, formal):
    true, false = (forces(formal["premises"], sign * formal["claim"]) for sign in (1, -1))
    assert satisfiable(cnf(formal["premises"]))
    holds = {"true": true, "false": false, "open": not true and not false}
    return [holds[option] for option in formal["options"]]


def assumption(item, formal):
    _, (claim,) = formal["claim"]
    assert not forces(formal["premises"], claim)
    return [forces([*formal["premises"], option], claim) for option in formal["options"]]


def hypothesis(item, formal):
    (_, (seen,)), rules = formal["observed"][0], formal["premises"]
    return [
        forces([*rules, ("fact", (atom,))], seen)
        and satisfiable([*cnf(rules + formal["observed"]), [atom]])
        for atom in formal["options"]
    ]


def parallel(item, formal):
    def renamed(argument, names):
        *premises, conclusion = [
            frozenset(names[abs(x) - 1] * (1 if x > 0 else -1) for x in cnf([statement])[0])
            for statement in argument
        ]
        return frozenset(premises), conclusion

    variants = {renamed(formal["argument"], names) for names in permutations([1, 2, 3])}
    return [renamed(option, [1, 2, 3]) in variants for option in formal["options"]]


def method(item, formal):
    (connective, _), (_, (given,)), _ = formal["argument"]
    steps = {1: "affirms_condition", -1: "denies_condition", 2: "affirms_result"}
    steps = (
        steps | {-2: "denies_result"}
        if connective == "if"
        else {1: "excludes_one", -1: "denies_one"}
    )
    return [option == steps[given] for option in formal["options"]]


# Syllogisms, by SAT over individuals, from the text

QUANTIFIED = {
    "some_not": r"Some (\w+) are not (\w+)\.|有的(\w+?)不是(\w+)。",
    "none": r"No (\w+) are (\w+)\.|所有(\w+?)都不是(\w+)。",
    "all": r"All (\w+) are (\w+)\.|所有(\w+?)都是(\w+)。"
    r"|Every (\w+) in the club is a (\w+)\.|每位(\w+?)都是(\w+)。"
    r"|(\w+) is a (\w+) in the club\.|(\w+)是俱乐部里的(\w+)。",
    "some": r"Some (\w+) are (\w+)\.|有的(\w+?)是(\w+)。",
}
DENIAL = {"all": "some_not", "some_not": "all", "some": "none", "none": "some"}


def claims_in(text):
    claims = []
    for sentence in re.findall(r"[^.。]+[.。]", text):
        for quantifier, pattern in QUANTIFIED.items():
            if found := re.search(pattern, sentence):
                claims.append((quantifier, *filter(None, found.groups())))
                break
    return claims


def has_model(claims):
    """Each "some", and each group, gets an individual of its own as a witness."""
    terms = sorted({term for _, *pair in claims for term in pair})
    claims = claims + [("some", term, term) for term in terms]
    clauses = []
    for witness, (quantifier, *pair) in enumerate(claims):
        sign = 1 if quantifier in ("all", "some") else -1
        for person in range(len(claims)):
            a, b = (1 + person * len(terms) + terms.index(term) for term in pair)
            if quantifier in ("all", "none"):
                clauses.append([-a, sign * b])
            elif person == witness:
                clauses += [[a], [sign * b]]
    return satisfiable(clauses)


def follows(premises, claim):
    return has_model(premises) and not has_model([*premises, (DENIAL[claim[0]], *claim[1:])])


def conclusion(item, formal):
    return [follows(claims_in(item.context), *claims_in(option)) for option in item.options]


def two_conclusions(item, formal):
    verdicts = tuple(follows(claims_in(item.context), c) for c in claims_in(item.question))
    return [verdicts == v for v in [(True, False), (False, True), (True, True), (False, False)]]


def missing_premise(item, formal):
    premises, (claim,) = claims_in(item.context), claims_in(item.question)
    assert not follows(premises, claim)
    return [follows(premises + claims_in(option), claim) for option in item.options]


# Orders, by trying every one


def comparisons(item, formal):
    a, b = formal["claim"]
    found = {
        rank[a] < rank[b]
        for rank in permutations(range(len(formal["pairs"]) + 1))
        if all(rank[high] < rank[low] for high, low in formal["pairs"])
    }
    return [
        found == {"true": {True}, "false": {False}, "open": {True, False}}[o]
        for o in formal["options"]
    ]


def line_up(item, formal):
    tests = {
        "before": lambda row, a, b: row.index(a) < row.index(b),
        "just_before": lambda row, a, b: (a, b) in pairwise(row),
        "not_at": lambda row, a, place: row[place] != a,
        "one_between": lambda row, a, b: {a, b} in map(set, zip(row, row[2:], strict=False)),
    }
    there = {
        row[formal["place"]]
        for row in permutations(range(formal["count"]))
        if all(tests[kind](row, a, b) for kind, a, b in formal["clues"])
    }
    return [option in there for option in formal["options"]]


# Series and codes, by fitting every rule of a family to the text


def steady(values):
    return len(set(values)) == 1


def gaps(values):
    return [b - a for a, b in pairwise(values)]


def is_regular(terms):
    steps = gaps(terms)
    return (
        steady(gaps(steps))
        or (all(steps) and steady([Fraction(b, a) for a, b in pairwise(steps)]))
        or (steady(gaps(terms[::2])) and steady(gaps(terms[1::2])))
        or steps[1:] == terms[:-2]
    )


def number_series(item, formal):
    shown = re.findall(r"-?\d+|\?", item.context)
    return [is_regular([int(o if t == "?" else t) for t in shown]) for o in item.options]


def letter_series(item, formal):
    shown = re.split("[:：]", item.context)[1].strip().split(", ")[:-1]
    return [
        all(
            steady([gap % 26 for gap in gaps(gaps(map(ord, column)))])
            for column in zip(*shown, option, strict=True)
        )
        for option in item.options
    ]


def cipher(item, formal):
    words, (asked,) = (re.findall("[A-Z]{4}", text) for text in (item.context, item.question))
    possible = set()
    for shift, growth, way in product(range(26), range(26), (1, -1)):
        *known, answer = [
            "".join(chr(65 + (ord(c) - 65 + shift + growth * n) % 26) for n, c in enumerate(w))[
                ::way
            ]
            for w in [*words[::2], asked]
        ]
        if known == words[1::2]:
            possible.add(answer)
    return [option in possible for option in item.options]


def glossary(item, formal):
    """An option is possible if some one-to-one dictionary that fits the glosses gives it."""
    glosses, asked = formal["glosses"], formal["asked"]
    assert all(word in item.context for gloss in glosses for side in gloss for word in side)
    codes, words = (sorted({w for gloss in glosses for w in gloss[side]}) for side in (0, 1))
    possible = set()
    for chosen in permutations(codes):
        code = dict(zip(words, chosen, strict=True))
        if all({code[word] for word in plain} == set(coded) for coded, plain in glosses):
            possible.add(frozenset(code[word] for word in asked))
    return [frozenset(option) in possible for option in formal["options"]]


def stands_alone(values):
    return [values.count(v) == 1 and len(set(values)) == 2 for v in values]


def odd_number(item, formal):
    features = [
        *(lambda n, k=k: n % k == 0 for k in (2, 3, 5, 7, 11, 13)),
        lambda n: round(n**0.5) ** 2 == n,
        lambda n: sum(n % k == 0 for k in range(1, n)) == 1,
        lambda n: sum(map(int, str(n))),
        lambda n: n < 100,
    ]
    lone = [stands_alone([feature(int(o)) for o in item.options]) for feature in features]
    return [any(column) for column in zip(*lone, strict=True)]


def odd_letters(item, formal):
    return stands_alone([tuple(gaps(map(ord, option))) for option in item.options])


# Definitions and situations

COMPARE = {
    "is": lambda value, bar: value == bar,
    "over": lambda value, bar: value > bar,
    "at_least": lambda value, bar: value >= bar,
    "under": lambda value, bar: value < bar,
}
DEFINITIONS = {
    "one": lambda a: a,
    "both": lambda a, b: a and b,
    "all_three": lambda a, b, c: a and b and c,
    "except": lambda a, b, c: a and b and not c,
    "one_and_either": lambda a, b, c: a and (b or c),
    "either_except": lambda a, b, c, d: a and (b or c) and not d,
    "two_of_three": lambda a, b, c: a + b + c >= 2,
}


def criteria_met(tests, case, text):
    assert all(str(value) in text for value in case)
    return tuple(COMPARE[name](value, bar) for (name, bar), value in zip(tests, case, strict=True))


def which_case(item, formal):
    wanted = not re.search("NOT|不属于", item.question)
    return [
        DEFINITIONS[formal["shape"]](*criteria_met(formal["tests"], case, text)) == wanted
        for case, text in zip(formal["options"], item.options, strict=True)
    ]


def which_term(item, formal):
    met = criteria_met(formal["tests"], formal["case"], item.question)
    return [profile == met for profile in formal["options"]]


def procedure(item, formal):
    fires = [all(sign in formal["present"] for sign in rule) for rule in formal["rules"]] + [True]
    return [fires[at] and not any(fires[:at]) for at in formal["options"]]


def pattern(item, formal):
    shared = set.intersection(*(set(enumerate(case)) for case in formal["past"]))
    return [shared <= set(enumerate(case)) for case in formal["options"]]


def diagnosis(item, formal):
    return [
        all(sign in signs for sign in formal["seen"])
        and not any(sign in signs for sign in formal["absent"])
        for signs in formal["options"]
    ]
