"""The process behind `algebra`: one JSON request a line in, one answer a line out."""

import json
import sys
from typing import Any

import sympy
from math_verify import LatexExtractionConfig, parse, verify

from helpers.scoring.maths.evaluate import POINTS, variable_at


def _parsed(text: str) -> Any:
    found = parse(
        rf"$\boxed{{{text}}}$",
        [LatexExtractionConfig()],
        fallback_mode="no_fallback",
        parsing_timeout=None,
    )
    return found[0] if found else None


def values(text: str) -> list[list[str]] | None:
    """What `evaluate` would give, each number as a fraction or as real and imaginary digits."""
    expression = _parsed(text)
    if not isinstance(expression, sympy.Expr) or expression.is_Matrix:
        return None
    expression = expression.xreplace(
        {f: sympy.Rational(str(f)) for f in expression.atoms(sympy.Float)}
    )
    found = []
    for point in range(POINTS if expression.free_symbols else 1):
        at = {
            s: sympy.I
            if s.name == "i"
            else sympy.Rational(
                variable_at(s.name.lower().replace("{", "").replace("}", ""), point)
            )
            for s in expression.free_symbols
        }
        value = expression.xreplace(at).doit()
        if value in (sympy.oo, -sympy.oo):
            found.append(["inf" if value > 0 else "-inf", "0"])
            continue
        parts = [value] if value.is_Rational else value.evalf(60).as_real_imag()
        if not all(part.is_Number and part.is_finite for part in parts):
            return None
        found.append([str(part) for part in parts])
    return found


def same(answer: str, key: str) -> bool:
    ours, theirs = _parsed(answer), _parsed(key)
    return (
        ours is not None
        and theirs is not None
        and bool(
            verify(theirs, ours, float_rounding=30, numeric_precision=40, timeout_seconds=None)
        )
    )


if __name__ == "__main__":
    values("1+x")  # the parser's first use is slow, and must not count against a reply
    print("ready", flush=True)
    for line in sys.stdin:
        task, *arguments = json.loads(line)
        try:
            result: object = values(*arguments) if task == "values" else same(*arguments)
        except Exception:  # sympy raises anything on nonsense, which has no value
            result = None
        print(json.dumps(result), flush=True)
