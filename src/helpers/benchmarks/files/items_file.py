"""An items file."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpers.benchmarks.files import answer_keys, attachments, published_shapes
from helpers.benchmarks.files.answer_keys import looks_like_maths
from helpers.benchmarks.files.attachments import read_images, read_media, with_media
from helpers.benchmarks.files.columns import ROW_NUMBER
from helpers.benchmarks.files.entry_tables import Tabular, files_of, tables
from helpers.benchmarks.files.export import write_items
from helpers.benchmarks.files.groupings import (
    mapping_in,
    other_cells,
    sorted_out,
    with_one_spelling,
)
from helpers.benchmarks.files.item_drafts import Draft, pose
from helpers.benchmarks.files.item_remarks import check_key_column, describe_items
from helpers.benchmarks.files.layouts import EXTRA_MEDIA, EXTRA_TEXTS, ITEMS, KINDS
from helpers.benchmarks.files.logs import log_items
from helpers.benchmarks.files.number_columns import read_shares
from helpers.benchmarks.files.option_columns import option_columns
from helpers.benchmarks.files.remarks import counted, file_names, remarks_on
from helpers.benchmarks.files.rows import Row, brief, folded, tidy
from helpers.records import IMAGE_MARK, Benchmark, Item, Kind, Media
from helpers.study import BenchmarkSpec

__all__ = ["read_items", "write_items"]


def read_items(spec: BenchmarkSpec, table: "Tabular | None" = None) -> Benchmark:
    """The items at `spec.path`, or those of a DataFrame that is read as such a file would be."""
    benchmark = Benchmark(spec.name, [])
    with remarks_on(benchmark):
        benchmark.items, benchmark.extras = _read(spec.path if table is None else table, spec)
        if spec.examples:
            base = benchmark.extras.get("index_base")
            like = spec.model_copy(update={"sheet": None, "index_base": base})
            benchmark.examples, _ = _read(spec.examples, like)
    return benchmark


def _read(given: "Tabular | None", spec: BenchmarkSpec) -> tuple[list[Item], dict[str, Any]]:
    said: list[str] = []  # how the file was read
    title, rows = _rows(given, spec)
    names = list(dict.fromkeys(name for row in rows for name in row.values))
    if not {"question", "context", "image", "images", "audio"} & {*names}:
        attachments.adopt_image_column(rows, names)
    drafts = list(map(Draft, rows, _ids(rows, names, spec, said)))
    if unlabelled := {d.id for d in drafts if published_shapes.has_no_label(d.row)}:
        if len(unlabelled) == len(drafts):
            raise rows[0].problem(
                "no item has a label, as in a hidden test set. Use another split."
            )
        said.append(f"Set aside for having no label: {counted(len(unlabelled), 'row')}.")
        drafts = [draft for draft in drafts if draft.id not in unlabelled]
        rows = [draft.row for draft in drafts]
    lettered, numbered = option_columns(names), attachments.image_columns(names)
    wrong = [] if lettered or "options" in names else published_shapes.wrong_answer_columns(names)
    base = pose(drafts, lettered, wrong, spec, said)

    used = {*ITEMS.synonyms, *lettered, *wrong, *numbered.values(), "decoded_image"}
    spare = [name for name in names if name not in used and not re.match(r"$|unnamed_", name)]
    others = sorted_out(rows, [other_cells(row, spare) for row in rows])
    parts = zip(drafts, others, read_shares(rows, "human_accuracy"), strict=True)
    items = [_item(draft, *other, share, numbered, spec) for draft, other, share in parts]
    items = _with_hints_for_grading(with_one_spelling(items), rows, spec)
    if "answer" not in spec.columns:
        check_key_column(rows, items)
    headings = rows[0].source.headings
    describe_items(title, items, headings, [*lettered, *wrong, *numbered.values()], said)
    extras = {
        "index_base": base,
        "headings": headings,
        "several_tasks": (rows[0].source.logged and "groups" in names) or None,
        "set_aside": unlabelled or None,
        "shuffled": published_shapes.SHUFFLED in said or None,
    }
    return items, {name: value for name, value in extras.items() if value is not None}


def _rows(given: "Tabular | None", spec: BenchmarkSpec) -> tuple[str, list[Row]]:
    assert given is not None
    files = files_of(given) if isinstance(given, Path) else given
    if isinstance(files, dict) and (logged := log_items(files)):
        return given.name, logged
    layout = replace(ITEMS, insists=spec.needs_keys)
    found = tables(files, layout, spec)
    rows: list[Row] = []
    asked: dict[int, str] = {}
    for table in found:
        own = list(table.rows)
        for row in own:
            row.values |= table.fields
        rows += own
        if len(found) > 1:
            _check_for_copies(own, table.name, asked)
    return file_names([table.name for table in found]), rows


def _check_for_copies(rows: list[Row], name: str, asked: dict[int, str]) -> None:
    """A data set may publish one set of items under several names, as MMLU's `all` does."""
    shown = ("id", "question", "context", "options", "image")
    texts = [hash(repr([row.values.get(column) for column in shown])) for row in rows]
    earlier = [asked[text] for text in texts if text in asked]
    if len(earlier) > len(rows) / 2 and len(set(texts)) > len(rows) / 2:
        raise rows[0].problem(
            f"this file repeats the items of {earlier[0]}. Name one of them, or a narrower pattern."
        )
    asked |= dict.fromkeys(texts, name)


def _adopt_id_column(rows: list[Row], names: list[str]) -> None:
    """Such as pairID or Record ID. Numbers could be mistaken for our own, counted from 1."""
    for name in names:
        cells = {str(row.values.get(name)) for row in rows} - {"", "None"}
        is_named = re.fullmatch(r".+_id|uuid|file_?name", name) and not all(
            map(str.isdecimal, cells)
        )
        if len(cells) == len(rows) and (is_named or name in ("instance_id", "sample_index")):
            headings = rows[0].source.headings
            headings["id"], names[names.index(name)] = headings.pop(name, name), "id"
            for row in rows:
                row.values["id"] = row.values.pop(name)
            return


def _ids(rows: list[Row], names: list[str], spec: BenchmarkSpec, said: list[str]) -> list[str]:
    as_logieval = {"context", "question", "options"} <= set(names)
    if not ("id" in names or "id" in spec.columns or as_logieval):
        _adopt_id_column(rows, names)
    if "id" not in names or spec.columns.get("id") == ROW_NUMBER:
        said.append("With no id, the items are numbered from 1.")
        return [str(at) for at in range(1, len(rows) + 1)]
    seen: dict[str, Row] = {}
    for row in rows:
        if not (id_ := row.text("id")):
            raise row.problem("the id is empty. Give the item one, or remove the row.")
        if id_ in seen:
            raise row.problem(
                f'duplicate id "{brief(id_)}": {seen[id_].place} has it too. Change one of them, '
                f"or count from 1 with `columns: {{id: {ROW_NUMBER}}}`."
            )
        seen[id_] = row
    return list(seen)


def _item(
    draft: Draft,
    groups: dict[str, str],
    extras: dict[str, Any],
    share: float | None,
    numbered: dict[int, str],
    spec: BenchmarkSpec,
) -> Item:
    row = draft.row
    extras = with_media(row, mapping_in(row, "extras")) | extras
    extras |= {name: row.prose(name) for name in EXTRA_TEXTS if row.text(name)}
    extras |= {"other_keys": draft.other_keys} if draft.other_keys else {}
    for name, kind in EXTRA_MEDIA.items():
        if media := read_media(row, kind, row.values.get(name)):
            extras[name] = media
    images, at_marks = read_images(row, numbered)
    image, *more = images.values() or [None]
    item = Item(
        id=draft.id,
        answer=str(draft.answer),
        kind=_kind(draft, spec.kind),
        question=_renumbered(row.prose("question"), images),
        context=_renumbered(row.prose("context"), images),
        options=tuple(_renumbered(option, images) for option in draft.options),
        image=image,
        audio=read_media(row, "audio", row.values.get("audio")),
        caption=row.prose("caption"),
        transcript=row.prose("transcript"),
        skills=_skills(row),
        human_accuracy=share,
        human_n=row.whole("human_n") or None,
        reasoning=row.prose("reasoning") or re.sub(r"<<.*?>>|\s*####.*", "", draft.solution),
        task=row.text("prompt_task") or spec.task or "",
        numbered=bool(row.truth("numbered")),
        groups=groups,
        extras=extras,
        cluster=row.text("item_cluster"),
        more_images=tuple(filter(None, more)),
        images_at_marks=at_marks,
    )
    if not (item.question.strip() or item.context.strip() or item.image or item.audio):
        raise row.problem(
            "the item has no question, image or audio. Fill one in, or name your column with "
            "`columns: {question: YOUR_COLUMN}`."
        )
    return item


def _renumbered(text: str, images: dict[int, Media]) -> str:
    """Marks count an item's images from 1, though its columns may skip a number."""
    moved = {str(old): new for new, old in enumerate(images, 1) if old != new}
    if not moved:
        return text
    return IMAGE_MARK.sub(lambda m: f"<image {moved[m[1]]}>" if m[1] in moved else m[0], text)


def _kind(draft: Draft, given: Kind | None) -> Kind:
    row = draft.row
    stated = re.sub(r"[-_]", " ", folded(row.text("kind")))
    if stated and stated not in KINDS:
        raise row.problem(
            f'kind "{brief(stated)}" is not choice, phrase or math. Correct it, or rename the '
            "column if it is a grouping."
        )
    kind = KINDS.get(stated) or given
    if draft.options:
        return "math" if kind == "math" else "choice"
    if kind == "choice":
        raise row.problem("a choice item needs options: a list in `options`, or columns A, B, ...")
    is_maths = all(map(looks_like_maths, [draft.answer, *draft.other_keys]))
    return kind or (
        "math" if is_maths or re.search(r"\\(boxed|fbox)", draft.solution) else "phrase"
    )


def _with_hints_for_grading(items: list[Item], rows: list[Row], spec: BenchmarkSpec) -> list[Item]:
    """What only the whole file can tell: "12 apples" is a number among numbers, or a phrase."""
    several = any("+" in item.answer for item in items if item.options)
    counts = [not i.options and bool(answer_keys.COUNTED.fullmatch(i.answer)) for i in items]
    votes = Counter(
        c or i.kind == "math" for i, c in zip(items, counts, strict=True) if not i.options
    )
    numbers = votes[True] > votes[False] and not spec.kind
    for at, (item, row) in enumerate(zip(items, rows, strict=True)):
        if item.options and several:
            items[at] = replace(item, extras={**item.extras, "several": True})
        elif numbers and counts[at] and item.kind == "phrase" and not row.text("kind"):
            items[at] = replace(item, extras={**item.extras, "quantity": True})
    return items


def _skills(row: Row) -> tuple[str, ...]:
    listed = row.structure("skills")
    if not isinstance(listed, list | tuple):
        text = "" if row.is_blank("skills") else row.text("skills")
        listed = re.split(r"[;|\n；]" if re.search(r"[;|\n；]", text) else r"[,，、]", text)
    return tuple(dict.fromkeys(filter(None, (tidy(row.as_text(s, "skills")) for s in listed))))
