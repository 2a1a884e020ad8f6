"""Statements built from atoms: their truth tables and their wording."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_

from helpers.authoring.generators.logic.question_drafts import Writer, fill

# A literal is an atom's number from 1, negative when denied. A statement is (connective, literals).
Statement = tuple[str, tuple[int, ...]]
Scene = Sequence[Sequence[str]]  # each atom's wording, affirmed and denied

ATOMS = 7
_EVERY: int = (1 << 2**ATOMS) - 1
_COLUMNS = [sum(1 << row for row in range(2**ATOMS) if row >> atom & 1) for atom in range(ATOMS)]


def worlds(statements: Iterable[Statement]) -> int:
    """The rows of the truth table in which all the statements hold, as bits."""
    return reduce(and_, map(_rows, statements), _EVERY)


def entails(premises: Iterable[Statement], conclusion: Statement) -> bool:
    return not worlds(premises) & ~_rows(conclusion)


def _rows(statement: Statement) -> int:
    connective, literals = statement
    a, b, c, *_ = [_COLUMNS[x - 1] if x > 0 else ~_COLUMNS[-x - 1] for x in literals] + [0, 0]
    tables: dict[str, int] = {
        "fact": a,
        "if": ~a | b,
        "only_if": ~a | b,
        "unless": a | b,
        "either": a | b,
        "not_both": ~(a & b),
        "if_both": ~(a & b) | c,
        "if_either": ~(a | b) | c,
    }
    return tables[connective] & _EVERY


def fact(literal: int) -> Statement:
    return "fact", (literal,)


def implication(a: int, b: int, writer: Writer) -> Statement:
    """That a leads to b. Higher rungs say it in less direct ways."""
    ways: list[Statement] = [("if", (a, b))]
    if writer.rung >= 3:
        ways += [("if", (-b, -a))] + [("only_if", (a, b))] * (b > 0)
    if writer.rung >= 4:
        ways += [("unless", (-a, b))] * (b > 0) + [("either", (-a, b))]
        ways += [("not_both", (a, -b))] * (a > 0 > b)
    return writer.rng.choice(ways)


def chain(length: int, writer: Writer) -> list[int]:
    """Literals over the first atoms. From the third rung on, some are denials."""
    return [
        -atom if writer.rung >= 3 and writer.rng.random() < 0.3 else atom
        for atom in range(1, length + 1)
    ]


def draw_scene(writer: Writer) -> Scene:
    if writer.coin():
        return writer.shuffled(writer.pick("events"))
    activity = writer.pick("activities")
    return [[fill(wording, name=name) for wording in activity] for name in writer.names(ATOMS)]


def clause(statement: Statement, scene: Scene, writer: Writer) -> str:
    connective, literals = statement
    values = {}
    for slot, literal in zip("abc", literals, strict=False):
        wording = scene[abs(literal) - 1][literal < 0]
        # Chinese puts "then" and "only then" after the subject, where the wording has a caret.
        for suffix, adverb in [("", ""), ("_then", "就"), ("_only", "才")]:
            values[slot + suffix] = wording.replace("^", adverb)
    return writer.say(connective, **values)


def sentences(statements: Iterable[Statement], scene: Scene, writer: Writer) -> list[str]:
    return [writer.sentence(clause(statement, scene, writer)) for statement in statements]
