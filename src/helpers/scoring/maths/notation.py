"""One spelling for the many ways in which a value is written."""

import re
import unicodedata
from functools import lru_cache

from helpers.scoring.markup import half_width, restore_commands
from helpers.scoring.maths.number_words import in_digits

_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—‐", "-"),
        **dict.fromkeys("×·⋅∙", "*"),
        "÷": "/", "⁄": "/", "∶": ":", "、": ",", "π": r"\pi ", "∞": r"\infty ", "±": r"\pm ",
        "≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "≈": "=", "∪": r"\cup ", "∅": r"\emptyset ",
        "º": "°", "℃": "°C", "θ": r"\theta ", "α": r"\alpha ", "β": r"\beta ", "~": " ",
    }
)  # fmt: skip
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "万": 10**4,
    "亿": 10**8,
}


def _as_fraction(glyph: re.Match[str]) -> str:
    above, below = unicodedata.normalize("NFKD", glyph[0]).split("⁄")
    return rf"\frac{{{above}}}{{{below}}}"


def _repeating(decimal: re.Match[str]) -> str:
    whole, fixed, period = decimal.groups()
    above = int(whole + fixed + period) - int(whole + fixed or 0)
    return rf"\frac{{{above}}}{{{'9' * len(period)}{'0' * len(fixed)}}}"


_TRIG = r"\\(?:sin|cos|tan|cot|sec|csc)(?![a-z])"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\?\$|\\[()\[\]]|\\(?:left|right|[bB]igg?[lr]?)(?![a-z])\.?|\\displaystyle", ""),
        (r"[^\0-~](?<=\d)", lambda digit: str(int(digit[0]))),  # those of other scripts
        (r"\\textdollar|\\indent|[€£¥]", ""),
        (r"(?<=\d)(?:\{,\}|,\\!|\\,)\s?(?=\d{3})", ""),
        (r"(?<!\\)\\[ ,;:!]|\\q?quad", " "),
        (r"\\[dtc]frac", r"\\frac"),
        (r"\^\s*\{\s*\\circ\s*\}|\^\s*\\circ|\\degree|\\circ|\^\{?[°o]\}?(?![a-z])", "°"),
        (r"\\%", "%"),
        (r"\\(?:times|cdot|ast)(?![a-z])", "*"),
        (r"\\div(?![a-z])", "/"),
        (r"\\approx", "="),
        (r"\*\*", "^"),
        (r"\\(?:mathrm|operatorname)\{(e|i|sin|cos|tan|ln|log)\}", r"\1"),
        *[(r"\\(?:text(?:bf|it|rm|normal)?|math(?:rm|bf|it|sf)|mbox)\s*\{([^{}]*)\}", r" \1")] * 2,
        *[(r"^\s*\\(?:boxed|fbox|mathbf|textbf)\s*\{(.*)\}[\s.]*$", r"\1")] * 2,
        (r"(?<=[\d}])\{([a-z]{4,}(?: [a-z]+)?)\}$", r" \1"),
        (r"(?<![\\a-zA-Z])(sqrt|pi|sin|cos|tan|ln|log)(?![a-zA-Z])", r"\\\1"),
        (rf"({_TRIG}) ?(?:\(([\d.]+) ?°\)|([\d.]+) ?°)", r"\1(\2\3*\\pi/180)"),
        (rf"({_TRIG})(\^\d)? ?(\\(?:alpha|beta|gamma|theta|phi)|[a-z](?![a-z]))", r"(\1(\3))\2"),
        (r"°(?= ?[-+*/})])|\\(?:measured)?angle ?(?=[a-z]\b)", ""),
        (r"√\s*(\d+(?:\.\d+)?)", r"\\sqrt{\1}"),
        (r"√", r"\\sqrt "),
        *[(r"\\sqrt ?\(((?:[^()]|\([^()]*\))*)\)", r"\\sqrt{\1}")] * 2,
        # Math-Verify takes 2(3) and (2)3 for mixed numbers, and adds them.
        (r"(?<![_^\d])\d+(?= ?\([-\d\\])|\)(?= ?\d)|\d\)(?= ?(?:\(|\\frac))", r"\g<0>*"),
        (r"(\^\{\d+\}) (?=\d+\^)", r"\1*"),
        (r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda raised: f"^{{{raised[0].translate(_RAISED)}}}"),
        (r"[¼-¾⅐-⅞]", _as_fraction),
        (r"(\d*)\.(\d*) ?\\(?:overline|bar) ?\{(\d+)\}", _repeating),
        (rf"(?<=\d) {{0,3}}({'|'.join(_SCALES)})s?(?![a-z])", lambda word: f"*{_SCALES[word[1]]}"),
        (r"(?<=\d) ?x ?(?=10\^)|(?<=[\d)]) [xX] (?=[\d(])|(?<=\d)x(?=\d)", "*"),
        (r"^(\d+) h(?:ou)?rs?,?(?: and)? (\d+) min(?:ute)?s?$", r"(60*\1+\2) minutes"),
        (r"^(?:negative|minus) ", "-"),
        (r'^([^"]*[\d}])["″]$', r"\1 inch"),
        (r"\s+", " "),
    ]
]  # fmt: skip
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+)(?![\d,])")


@lru_cache(maxsize=1 << 16)
def normalise(text: str) -> str:
    if plain := re.fullmatch(r"\$?(-?[0-9]+(?:\.[0-9]+)?)\$?", text):
        return plain[1]
    text = in_digits(half_width(restore_commands(text)).translate(_SIGNS).strip())
    for pattern, replacement in _REWRITES:
        if pattern.search(text):  # several times as quick as a `sub` that finds nothing
            text = pattern.sub(replacement, text)  # type: ignore[call-overload]
    text = (
        text.strip(" .。")
        if not re.match(r"\s*\.\d", text)
        else "0" + text.strip(" 。").rstrip(".")
    )
    if not text.startswith(("(", "[", "\\{", "{")):  # in "(1,200)" the comma parts two values
        text = _THOUSANDS.sub(lambda number: re.sub("[, ]", "", number[0]), text)
    return text
