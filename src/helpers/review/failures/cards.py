"""An item, a prompt or a reply as HTML. Every text that enters is escaped here."""

import re
from collections.abc import Callable, Iterable
from html import escape
from itertools import pairwise
from pathlib import Path

from helpers.records import LETTERS, Item, Media, Messages
from helpers.report.rich_text import MOST_FORMULAS, rich_text
from helpers.review.failures.casebook import Case, verdict_of_people
from helpers.review.failures.media_tags import Tag, media_tag
from helpers.review.labels import Label
from helpers.scoring import find_answer

Load = Callable[[Media], Tag]

_VERDICTS = {1: "right", 0: "wrong"}
# Lines whose layout carries the meaning: a fenced block, or a run of lines that are table rows,
# are spaced into columns, or have no word.
_PROSE = r"[^\W\d_][^\W\d_A-Z]{2}|```|\\[a-z(]|\$.+\$"
_LAID_OUT = rf"(?:[ ]*\|.*\|[ ]*|.*\S[ ]{{3,}}\S.*|(?!.*(?:{_PROSE}))[ \t]*\S.*)$"
_DIAGRAM = re.compile(rf"(?m)^```.*\n(?:(?!```).*\n)*+```$|^{_LAID_OUT}(?:\n{_LAID_OUT})+")
_BLOCK_FORMULA = re.compile(r"\$\$|\\\[|\\begin\{")


def style() -> str:
    return f"<style>{Path(__file__).with_name('cards.css').read_text(encoding='utf-8')}</style>"


def side_by_side(cards: Iterable[str]) -> str:
    return f'<div class="rb-row">{"".join(cards)}</div>'


def problem_card(item: Item, load: Load) -> str:
    """What someone who is to answer may see: no key, id, caption, skills or groups."""
    return _card(_problem(item, load, MOST_FORMULAS, play=True, blind=True))


def item_card(
    item: Item, load: Load = media_tag, *, formulas: int = MOST_FORMULAS, play: bool = True
) -> str:
    """With `play` off, the transcript stands in for the audio."""
    facts = [f"{name}: {value}" for name, value in item.groups.items() if value]
    facts += [f"skills: {', '.join(item.skills)}"] * bool(item.skills)
    # A key is often bare LaTeX.
    is_bare = formulas and item.kind == "math" and "\\" in item.answer and "$" not in item.answer
    key = rich_text(f"\\({item.answer}\\)" if is_bare else item.answer, formulas=formulas)
    return _card(
        f'<p><b>Item {escape(item.id)}</b> <span class="rb-quiet">{_list(facts)}</span></p>'
        + _problem(item, load, formulas, play=play, blind=False)
        + f"<p><b>Key:</b> {key}</p>"
        + _folded("Caption", escape(item.caption))
        + _folded("Worked solution", _text(item.reasoning, formulas))
    )


def prompt_card(messages: Messages, load: Load) -> str:
    """Character for character, with no maths drawn."""
    if not messages:
        return _card('<p class="rb-quiet">This reply was imported without its prompt.</p>')
    body = "".join(
        f"<p><b>{escape(role)}</b></p>"
        + "".join(
            load(part).html
            if isinstance(part, Media)
            else f'<div class="rb-text rb-source">{escape(part)}</div>'
            for part in parts
        )
        for role, parts in messages
    )
    return _card(body, "rb-prompt")


def reply_card(case: Case, *, formulas: int = MOST_FORMULAS, current: bool = False) -> str:
    item, reply, score = case.item, case.reply, case.score
    where = [case.names(reply.condition)]
    where += [f"repeat {reply.repeat}"] * bool(reply.repeat)
    where += [f"turn {reply.turn}"] * bool(reply.turn or not score["final"])
    body = (
        f"<p>{_badge(case)} <b>{escape(case.names(reply.model))}</b> "
        f'<span class="rb-quiet">{_list(where)}</span></p>'
    )
    if reply.options:
        shown = _options(reply.options, reply.numbered, formulas)
        body += _folded(f"Options as shown (key {escape(reply.answer)})", shown)
    thinking = _text(reply.reasoning, formulas // 2)
    body += _folded("Reasoning", thinking)
    if reply.error:
        body += f"<p>No reply came: {escape(reply.error)}</p>"
    else:
        found = find_answer(item, reply) if score["extracted"] else None
        span = found.span if found else (0, 0)
        text = _text(reply.response, formulas, span)
        end = " rb-end" * (2 * span[0] > len(reply.response))
        body += (
            f'<div class="rb-scroll rb-reply{end}" tabindex="0"><div class="rb-text">'
            f"{text if reply.response.strip() else '<i>(an empty reply)</i>'}</div></div>"
            f"{_reading(case)}"
        )
    body += f'<p class="rb-quiet">{escape(reply.notes)}</p>' * bool(reply.notes)
    return _card(body + "".join(map(label_line, case.labels)), "rb-current" * current)


def label_line(label: Label) -> str:
    says = [label.error_type]
    says += [] if label.verdict is None else [f"verdict: {_VERDICTS[label.verdict]}"]
    who = label.labeller + " (model-labelled)" * (label.by == "model")
    return f'<p class="rb-label"><b>{escape(who)}:</b> {_list([*says, label.note])}</p>'


def standing(case: Case) -> tuple[str, str]:
    """The status that stands, and the one that people have overruled, if they have."""
    status, people = case.score["status"], verdict_of_people(case.labels)
    # Where the study is scored as "reviewed", its status has taken their verdict in already.
    was_right = case.score["rules" if case.score.get("scorer") == "reviewed" else "correct"]
    if people is None or people == was_right:
        return status, ""
    before = "correct" if was_right else "wrong" if status == "correct" else status
    return "correct" if people else "wrong", before


def _badge(case: Case) -> str:
    status, before = map(escape, standing(case))
    words = f"overruled: {status}" if before else status
    return (
        f"<s>{before}</s> " * bool(before) + f'<span class="rb-status rb-{status}">{words}</span>'
    )


def _reading(case: Case) -> str:
    score, options = case.score, case.item.options
    read = f"Read as <b>{escape(score['extracted'][:300])}</b>"
    if chosen := [
        text for letter, text in zip(LETTERS, options, strict=False) if letter in score["chosen"]
    ]:
        read += f" ({'; '.join(map(rich_text, chosen))})"
    if score.get("rule"):
        read += f' <span class="rb-quiet">by the rule “{escape(score["rule"])}”</span>'
    notes = [f"Scored by {score['scorer']}."] if score.get("scorer", "rules") != "rules" else []
    for value, word in _VERDICTS.items():
        if scorers := [name for name, said in case.verdicts.items() if said == value]:
            notes.append(f"{word.capitalize()} by {', '.join(scorers)}.")
    unread = "No answer could be read." * ("rules" in case.verdicts)
    opening = f"{read}." if score["extracted"] else unread
    return f'<p>{opening}</p><p class="rb-quiet rb-small">{escape(" ".join(notes))}</p>'


def _text(text: str, formulas: int, mark: tuple[int, int] = (0, 0)) -> str:
    """As `rich_text`, with text diagrams in a fixed-width font and never wrapped."""
    found = () if _BLOCK_FORMULA.search(text) else _DIAGRAM.finditer(text)
    edges = [0, *(edge for diagram in found for edge in diagram.span()), len(text)]
    pieces = []
    for at, (start, end) in enumerate(pairwise(edges)):
        inside, is_diagram = (mark[0] - start, mark[1] - start), at % 2
        piece = rich_text(text[start:end], mark=inside, formulas=0 if is_diagram else formulas)
        pieces.append(f'<span class="rb-diagram">{piece}</span>' if is_diagram else piece)
    return "".join(pieces)


def _problem(item: Item, load: Load, formulas: int, *, play: bool, blind: bool) -> str:
    tags = [load(image).html for image in item.images]
    numbered = (f"<figure>{tag}Image {at}</figure>" for at, tag in enumerate(tags, 1))
    body = "".join(numbered if len(tags) > 1 else tags)
    if item.extras.get("image_missing"):
        body += '<p class="rb-missing">The image is missing: it is not in the catalogue.</p>'
    sound, silent = load(item.audio) if item.audio and play else ("", True)
    words = escape(item.transcript)
    if not silent:
        body += sound + ("" if blind else _folded("Transcript", words))
    else:
        body += sound + f'<p class="rb-text"><b>Transcript:</b> {words}</p>' * bool(words)
    texts = [_text(text, formulas) for text in (item.context, item.question) if text]
    texts += [_options(item.options, False, formulas)] * bool(item.options)
    paragraphs = "".join(f'<p class="rb-text">{text}</p>' for text in texts)
    return body + f'<div class="rb-scroll" tabindex="0"><div>{paragraphs}</div></div>'


def _options(options: tuple[str, ...], numbered: bool, formulas: int) -> str:
    return "\n".join(
        f"<b>{at + 1 if numbered else LETTERS[at]}.</b> {_text(text, formulas)}"
        for at, text in enumerate(options)
    )


def _folded(summary: str, content: str) -> str:
    box = f'<div class="rb-scroll"><div class="rb-text">{content}</div></div>'
    return f"<details><summary>{summary}</summary>{box}</details>" if content else ""


def _list(texts: Iterable[str]) -> str:
    return escape(" · ".join(filter(None, texts)))


def _card(body: str, kind: str = "") -> str:
    # JupyterLab's own MathJax would run whatever TeX is left in the text.
    return f'<div class="rb-card tex2jax_ignore mathjax_ignore {kind}">{body}</div>'
