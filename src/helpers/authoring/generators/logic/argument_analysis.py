"""What an argument assumes, what it resembles, and what would weaken or explain it."""

from itertools import pairwise

from helpers.authoring.generators.logic import propositions as logic
from helpers.authoring.generators.logic.propositions import Scene, Statement, fact
from helpers.authoring.generators.logic.question_drafts import Draft, Structure, Writer, fill

# Premises, then the conclusion. Valid forms and their fallacious twins.
FORMS: dict[str, list[Statement]] = {
    "affirms_condition": [("if", (1, 2)), fact(1), fact(2)],
    "denies_result": [("if", (1, 2)), fact(-2), fact(-1)],
    "affirms_result": [("if", (1, 2)), fact(2), fact(1)],
    "denies_condition": [("if", (1, 2)), fact(-1), fact(-2)],
    "excludes_one": [("not_both", (1, 2)), fact(1), fact(-2)],
    "denies_one": [("not_both", (1, 2)), fact(-1), fact(2)],
}
# For the top rung: two rules each, told apart only by how they link up.
LONG_FORMS: dict[str, list[Statement]] = {
    "chain_forward": [("if", (1, 2)), ("if", (2, 3)), fact(1), fact(3)],
    "chain_backward": [("if", (1, 2)), ("if", (2, 3)), fact(3), fact(1)],
    "shared_result": [("if", (1, 2)), ("if", (3, 2)), fact(1), fact(3)],
    "shared_condition": [("if", (2, 1)), ("if", (2, 3)), fact(1), fact(3)],
}


def _argue(statements: list[Statement], scene: Scene, w: Writer) -> str:
    *premises, conclusion = statements
    closing = w.say("so", claim=logic.clause(conclusion, scene, w))
    return w.passage(*logic.sentences(premises, scene, w), closing)


def assumption(w: Writer) -> Draft:
    path, scene = logic.chain(w.by_rung(2, 3, 4, 5, 6), w), logic.draw_scene(w)
    links = list(pairwise(path))
    a, b = links.pop(w.rng.randrange(len(links)))
    premises = [*w.shuffled(logic.implication(*link, w) for link in links), fact(path[0])]
    conclusion = fact(path[-1])
    pairs = [(6, 7), (7, 6), (a, 7), (6, b)]
    if w.rung > 1:
        pairs = [(x * p, y * q) for x, y in [(a, b), (b, a)] for p in (1, -1) for q in (1, -1)]
        pairs = [*w.shuffled(pairs), (a, 7), (7, b), (-7, b)]
    candidates: list[Statement] = [("if", pair) for pair in pairs]
    wrong = [c for c in candidates if not logic.entails([*premises, c], conclusion)]
    options = [("if", (-b, -a) if w.rung > 3 and w.coin() else (a, b)), *wrong]
    meanings = dict(zip(logic.sentences(options, scene, w), options, strict=True))
    return Draft.among(
        _argue([*premises, conclusion], scene, w),
        w.say("assumed"),
        meanings,
        w.say("gap", a=logic.clause(fact(a), scene, w), b=logic.clause(fact(b), scene, w)),
        formal={"premises": premises, "claim": conclusion},
    )


def parallel(w: Writer) -> Draft:
    forms = LONG_FORMS if w.rung == 5 else FORMS
    names = w.shuffled(forms)
    scene, other = logic.draw_scene(w), logic.draw_scene(w)
    meanings = {_argue(forms[name], w.shuffled(other), w): forms[name] for name in names}
    return Draft.among(
        _argue(forms[names[0]], scene, w),
        w.say("parallel"),
        meanings,
        w.say("same_form", form=w["forms"][names[0]]),
        formal={"argument": forms[names[0]]},
    )


def method(w: Writer) -> Draft:
    names = w.shuffled(FORMS)
    meanings = {w.say("it", form=w["forms"][name]): name for name in names}
    right, *_ = meanings
    argument = FORMS[names[0]]
    return Draft.among(
        _argue(argument, logic.draw_scene(w), w),
        w.say("method"),
        meanings,
        w.passage(w.say("compare_steps"), right),
        formal={"argument": argument},
    )


def hypothesis(w: Writer) -> Draft:
    """Atoms 1 to 4 are suspects, 5 lies between, and 6 was observed while 7 was not."""
    decoys = [[(2, 6), (2, 7)], [(6, 3)], [(4, w.rng.choice([7, -5]))], [(5, 3)], [(4, 5), (4, 7)]]
    links = [(1, 5), (5, 6)]
    links += [link for decoy in w.rng.sample(decoys, w.by_rung(1, 1, 2, 2, 3)) for link in decoy]
    rules = w.shuffled(logic.implication(*link, w) for link in dict.fromkeys(links))
    observed = [fact(6), fact(-7)]
    scene = logic.draw_scene(w)
    suspects = [1, *w.shuffled([2, 3, 4])]
    meanings = dict(zip(logic.sentences(map(fact, suspects), scene, w), suspects, strict=True))
    right, *_ = meanings
    seen, unseen, between = (logic.clause(s, scene, w) for s in [*observed, fact(5)])
    return Draft.among(
        w.passage(*logic.sentences(rules, scene, w), w.say("observed", a=seen, b=unseen)),
        w.say("accounts", a=seen),
        meanings,
        w.passage(right, w.say("leads", a=between, b=seen)),
        formal={"premises": rules, "observed": observed},
    )


def cause(w: Writer) -> Draft:
    story = dict(zip(["one", "peers", "measure", "result"], w.pick("measures"), strict=True))
    effect, opposite = w.shuffled(["weakens", "strengthens"])
    rivals = w["irrelevant"] + (w[opposite] if w.rung > 2 else [])
    return Draft(
        w.say("causal_claim", **story),
        w.say(f"which_{effect}"),
        w.sentence(w.say(effect, **story)),
        [w.sentence(fill(rival, **story)) for rival in w.shuffled(rivals)],
        w.say(f"why_{effect}", **story),
    )


def explanation(w: Writer) -> Draft:
    case = w.pick("surprises")
    right = w.rng.choice(case["explains"])
    wrong = case["fails"]
    if w.rung == 1:  # explanations of other things altogether
        wrong = [text for other in w["surprises"] if other is not case for text in other["fails"]]
    return Draft(
        case["facts"], w.say("explain"), right, w.shuffled(wrong), w.say("reconciles", fact=right)
    )


STRUCTURES = (
    Structure("assumption", assumption, "deductive", (1, 3, 4, 5), most=5),
    Structure("explanation", explanation, "abductive", (1, 2), proved=False, most=4),
    Structure("cause", cause, "inductive", (2, 3), proved=False, most=5),
    Structure("hypothesis", hypothesis, "abductive", (3, 4, 5), most=4),
    Structure("method", method, "deductive", (2, 3), most=4),
    Structure("parallel", parallel, "analogical", (4, 5), most=4),
)
