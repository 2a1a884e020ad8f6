"""Invented words, coded messages and letter ciphers."""

from itertools import product
from string import ascii_uppercase

from helpers.authoring.generators.logic.question_drafts import Draft, Structure, Writer


def _invented(w: Writer, count: int) -> list[str]:
    """Syllables that all differ in their first letter, so that a compound splits in one way."""
    openings = w.rng.sample("bdfgklmnprstvz", count)
    return [opening + w.rng.choice("aeiou") + w.rng.choice("kvz") for opening in openings]


def phrasebook(w: Writer) -> Draft:
    things, words = w.some("things", w.options), _invented(w, w.options)
    entries = [w.say("means", a=a, b=b) for a, b in zip(words, things, strict=True)]
    glosses = [([a], [b]) for a, b in zip(words, things, strict=True)]
    return Draft.among(
        w.passage(w["opening"], *w.shuffled(entries)),
        w.say("which_word", meaning=things[0]),
        {word: [word] for word in words},
        entries[0],
        formal={"glosses": glosses, "asked": things[:1]},
    )


def compounds(w: Writer) -> Draft:
    qualities, things = w.some("qualities", 3), w.some("things", 3)
    code = dict(zip(qualities + things, _invented(w, 6), strict=True))
    order = -1 if w.rung > 2 and w.coin() else 1  # some languages put the noun first
    # A staircase: each entry shares a part with the next, which pins every part down.
    shown = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2)][: w.by_rung(3, 3, 3, 4, 5)]
    rows, columns = shown[-1][0] + 1, shown[-1][1] + 1
    asked = w.rng.choice([p for p in product(range(rows), range(columns)) if p not in shown])

    def parts(pair: tuple[int, int]) -> list[str]:
        return [qualities[pair[0]], things[pair[1]]]

    def spelt(pair: tuple[int, int]) -> list[str]:
        return [code[part] for part in parts(pair)][::order]

    def gloss(pair: tuple[int, int]) -> str:
        return w.say("phrase", quality=qualities[pair[0]], thing=things[pair[1]])

    known = [code[part] for part in qualities[:rows] + things[:columns]]
    rivals = [[a, b] for a, b in product(known, known) if a != b and {a, b} != set(spelt(asked))]
    meanings = {"".join(option): option for option in [spelt(asked), *w.shuffled(rivals)]}
    entries = [w.say("means", a="".join(spelt(pair)), b=gloss(pair)) for pair in w.shuffled(shown)]
    return Draft.among(
        w.passage(w["opening"], *entries),
        w.say("which_word", meaning=gloss(asked)),
        meanings,
        w.passage(*(w.say("means", a=code[part], b=part) for part in parts(asked))),
        formal={"glosses": [(spelt(p), parts(p)) for p in shown], "asked": parts(asked)},
    )


def messages(w: Writer) -> Draft | None:
    words = w.some("things", w.by_rung(4, 4, 5, 6, 7))
    code = dict(zip(words, _invented(w, len(words)), strict=True))
    sent = [w.rng.sample(words, w.by_rung(2, 2, 3, 3, 4)) for _ in range(w.by_rung(2, 2, 2, 3, 4))]
    # A word can be decoded if no other word occurs in exactly the same messages.
    traces = {word: [word in message for message in sent] for word in words}
    used = [word for word in words if any(traces[word])]
    decodable = [word for word in used if list(traces.values()).count(traces[word]) == 1]
    if not decodable or len({frozenset(message) for message in sent}) < len(sent):
        return None
    asked = w.rng.choice(decodable)
    glosses = [(w.shuffled(code[word] for word in message), message) for message in sent]
    entries = [w.say("means", a=" ".join(a), b=w["comma"].join(b)) for a, b in glosses]
    return Draft(
        w.passage(w["lists"], *entries),
        w.say("which_word", meaning=asked),
        code[asked],
        [code[word] for word in w.shuffled(used)],
        w.say("same_lists", a=code[asked], b=asked),
        formal={"glosses": glosses, "asked": [asked]},
        meanings={word: [word] for word in code.values()},
    )


def _encode(word: str, shift: int, growth: int, backwards: bool) -> str:
    moved = [
        ascii_uppercase[(ascii_uppercase.index(letter) + shift + growth * at) % 26]
        for at, letter in enumerate(word)
    ]
    return "".join(moved[::-1] if backwards else moved)


def cipher(w: Writer) -> Draft:
    shift = w.rng.choice([1, 2, 3, -1, -2][: w.by_rung(1, 2, 5, 5, 5)])
    growth, backwards = int(w.rung == 5 or (w.rung == 4 and w.coin())), w.rung > 3 and w.coin()
    *shown, asked = w.some("plain_words", 3)
    # The key lies anywhere in a run of neighbouring shifts, so that it is not their centre.
    lowest = shift - w.rng.randrange(w.options)
    wrong = [_encode(asked, lowest + at, growth, backwards) for at in range(w.options)]
    examples = [
        w.say("written", a=word, b=_encode(word, shift, growth, backwards)) for word in shown
    ]
    steps = ", ".join(f"{shift + growth * at:+d}" for at in range(len(asked)))
    return Draft(
        w.say("code", examples=w["pause"].join(examples)),
        w.say("how_written", word=asked),
        _encode(asked, shift, growth, backwards),
        wrong,
        w.passage(w.say("moved", steps=steps), w["reversed"] if backwards else ""),
    )


STRUCTURES = (
    Structure("phrasebook", phrasebook, "deductive", (1,)),
    Structure("compounds", compounds, "analogical", (2, 3, 4, 5)),
    Structure("messages", messages, "deductive", (2, 3, 4, 5), most=5),
    Structure("cipher", cipher, "analogical", (3, 4, 5)),
)
