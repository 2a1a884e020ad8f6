"""An items file."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpers.benchmarks.files import attachments, published_shapes
from helpers.benchmarks.files.attachments import read_images, read_media, with_media
from helpers.benchmarks.files.columns import ROW_NUMBER, plain_name
from helpers.benchmarks.files.entry_tables import Tabular, files_of, tables
from helpers.benchmarks.files.export import write_items
from helpers.benchmarks.files.groupings import (
    mapping_in,
    other_cells,
    sorted_out,
    with_one_spelling,
)
from helpers.benchmarks.files.item_drafts import Draft, pose, released_key
from helpers.benchmarks.files.item_remarks import (
    check_for_options,
    check_key_column,
    describe_items,
)
from helpers.benchmarks.files.layouts import (
    EXTRA_MEDIA,
    EXTRA_TEXTS,
    ITEMS,
    NEWER_HEADINGS,
    NEWER_OPTIONS,
)
from helpers.benchmarks.files.logs import log_items
from helpers.benchmarks.files.number_columns import read_shares
from helpers.benchmarks.files.option_columns import option_columns
from helpers.benchmarks.files.remarks import counted, file_names, remarks_on
from helpers.benchmarks.files.rows import Row, brief, tidy
from helpers.records import IMAGE_MARK, Benchmark, Item, Media
from helpers.study import BenchmarkSpec
from helpers.study.garbage import collector_paused

__all__ = ["read_items", "write_items"]


def read_items(spec: BenchmarkSpec, table: "Tabular | None" = None) -> Benchmark:
    """The items at `spec.path`, or those of a DataFrame that is read as such a file would be."""
    benchmark = Benchmark(spec.name, [])
    with remarks_on(benchmark), collector_paused():
        benchmark.items, benchmark.extras = _read(spec.path if table is None else table, spec)
        if spec.examples:
            base = benchmark.extras.get("index_base")
            like = spec.model_copy(update={"sheet": None, "index_base": base})
            benchmark.examples, about = _read(spec.examples, like)
            if "released_keys" in about:
                benchmark.extras["released_example_keys"] = about["released_keys"]
    return benchmark


def _read(given: "Tabular | None", spec: BenchmarkSpec) -> tuple[list[Item], dict[str, Any]]:
    said: list[str] = []  # how the file was read
    title, rows = _rows(given, spec)
    names = list(dict.fromkeys(name for row in rows for name in row.values))
    if not {"question", "context", "image", "images", "audio"} & {*names}:
        # Then the one column of file names poses the question.
        files = [name for name in names if attachments.is_media(rows[0].values.get(name))]
        if len(files) == 1 and not attachments.image_columns(names):
            is_sound = re.search("(wav|mp3|flac|ogg|m4a)$", str(rows[0].values[files[0]]))
            _adopt(rows, names, "audio" if is_sound else "image", files)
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
    used = {*ITEMS.synonyms, *lettered, *wrong, *numbered.values(), "decoded_image"}
    headings = rows[0].source.headings
    used |= {name for name in headings if headings[name] == headings.get("id")}
    spare = [name for name in names if name not in used and not re.match(r"$|unnamed_", name)]
    base = pose(drafts, lettered, wrong, spec, said)
    if not any(draft.options for draft in drafts):
        check_for_options(drafts, spare)
    others = sorted_out(rows, [other_cells(row, spare) for row in rows])
    parts = zip(drafts, others, read_shares(rows, "human_accuracy"), strict=True)
    items = [_item(draft, *other, share, numbered, spec) for draft, other, share in parts]
    items = with_one_spelling(items)
    if "answer" not in spec.columns:
        check_key_column(rows, items)
    describe_items(title, items, headings, [*lettered, *wrong, *numbered.values()], said)
    extras = {
        "index_base": base,
        "headings": headings,
        "several_tasks": (rows[0].source.logged and "groups" in names) or None,
        "set_aside": unlabelled or None,
        "shuffled": published_shapes.SHUFFLED in said or None,
        "released_keys": {d.id: released_key(d) for d in drafts if d.as_released} or None,
        "newly_shown": _newly_shown(drafts, items, lettered) or None,
    }
    return items, {name: value for name, value in extras.items() if value is not None}


def _newly_shown(drafts: list[Draft], items: list[Item], lettered: list[str]) -> str:
    """What the first release left out of these items' prompts."""
    source = drafts[0].row.source
    for role, headings in NEWER_HEADINGS.items():
        if plain_name(heading := source.headings.get(role, "")) in headings.split():
            return f'the column "{heading}"'
    if any(item.images_at_marks for item in items):
        return "all their images"
    has_own = "options" in source.headings or (
        lettered and not re.match(NEWER_OPTIONS, lettered[0])
    )
    if any(item.options for item in items) and not has_own:
        return "their options"
    is_sheet = source.path and source.path.suffix.lower() == ".xlsx"
    if is_sheet and any(re.fullmatch(r"[-\d.]+%", o) for item in items for o in item.options):
        return "percentages as the sheet does"
    return ""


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


def _adopt(rows: list[Row], names: list[str], ours: str, found: list[str]) -> None:
    """Give our name to a column that was known by its cells. One may be both image and id."""
    for name in found[:1]:
        rows[0].source.headings[ours] = rows[0].source.headings.get(name, name)
        names.append(ours)
        for row in rows:
            row.values[ours] = row.values.get(name)


def _holds_ids(rows: list[Row], name: str) -> bool:
    """Such as pairID or Record ID. Numbers could be mistaken for our own, counted from 1."""
    may_count = name in ("instance_id", "sample_index")
    if not (may_count or re.fullmatch(r".+_id|uuid|file_?name", name)):
        return False
    cells = {str(row.values.get(name)) for row in rows} - {"", "None"}
    return len(cells) == len(rows) and (may_count or not all(map(str.isdecimal, cells)))


def _ids(rows: list[Row], names: list[str], spec: BenchmarkSpec, said: list[str]) -> list[str]:
    as_logieval = {"context", "question", "options"} <= set(names)
    if not ("id" in names or "id" in spec.columns or as_logieval):
        _adopt(rows, names, "id", [name for name in names if _holds_ids(rows, name)])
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


def _skills(row: Row, column: str) -> tuple[str, ...]:
    listed = row.structure(column)
    if not isinstance(listed, list | tuple):
        text = "" if row.is_blank(column) else row.text(column)
        listed = re.split(r"[;|\n；]" if re.search(r"[;|\n；]", text) else r"[,，、]", text)
    return tuple(dict.fromkeys(filter(None, (tidy(row.as_text(s, column)) for s in listed))))


# The columns that fill a field of `Item`, or one of its extras, each on its own.
_FIELDS: dict[str, Callable[[Row, str], Any]] = {
    **dict.fromkeys(["question", "caption", "transcript"], Row.prose),
    **dict.fromkeys(["context", "reasoning"], Row.paragraphs),
    **dict.fromkeys(["prompt_task", "item_cluster"], Row.text),
    "audio": lambda row, column: read_media(row, "audio", row.values.get(column)),
    "skills": _skills,
    "human_n": Row.whole,
    "numbered": Row.truth,
}
_EXTRAS: dict[str, Callable[[Row, str], Any]] = {
    **dict.fromkeys(EXTRA_TEXTS, Row.prose),
    **dict.fromkeys(EXTRA_MEDIA, lambda row, c: read_media(row, EXTRA_MEDIA[c], row.values[c])),
}
_RENAMED = {"prompt_task": "task", "item_cluster": "cluster"}


def _item(
    draft: Draft,
    groups: dict[str, str],
    extras: dict[str, Any],
    share: float | None,
    numbered: dict[int, str],
    spec: BenchmarkSpec,
) -> Item:
    row = draft.row
    fields: dict[str, Any] = {"options": draft.options, "task": spec.task or ""}
    if draft.solution:
        fields["reasoning"] = re.sub(r"<<.*?>>|\s*####.*", "", draft.solution)
    for column in row.values:
        if column in _FIELDS and (value := _FIELDS[column](row, column)):
            fields[_RENAMED.get(column, column)] = value
        elif column in _EXTRAS and (value := _EXTRAS[column](row, column)):
            extras[column] = value
        elif column == "extras":
            extras = with_media(row, mapping_in(row, column)) | extras
    if numbered or "image" in row.values or "images" in row.values:
        images, fields["images_at_marks"] = read_images(row, numbered)
        fields["image"], *more = images.values() or [None]
        fields["more_images"] = tuple(more)
        fields["options"] = tuple(_renumbered(option, images) for option in draft.options)
        fields |= {n: _renumbered(fields.get(n, ""), images) for n in ("question", "context")}
    item = Item(
        draft.id,
        str(draft.answer),
        draft.kind,
        human_accuracy=share,
        groups=groups,
        extras=extras | draft.hints,
        **fields,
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
