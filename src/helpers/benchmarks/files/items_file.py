"""An items file."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpers.benchmarks.files.attachments import read_media, with_media
from helpers.benchmarks.files.columns import ROW_NUMBER
from helpers.benchmarks.files.export import write_items
from helpers.benchmarks.files.layouts import EXTRA_MEDIA, EXTRA_TEXTS, ITEMS, KINDS, REASONING_TYPES
from helpers.benchmarks.files.logs import log_items
from helpers.benchmarks.files.number_columns import read_shares, with_decimal_points
from helpers.benchmarks.files.option_columns import option_columns, read_keys, read_options
from helpers.benchmarks.files.rows import Row, brief, folded, tidy
from helpers.benchmarks.files.table_file import each_row
from helpers.errors import UserError
from helpers.records import Benchmark, Item, Kind
from helpers.study import BenchmarkSpec

__all__ = ["read_items", "write_items"]

_FUNCTIONS = r"\b(?:sqrt|sin|cos|tan|log|ln|exp|pi)\b"
_QUANTITY = r"[-−+$€£¥]?\d[\d.,/]* ?(?:%|°\w?|(?:[kcm]?[mgl]|s|h|min)(?:\^?[23²³]|/[sh])?|degrees)"


def read_items(spec: BenchmarkSpec) -> Benchmark:
    assert spec.path is not None
    items, index_base = _read(spec.path, spec)
    examples: list[Item] = []
    if spec.examples:
        like = spec.model_copy(update={"sheet": None, "index_base": index_base})
        examples, _ = _read(spec.examples, like)
    extras = {} if index_base is None else {"index_base": index_base}
    return Benchmark(spec.name, items, examples=examples, extras=extras)


def _read(path: Path, spec: BenchmarkSpec) -> tuple[list[Item], int | None]:
    rows = log_items(path) or list(each_row(path, ITEMS, spec))
    names = list(dict.fromkeys(name for row in rows for name in row.values))
    ids = _ids(rows, names, spec, path)
    lettered = option_columns(names)
    options = [read_options(row, lettered) for row in rows]
    answers = [_answer(row, bool(shown)) for row, shown in zip(rows, options, strict=True)]

    closed = [at for at, shown in enumerate(options) if shown]
    keys, base = read_keys([(rows[at], answers[at], options[at]) for at in closed], spec.index_base)
    open_ended = [at for at, shown in enumerate(options) if not shown]
    keys += with_decimal_points([rows[at] for at in open_ended], [answers[at] for at in open_ended])
    for at, key in zip(closed + open_ended, keys, strict=True):
        answers[at] = key

    spare = [
        name
        for name in names
        if name not in ITEMS.synonyms and name not in lettered and not re.match(r"$|unnamed_", name)
    ]
    parts = zip(rows, ids, answers, options, read_shares(rows, "human_accuracy"), strict=True)
    items = [_item(*part, spare=spare, spec=spec, folder=path.resolve().parent) for part in parts]
    return _with_one_spelling(items), base if base is not None else spec.index_base


def _ids(rows: list[Row], names: list[str], spec: BenchmarkSpec, path: Path) -> list[str]:
    as_logieval = "id" not in names and {"context", "question", "options"} <= set(names)
    if as_logieval or spec.columns.get("id") == ROW_NUMBER:
        return [str(at) for at in range(1, len(rows) + 1)]
    if "id" not in names:
        raise UserError(
            f'{path.name}: there is no column "id". Add one, name yours with '
            f"`columns: {{id: YOUR_COLUMN}}`, or count from 1 with `columns: {{id: {ROW_NUMBER}}}`."
        )
    seen: dict[str, Row] = {}
    for row in rows:
        if not (id_ := row.text("id")):
            raise row.problem("the id is empty. Give the item one, or remove the row.")
        if id_ in seen:
            raise row.problem(
                f'duplicate id "{brief(id_)}": {seen[id_].place} has it too. Change one of them.'
            )
        seen[id_] = row
    return list(seen)


def _answer(row: Row, has_options: bool) -> str:
    value = row.values.get("answer")
    if isinstance(value, list):  # any of them is right
        forms = [tidy(row.as_text(form, "answer")) for form in value]
        if len(forms) > 1 and not has_options and all(map(_looks_like_maths, forms)):
            raise row.problem(
                'the answer is a list of values. Write it as one text, such as "2, 5".'
            )
        answer = (", " if has_options else "/").join(forms)
    else:
        answer = row.text("answer")
    if not answer:
        raise row.problem("the answer is empty. Fill it in, or remove the row.")
    if re.fullmatch(r"#(DIV/0!|N/A|NAME\?|REF!|VALUE!|NUM!)", answer):
        raise row.problem(f"the answer is the spreadsheet error {answer}. Type it again as text.")
    return answer


def _item(
    row: Row,
    id_: str,
    answer: str,
    options: tuple[str, ...],
    share: float | None,
    *,
    spare: list[str],
    spec: BenchmarkSpec,
    folder: Path,
) -> Item:
    groups, extras = _groups_and_extras(row, spare, folder)
    item = Item(
        id=id_,
        answer=answer,
        kind=_kind(row, spec.kind, answer, options),
        question=row.prose("question"),
        context=row.prose("context"),
        options=options,
        image=read_media(row, "image", row.values.get("image"), folder),
        audio=read_media(row, "audio", row.values.get("audio"), folder),
        caption=row.prose("caption"),
        transcript=row.prose("transcript"),
        skills=_skills(row),
        human_accuracy=share,
        human_n=row.whole("human_n") or None,
        reasoning=row.prose("reasoning"),
        task=row.text("prompt_task") or spec.task or "",
        numbered=bool(row.truth("numbered")),
        groups=groups,
        extras=extras,
    )
    if not (item.question.strip() or item.context.strip() or item.image or item.audio):
        raise row.problem(
            "the item has no question, image or audio. Fill one in, or name your column with "
            "`columns: {question: YOUR_COLUMN}`."
        )
    return item


def _kind(row: Row, given: Kind | None, answer: str, options: tuple[str, ...]) -> Kind:
    stated = re.sub(r"[-_]", " ", folded(row.text("kind")))
    if stated and stated not in KINDS:
        raise row.problem(
            f'kind "{brief(stated)}" is not choice, phrase or math. Correct it, or rename the '
            "column if it is a grouping."
        )
    kind = KINDS.get(stated) or given
    if options:
        return "math" if kind == "math" else "choice"
    if kind == "choice":
        raise row.problem("a choice item needs options: a list in `options`, or columns A, B, ...")
    return kind or ("math" if _looks_like_maths(answer) else "phrase")


def _looks_like_maths(answer: str) -> bool:
    """ "1/2", "2x + 1" and "5 cm" do; "catch 22", "3 blind mice" and "up/down" do not."""
    if re.search(r"\\[A-Za-z{]", answer) or re.fullmatch(_QUANTITY, answer):
        return True
    has_words = re.search(r"[A-Za-z]{3}|[^\W\dA-Za-z_α-ω²³½¼¾]", re.sub(_FUNCTIONS, "", answer))
    return not has_words and bool(re.search(rf"[\d=^+π√∞½¼¾]|{_FUNCTIONS}", answer))


def _skills(row: Row) -> tuple[str, ...]:
    listed = row.structure("skills")
    if not isinstance(listed, list | tuple):
        text = "" if row.is_blank("skills") else row.text("skills")
        listed = re.split(r"[;|\n；]" if re.search(r"[;|\n；]", text) else r"[,，、]", text)
    return tuple(dict.fromkeys(filter(None, (tidy(row.as_text(s, "skills")) for s in listed))))


def _groups_and_extras(
    row: Row, spare: list[str], folder: Path
) -> tuple[dict[str, str], dict[str, Any]]:
    def mapping(column: str) -> dict[str, Any]:
        if isinstance(value := row.structure(column), dict):
            return {str(key): inner for key, inner in value.items()}
        return {column: value} if value else {}

    groups, extras = {}, with_media(row, mapping("extras"), folder)
    others = mapping("metadata") | {name: row.values.get(name) for name in spare}
    for name, value in (others | mapping("groups")).items():
        if isinstance(value, list | dict | bytes):
            extras[name] = value
        elif text := tidy(row.as_text(value, name)):
            is_type = name == "type" and folded(text) in REASONING_TYPES
            groups["reasoning_type" if is_type else name] = text
    extras |= {name: row.prose(name) for name in EXTRA_TEXTS if row.text(name)}
    for name, kind in EXTRA_MEDIA.items():
        if media := read_media(row, kind, row.values.get(name), folder):
            extras[name] = media
    return groups, extras


def _with_one_spelling(items: list[Item]) -> list[Item]:
    """ "Deductive" and "deductive" are one group, under the commoner spelling."""
    spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (name, group), count in Counter(p for item in items for p in item.groups.items()).items():
        spellings[name, folded(group)][group] = count
    usual = {
        (name, group): counts.most_common(1)[0][0]
        for (name, _), counts in spellings.items()
        for group in counts
    }
    if len(usual) == len(spellings):
        return items
    return [replace(i, groups={n: usual[n, g] for n, g in i.groups.items()}) for i in items]
