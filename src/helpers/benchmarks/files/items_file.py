"""An items file."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpers.benchmarks.files import attachments, item_remarks, published_shapes
from helpers.benchmarks.files.attachments import read_images, read_media, with_media
from helpers.benchmarks.files.columns import ROW_NUMBER
from helpers.benchmarks.files.entry_tables import Tabular, files_of, tables
from helpers.benchmarks.files.export import write_items
from helpers.benchmarks.files.groupings import mapping_in, sort_out
from helpers.benchmarks.files.item_drafts import Draft, pose
from helpers.benchmarks.files.layouts import EXTRA_MEDIA, EXTRA_TEXTS, ITEM_FIELDS, ITEMS
from helpers.benchmarks.files.logs import log_items
from helpers.benchmarks.files.number_columns import read_shares
from helpers.benchmarks.files.option_columns import option_columns
from helpers.benchmarks.files.released_prompts import keep_released_prompts
from helpers.benchmarks.files.remarks import counted, file_names, remarks_on, setting
from helpers.benchmarks.files.rows import Row, brief, names_in, tidy
from helpers.records import IMAGE_MARK, Benchmark, Item, Media
from helpers.study import BenchmarkSpec
from helpers.study.garbage import collector_paused

__all__ = ["read_items", "write_items"]


def read_items(
    spec: BenchmarkSpec, table: "Tabular | None" = None, store: Path | None = None
) -> Benchmark:
    """The items at `spec.path`, or those of a DataFrame that is read as such a file would be.

    Prompts to which the first release put replies in `store` are kept as they were.
    """
    benchmark = Benchmark(spec.name, [])
    with remarks_on(benchmark, "items"), collector_paused():
        given = spec.path if table is None else table
        benchmark.items, drafts, benchmark.extras = _read(given, spec)
        if spec.examples:
            like = {"sheet": None, "index_base": benchmark.extras.get("index_base")}
            benchmark.examples, more, _ = _read(spec.examples, spec.model_copy(update=like))
            drafts += more
        if store:
            keep_released_prompts(benchmark, drafts, spec, store)
    return benchmark


def _read(
    given: "Tabular | None", spec: BenchmarkSpec
) -> tuple[list[Item], list[Draft], dict[str, Any]]:
    """The items, their drafts, and what the readers of answers need to know of the file."""
    said: list[str] = []  # how the file was read
    title, rows = _rows(given, spec)
    names = names_in(rows)
    numbered = attachments.image_columns(names)
    if not (numbered or {"question", "context", "image", "images", "audio"} & {*names}):
        # Then the one column of file names poses the question.
        files = [name for name in names if attachments.is_media(rows[0].values.get(name))]
        if len(files) == 1:
            is_sound = re.search("(wav|mp3|flac|ogg|m4a)$", str(rows[0].values[files[0]]))
            _adopt(rows, names, "audio" if is_sound else "image", files)
    drafts = list(map(Draft, rows, _ids(rows, names, spec, said)))
    unlabelled = {draft.id for draft in drafts if published_shapes.has_no_label(draft.row)}
    if len(unlabelled) == len(drafts):
        raise rows[0].problem("no item has a label, as in a hidden test set. Use another split.")
    if unlabelled:
        said.append(f"Set aside for having no label: {counted(len(unlabelled), 'row')}.")
        drafts = [draft for draft in drafts if draft.id not in unlabelled]
        rows = [draft.row for draft in drafts]
    lettered, headings = option_columns(names), rows[0].source.headings
    wrong = [] if lettered or "options" in names else published_shapes.wrong_answer_columns(names)
    also = [*lettered, *wrong, *numbered.values()]  # read without having one of our names
    used = {*ITEMS.synonyms, *also, "decoded_image"}
    used |= {name for name in headings if headings[name] == headings.get("id")}
    spare = [name for name in names if name not in used and not re.match(r"$|unnamed_", name)]
    base = pose(drafts, lettered, wrong, spec, said)
    item_remarks.check_for_options(drafts, spare)
    _read_other_columns(drafts, spare)
    items = [_item(draft, numbered, spec) for draft in drafts]
    if "answer" not in spec.columns:
        item_remarks.check_key_column(rows, items)
    item_remarks.describe_items(title, items, rows[0].source, also, said)
    extras = {
        "index_base": base,
        "headings": headings,
        "several_tasks": (rows[0].source.logged and "groups" in names) or None,
        "set_aside": unlabelled or None,
        "shuffled": published_shapes.SHUFFLED in said or None,
    }
    return items, drafts, {name: value for name, value in extras.items() if value is not None}


def _rows(given: "Tabular | None", spec: BenchmarkSpec) -> tuple[str, list[Row]]:
    assert given is not None
    files = files_of(given) if isinstance(given, Path) else given
    if isinstance(files, dict) and (logged := log_items(files)):
        return given.name, logged
    found = tables(files, replace(ITEMS, insists=spec.needs_keys), spec)
    rows: list[Row] = []
    asked: dict[int, str] = {}
    for table in found:
        rows += (own := list(table.rows))
        for row in own:
            row.values |= table.fields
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
        rows[0].source.headings[ours] = rows[0].source.heading(name)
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
                f"or count from 1 with {setting('columns', id=ROW_NUMBER)}."
            )
        seen[id_] = row
    return list(seen)


def _skills(row: Row, column: str) -> tuple[str, ...]:
    listed = row.structure(column)
    if not isinstance(listed, list | tuple):
        text = "" if row.is_blank(column) else row.text(column)
        listed = re.split(r"[;|\n；]" if re.search(r"[;|\n；]", text) else r"[,，、]", text)
    return tuple(dict.fromkeys(filter(None, (tidy(row.as_text(s, column)) for s in listed))))


def _media(row: Row, column: str) -> Media | None:
    return read_media(row, EXTRA_MEDIA.get(column, "audio"), row.values.get(column))


_PLAIN_COLUMNS: dict[str, Callable[[Row, str], Any]] = {
    **dict.fromkeys(["question", "caption", "transcript", *EXTRA_TEXTS], Row.prose),
    **dict.fromkeys(["context", "reasoning"], Row.paragraphs),
    **dict.fromkeys(ITEM_FIELDS, Row.text),
    **dict.fromkeys(["audio", *EXTRA_MEDIA], _media),
    "skills": _skills,
    "human_n": Row.whole,
    "numbered": Row.truth,
}


def _read_other_columns(drafts: list[Draft], spare: list[str]) -> None:
    """The groupings, and the columns that each fill a field of `Item` or one of its extras."""
    rows = [draft.row for draft in drafts]
    parts = zip(drafts, sort_out(rows, spare), read_shares(rows, "human_accuracy"), strict=True)
    for draft, (groups, others), share in parts:
        draft.fields |= {"groups": groups, "human_accuracy": share, "options": draft.options}
        draft.extras = others | draft.extras
    for column in filter(_PLAIN_COLUMNS.get, names_in(rows)):
        read, name = _PLAIN_COLUMNS[column], ITEM_FIELDS.get(column, column)
        is_extra = column in (*EXTRA_TEXTS, *EXTRA_MEDIA)
        for draft in drafts:
            if value := read(draft.row, column):
                (draft.extras if is_extra else draft.fields)[name] = value


def _item(draft: Draft, numbered: dict[int, str], spec: BenchmarkSpec) -> Item:
    row, fields = draft.row, draft.fields
    fields.setdefault("task", spec.task or "")
    if "extras" in row.values:
        draft.extras = with_media(row, mapping_in(row, "extras")) | draft.extras
    if draft.solution:
        fields.setdefault("reasoning", re.sub(r"<<.*?>>|\s*####.*", "", draft.solution))
    if numbered or "image" in row.values or "images" in row.values:
        images, fields["images_at_marks"] = read_images(row, numbered)
        fields["image"], *more = images.values() or [None]
        fields["more_images"] = tuple(more)
        fields["options"] = tuple(_renumbered(option, images) for option in draft.options)
        fields |= {n: _renumbered(fields.get(n, ""), images) for n in ("question", "context")}
    item = Item(draft.id, str(draft.answer), draft.kind, extras=draft.extras, **fields)
    if not (item.question.strip() or item.context.strip() or item.image or item.audio):
        raise row.problem(
            "the item has no question, image or audio. Fill one in, or name your column with "
            f"{setting('columns', question='YOUR_COLUMN')}."
        )
    return item


def _renumbered(text: str, images: dict[int, Media]) -> str:
    """Marks count an item's images from 1, though its columns may skip a number."""
    moved = {str(old): new for new, old in enumerate(images, 1) if old != new}
    if not moved:
        return text
    return IMAGE_MARK.sub(lambda m: f"<image {moved[m[1]]}>" if m[1] in moved else m[0], text)
