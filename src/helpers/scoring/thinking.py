"""Thinking is never graded: it is blanked out before an answer is looked for."""

import re
from typing import NamedTuple

_NAMES = r"(?:seed:)?(?:think|thinking|thoughts?|reasoning|scratchpad|analysis)"
_TAG = re.compile(  # opening with a set of characters lets the search skip ahead
    rf"[<\[◁](?:(?P<open>{_NAMES}>|think[\]▷]|\|begin_of_thought\|>|\|channel\|>analysis)"
    rf"|/{_NAMES}>|/think[\]▷]|\|end_of_thought\|>|\|channel\|>final<\|message\|>)",
    re.IGNORECASE,
)
_NOT_TEXT = re.compile(  # end tokens, and a terminal's colour codes
    r"[<\x1b](?:\|(?:im_end|end|return|eot_id|endoftext)\|>|/s>|end_of_\w{4,9}>|\[[\d;]{0,20}m)"
)


class Visible(NamedTuple):
    text: str  # as long as the response, so that positions in it hold for the response
    still_thinking: bool = False


def visible_part(response: str) -> Visible:
    if "<" not in response and "[" not in response and "◁" not in response:
        return Visible(response)
    hidden: list[tuple[int, int]] = []
    opened: int | None = None
    for tag in _TAG.finditer(response):
        if tag["open"]:
            opened = tag.start() if opened is None else opened
        elif opened is None:  # some chat templates put the opening tag in the prompt
            hidden = [(0, tag.end())]
        else:
            hidden.append((opened, tag.end()))
            opened = None
    if opened is not None:
        # A reply that ends in a closed answer tag only forgot to close its thinking.
        finished = response.rstrip().endswith("</answer>") and "<answer>" in response[opened:]
        hidden.append((opened, response.rindex("<answer>") if finished else len(response)))
        opened = None if finished else opened
    text = ""
    for start, end in [*hidden, (len(response), len(response))]:
        text += _NOT_TEXT.sub(lambda token: " " * len(token[0]), response[len(text) : start])
        text += "\n".rjust(end - start) if end > start else ""
    return Visible(text, opened is not None)
