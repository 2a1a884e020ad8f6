"""What a thing cannot be without. All of it rests on world knowledge."""

from helpers.authoring.generators.logic.question_drafts import Draft, Structure, Writer


def _wholes(w: Writer, count: int) -> list[list[str]]:
    return w.some("example_wholes" if w.is_example else "wholes", count)


def _why(w: Writer, whole: str, part: str) -> str:
    return w.say("why", whole=whole, part=part)


def part(w: Writer) -> Draft:
    whole, needed, *optional = _wholes(w, 1)[0]
    wrong = w.shuffled(w["strangers"] if w.rung == 1 else optional)
    return Draft("", w.say("which_part", whole=whole), needed, wrong, _why(w, whole, needed))


def analogy(w: Writer) -> Draft:
    (whole, needed, *optional), (model, model_part, *_) = _wholes(w, 2)
    return Draft(
        w.say("model_pair", whole=model, part=model_part),
        w.say("same_way", whole=whole),
        needed,
        w.shuffled(optional),
        _why(w, whole, needed),
    )


def sound_pair(w: Writer) -> Draft:
    (whole, needed, *_), *others = _wholes(w, 10)
    wrong = [f"{other[0]}–{w.rng.choice(other[2:])}" for other in others]
    return Draft("", w.say("which_pair"), f"{whole}–{needed}", wrong, _why(w, whole, needed))


def unsound_pair(w: Writer) -> Draft:
    (whole, _, *optional), *others = _wholes(w, 10)
    extra = w.rng.choice(optional)
    wrong = [f"{other[0]}–{other[1]}" for other in others]
    reasoning = w.say("why_not", whole=whole, part=extra)
    return Draft("", w.say("which_not"), f"{whole}–{extra}", wrong, reasoning)


STRUCTURES = (
    Structure("part", part, "deductive", (1, 2, 3), proved=False, most=4),
    Structure("analogy", analogy, "analogical", (2, 3, 4), proved=False, most=4),
    Structure("sound pair", sound_pair, "analogical", (4, 5), proved=False),
    Structure("unsound pair", unsound_pair, "analogical", (4, 5), proved=False),
)
