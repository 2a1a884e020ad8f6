"""Words by which a reply declines, doubts or denies, and the markup around an answer."""

import json
import re
import unicodedata


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_CANNOT = (
    r"(?:can ?not|can['’]t|couldn['’]t|could not|unable to|not able to|not possible to"
    r"|impossible to|no way to|won['’]t|will not)"
)
_DECIDE = (
    r"(?:be )?(?:\w+ly )?(?:answer|tell|say|determine|decide|choose|pick|select|commit|solve|see"
    r"|view|help|assist|provide|give|identify|know)"
)
DECLINES = pattern(
    rf"\b{_CANNOT} {_DECIDE}|\b(?:don['’]t|do not) know\b|\bno (?:idea|choice|answer)\b"
    r"|\b(?:not enough|insufficient|need more) (?:information|context|data)|\b(?:difficult"
    r"|hard) to (?:say|tell)"
    r"|\bplease (?:provide|send|share|upload|give)|\b(?:do not|don['’]t) have (?:the ability"
    r"|access|enough)|\bi (?:must |have to )?(?:decline|refuse|abstain)|\bi(?:['’]m"
    r"| am) (?:not sure|unsure)"
    r"|无法(?:作答|回答|确定|判断|解答|给出|选择|提供)|不能(?:回答|确定|作答)|不知道|不确定"
    r"|信息不(?:足|完整)|请提供"
)
DOUBT = r"(?:either|maybe|perhaps|possibly|(?:it )?(?:could|might|may) be|one of|也许|或许|可能)"
DOUBTS = pattern(rf"\W{{0,6}}{DOUBT}(?![a-z])")
OFFERS_ANOTHER = pattern(
    r"[\s$*_)\]}”\"'.,;(，。（\\]{0,12}(?:or(?![a-z])|alternatively|或|还是|也可能)"
    r"(?!,? (?:equivalently|approximately|about|roughly|in other words|simply|rather|more))"
)
DOUBTFUL = pattern(rf"\b(?:{DOUBT}|could|might|may|whether|also|tempting|first guess)\b")
ASIDE = (  # words that add nothing to "the answer is"
    r"(?:therefore|thus|then|hence|indeed|of course|in fact|after all|(?:no|without|beyond)(?: an?y?)? "
    r"(?:doubt|question)|in my (?:opinion|view)|i (?:think|believe)|(?:most |almost |quite |very )?"
    r"(?:like|actual|clear|definite|probab|simp|obvious|evident|certain|sure|plain|undoubted|real"
    r"|unquestionab|natural|apparent|presumab|precise|absolute|ultimate|necessari|unmistakab)ly)"
)
SO = r"(?:\b(?:so|thus|therefore|hence|consequently)\b|所以|因此|综上|故)"
YES_OR_NO = (
    r"""[*"“'(]{0,3}(yes|no|true|false)[*"”')]{0,3}(?=$|[.,;:!]| [-–—(]|—| because| since)"""
)
NEGATES = pattern(
    r"\b(?:not|never|neither|nor|cannot|wrong|incorrect|false|except|rules? out|ruled out"
    r"|eliminat\w+|fails?|contradicts?)\b|n['’]t\b|不|错|排除|并非|矛盾"
)

_FULL_WIDTH: dict[int, int | None] = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_FULL_WIDTH |= {0x3000: 32, 0xA0: 32, 0x202F: 32, 0x200B: None, 0xFEFF: None}
_WRAPPER = re.compile(r"\\(?:boxed|fbox|text(?:bf|it|rm)?|math(?:rm|bf|it|sf)|mbox)\s*\{([^{}]*)\}")
_MARKUP = re.compile(r"\*|`|__|\$|\\[()\[\]]|</?(?:b|i|em|strong)>")
_SPACING = re.compile(r"\\[ ,;:!]|\\q?quad|~")
# JSON reads the "\f" of an unescaped \frac as a form feed.
_SWALLOWED = re.compile(r"\x08(?=oxed|egin)|\x0c(?=rac)|\t(?=ext|imes|heta|an|frac)|\r(?=ight)")


def restore_commands(text: str) -> str:
    return _SWALLOWED.sub(lambda control: json.dumps(control[0])[1:-1], text)


def half_width(text: str) -> str:
    """Also joins accents to their letters, which a Mac may save apart."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_FULL_WIDTH))


def without_markup(text: str) -> str:
    """Plain words from Markdown or LaTeX."""
    if "\\" in text:
        text = re.sub(r"(?<=[A-Z])\\\(", " ", text)
        for _ in range(3):
            text = _WRAPPER.sub(r"\1", text)
        text = _SPACING.sub(" ", text)
    return " ".join(_MARKUP.sub("", text).split())
