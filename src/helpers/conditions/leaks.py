"""Whether a caption gives the answer away."""

import re

from helpers.records import Item

# A number, one Chinese or Japanese character, or a run of letters.
_WORD = re.compile(r"(?<![\w)])-?\d+(?:\.\d+)?|\d+|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")


def contains_answer(caption: str, item: Item) -> bool:
    """Whether any accepted answer stands in the caption as whole words, whatever its case and
    punctuation. With options, the answer is the right option's text."""
    if item.options:
        answers = [item.option(letter) for letter in re.split("[/+]", item.answer)]
    else:
        answers = item.answer.split("/") if item.kind == "phrase" else [item.answer]
    for answer in answers:
        if len(letter := answer.strip()) == 1 and letter.isascii() and letter.isalpha():
            # The label "A" is neither the article "a" nor the "A" that opens a sentence.
            if re.search(rf"(?<!\w)(?!A [a-z]){letter}(?!\w)|[a-z,] {letter}(?!\w)", caption):
                return True
        elif (words := _words(answer)).strip() and words in _words(caption):
            return True
    return False


def _words(text: str) -> str:
    plain = text.casefold().replace("'", "").replace("’", "")
    return f" {' '.join(_WORD.findall(plain))} "
