"""An item, a prompt or a reply as HTML. Every text that enters is escaped here."""

from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path

import pandas as pd

from helpers.records import LETTERS, Item, Media, Messages
from helpers.report.rich_text import MOST_FORMULAS, rich_text
from helpers.review.failures.casebook import Case
from helpers.review.failures.failure_patterns import SCORERS
from helpers.review.failures.media_tags import Tag, media_tag
from helpers.review.labels import Label
from helpers.scoring import find_answer

Load = Callable[[Media], Tag]

_VERDICTS = {0: "wrong", 1: "right"}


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
        + _folded("Worked solution", rich_text(item.reasoning, formulas=formulas))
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
    where = [reply.condition]
    where += [f"repeat {reply.repeat}"] * bool(reply.repeat)
    where += [f"turn {reply.turn}"] * bool(reply.turn or not score["final"])
    status = escape(score["status"])
    body = (
        f'<p><span class="rb-status rb-{status}">{status}</span> <b>{escape(reply.model)}</b> '
        f'<span class="rb-quiet">{_list(where)}</span></p>'
    )
    if reply.options:
        shown = _options(reply.options, reply.numbered, formulas)
        body += _folded(f"Options as shown (key {escape(reply.answer)})", shown)
    thinking = rich_text(reply.reasoning, formulas=formulas // 2)
    body += _folded("Reasoning", thinking)
    if reply.error:
        body += f"<p>No reply came: {escape(reply.error)}</p>"
    else:
        span = found.span if (found := find_answer(item, reply)) else (0, 0)
        text = rich_text(reply.response, mark=span, formulas=formulas)
        end = " rb-end" * (2 * span[0] > len(reply.response))
        body += (
            f'<div class="rb-scroll rb-reply{end}" tabindex="0"><div class="rb-text">'
            f"{text if reply.response.strip() else '<i>(an empty reply)</i>'}</div></div>"
            f"<p>{_reading(case)}</p>"
        )
    body += f'<p class="rb-quiet">{escape(reply.notes)}</p>' * bool(reply.notes)
    return _card(body + "".join(map(label_line, case.labels)), "rb-current" * current)


def label_line(label: Label) -> str:
    says = [label.error_type]
    says += [] if label.verdict is None else [f"verdict: {_VERDICTS[label.verdict]}"]
    who = label.labeller + " (model-labelled)" * (label.by == "model")
    return f'<p class="rb-label"><b>{escape(who)}:</b> {_list([*says, label.note])}</p>'


def _reading(case: Case) -> str:
    score = case.score
    read = f"Read as <b>{escape(score['extracted'][:300])}</b>"
    if score["chosen"]:
        read += f" ({rich_text(case.item.option(score['chosen']))})"
    verdicts = {
        "rules" if name == "correct" else name: _VERDICTS[int(score[name])]
        for name in SCORERS
        if pd.notna(score.get(name))
    }
    split = _list(f"{name}: {verdict}" for name, verdict in verdicts.items())
    disagreement = f' <span class="rb-quiet">Scorers disagree. {split}</span>'
    opening = f"{read}." if score["extracted"] else "No answer could be read."
    return opening + disagreement * (len(set(verdicts.values())) > 1)


def _problem(item: Item, load: Load, formulas: int, *, play: bool, blind: bool) -> str:
    body = load(item.image).html if item.image else ""
    sound, silent = load(item.audio) if item.audio and play else ("", True)
    words = escape(item.transcript)
    if not silent:
        body += sound + ("" if blind else _folded("Transcript", words))
    else:
        body += sound + f'<p class="rb-text"><b>Transcript:</b> {words}</p>' * bool(words)
    texts = [rich_text(text, formulas=formulas) for text in (item.context, item.question) if text]
    texts += [_options(item.options, False, formulas)] * bool(item.options)
    paragraphs = "".join(f'<p class="rb-text">{text}</p>' for text in texts)
    return body + f'<div class="rb-scroll" tabindex="0"><div>{paragraphs}</div></div>'


def _options(options: tuple[str, ...], numbered: bool, formulas: int) -> str:
    return "\n".join(
        f"<b>{at + 1 if numbered else LETTERS[at]}.</b> {rich_text(text, formulas=formulas)}"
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
