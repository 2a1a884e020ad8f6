"""What a reply answered. Nothing here knows the key."""

from helpers.scoring.commitments import Commitment, commitments
from helpers.scoring.enclosed import LONGEST, enclosed_answers
from helpers.scoring.reading import HEDGE, Found, Reader
from helpers.scoring.wording import TAKES_BACK

_IN_PASSING = ("prose", "suffix")


def extract(text: str, reader: Reader, *, was_cut: bool = False, _depth: int = 0) -> Found | None:
    """The last answer that `text` commits to. In a cut reply only a whole, marked one counts."""
    in_passing: list[Found] = []  # stands only if nothing firmer does
    supposed: list[Found] = []
    for commitment in commitments(text):
        if was_cut and commitment.sort in _IN_PASSING:
            continue
        if was_cut and not commitment.closed and not _is_whole_letter(commitment):
            return None
        reading = _read(commitment, text, reader, _depth)
        if reading is None and commitment.sort in (*_IN_PASSING, "revision"):
            continue
        if not isinstance(reading, str):
            if commitment.supposed or commitment.sort == "suffix" or _is_placeholder(commitment):
                continue
            if in_passing or reading is HEDGE or was_cut or commitment.sort != "label":
                return in_passing[0] if in_passing else None
            # "Answer: let me see" may still end in a line that holds the answer alone.
            return reader.unmarked(" " * commitment.end + text[commitment.end :])
        found = Found(
            reading, (commitment.start, commitment.end), commitment.sort in ("json", "tag")
        )
        if commitment.supposed:
            supposed.append(found)
        elif commitment.sort == "suffix":
            in_passing.append(found)
        elif commitment.sort == "prose" and reader.takes_any_words and not commitment.emphatic:
            in_passing = in_passing or [found]
        elif TAKES_BACK.search(
            text,
            commitment.start if commitment.sort in ("label", "prose") else commitment.end,
            commitment.end + LONGEST,
        ):
            return in_passing[0] if in_passing else None
        else:
            return found
    if candidates := in_passing or supposed:
        return candidates[0] if len({found.answer for found in candidates}) == 1 else None
    return None if was_cut else reader.unmarked(text)


def _read(commitment: Commitment, text: str, reader: Reader, depth: int) -> object:
    if commitment.hedged:
        return HEDGE
    inner = commitment.text.strip()
    is_essay = commitment.sort == "tag" and (
        "\n" in inner or "answer" in inner.lower() or "答案" in inner
    )
    if depth < 2 and commitment.sort in ("tag", "json") and (is_essay or enclosed_answers(inner)):
        found = extract(inner, reader, _depth=depth + 1)
        return found.answer if found else None
    return reader.committed(commitment._replace(text=inner[:LONGEST]), text)


def _is_whole_letter(commitment: Commitment) -> bool:
    text = commitment.text.lstrip("*( ")
    return commitment.sort == "label" and text[:1].isupper() and text[1:2] in (".", ")")


def _is_placeholder(commitment: Commitment) -> bool:
    """An echo of the instruction, such as "\\boxed{}" or "<answer> and </answer>"."""
    return commitment.sort != "json" and commitment.text.strip(" .…<>[]").lower() in (
        "",
        "and",
        "answer",
        "letter",
    )
