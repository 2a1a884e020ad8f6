"""Each item's options and key, which only the whole file can settle."""

import re
from dataclasses import dataclass, field
from typing import Any

from helpers.benchmarks.files import key_cells, published_shapes
from helpers.benchmarks.files.key_cells import NO_KEY, looks_like_maths
from helpers.benchmarks.files.layouts import KINDS
from helpers.benchmarks.files.number_columns import with_decimal_points
from helpers.benchmarks.files.option_columns import key_parts, read_keys, read_options
from helpers.benchmarks.files.remarks import listing
from helpers.benchmarks.files.rows import Row, brief, folded, tidy
from helpers.records import Kind
from helpers.study import BenchmarkSpec

_QUOTED_LIST = re.compile(r"\s*[\[{]\s*['\"]")


@dataclass(slots=True)
class Draft:
    row: Row
    id: str
    options: tuple[str, ...] = ()
    answer: str = ""
    kind: Kind = "phrase"
    solution: str = ""  # from which the key was taken
    extras: dict[str, Any] = field(default_factory=dict)
    fields: dict[str, Any] = field(default_factory=dict)  # the others of `Item`
    as_released: str = ""  # the key as the first release read it, where that differs


def pose(
    drafts: list[Draft], lettered: list[str], wrong: list[str], spec: BenchmarkSpec, said: list[str]
) -> int | None:
    """Give each draft its options and key. Returns the number of the first option, if any."""
    labels = spec.labels or published_shapes.inference_labels([draft.row for draft in drafts])
    is_inference, base = published_shapes.is_inference(drafts[0].row.source), spec.index_base
    for draft in drafts:
        row = draft.row
        published_shapes.unnest(row, is_inference)
        draft.options = read_options(row, lettered)
        if classes := labels or row.source.classes.get("answer"):
            draft.options, draft.answer = published_shapes.with_classes(row, draft.options, classes)
            base = 0 if base is None and row.text("answer").isdecimal() else base
            said.append(f"The keys stand for the classes {listing(classes)}.")
        elif wrong and (posed := published_shapes.with_wrong_answers(row, wrong, spec.seed)):
            draft.options, draft.answer = posed
            said.append(published_shapes.SHUFFLED)

    closed = [draft for draft in drafts if draft.options]
    cells = [(d.row, d.answer or key_parts(d.row, d.options), d.options) for d in closed]
    keys, found = read_keys(cells, spec.index_base, spec.keys)
    for draft, key in zip(closed, keys, strict=True):
        draft.answer = key
    if found is not None:
        said.append(f"The keys count options from {found}.")
    if several := sum("+" in key for key in keys):
        said.append(f'Keys that need several options at once: {several:,} ("A/C" means either).')
        for draft in closed:
            draft.extras["several"] = True

    open_ended = [draft for draft in drafts if not draft.options and not draft.answer]
    # ['a', 'b'] among other open keys is the answer itself, as where the task is to run code.
    as_lists = bool(closed) or all(str(d.row.values.get("answer"))[:1] in "[{" for d in open_ended)
    # Where some lists hold words, all lists are of alternatives, and none is a tuple.
    listed = [cell for d in open_ended if type(cell := d.row.values.get("answer")) is list]
    alternatives = any(not looks_like_maths(str(form)) for cell in listed for form in cell)
    for draft in open_ended:
        _read_open_key(draft, as_lists, alternatives or draft.row.source.logged, spec)
    plain = [draft for draft in open_ended if not draft.solution]
    keys = with_decimal_points([draft.row for draft in plain], [draft.answer for draft in plain])
    for draft, key in zip(plain, keys, strict=True):
        draft.answer = key
    if worked := len(open_ended) - len(plain):
        said.append(f"Keys taken from the end of a worked solution: {worked:,}.")
    for draft in drafts:
        draft.kind = _kind(draft, stated_kind(draft.row, spec))
    _add_hints(drafts, spec)
    return base if found is None else found


def _read_open_key(draft: Draft, as_lists: bool, alternatives: bool, spec: BenchmarkSpec) -> None:
    row = draft.row
    cell = written = row.values.get("answer")
    if as_lists and isinstance(cell, str) and _QUOTED_LIST.match(cell):
        cell = row.structure("answer")
    if (listed := key_cells.listed_forms(cell)) is None:
        listed = [cell]
    forms = list(dict.fromkeys(filter(None, (tidy(row.as_text(f, "answer")) for f in listed))))
    if not forms and spec.needs_keys:
        raise row.problem("the answer is empty. Fill it in, or remove the row.")
    values = len(forms) > 1 and all(map(looks_like_maths, forms))
    if values and not alternatives and not key_cells.one_value(forms):
        raise row.problem('the answer is a list of values. Write it as one text, such as "2, 5".')
    first, *others = sorted(forms, key=lambda form: "/" in form and not values) or [NO_KEY]
    if len(forms) == 1 and (final := key_cells.final_answer(first)):
        draft.answer, draft.solution = final, first
    elif "/" in first and (row.source.logged or isinstance(cell, list)) and not _is_value(first):
        # The slash is part of a name such as AC/DC, so the key gets one that does not mean "or".
        draft.answer = first.replace("/", "\N{DIVISION SLASH}")
        draft.extras["other_keys"] = tuple(forms)
    elif values or (others and re.search(r"[/\d]", "".join(forms))):
        draft.answer, draft.extras["other_keys"] = first, tuple(others)
    else:
        draft.answer = "/".join(forms) or NO_KEY
    if draft.solution or draft.extras or cell is not written:
        draft.as_released = tidy(written) if isinstance(written, str) else "/".join(forms)


def _is_value(key: str) -> bool:
    return looks_like_maths(key) or bool(re.match(r"[\d ]+/\d", key))


def stated_kind(row: Row, spec: BenchmarkSpec) -> Kind | None:
    stated = re.sub(r"[-_]", " ", folded(row.text("kind"))) if "kind" in row.values else ""
    if stated and stated not in KINDS:
        raise row.problem(
            f'kind "{brief(stated)}" is not choice, phrase or math. Correct it, or rename the '
            "column if it is a grouping."
        )
    return KINDS.get(stated) or spec.kind


def _kind(draft: Draft, stated: Kind | None) -> Kind:
    if draft.options:
        return "math" if stated == "math" else "choice"
    if stated == "choice":
        raise draft.row.problem(
            "a choice item needs options: a list in `options`, or columns A, B, ..."
        )
    is_maths = all(map(looks_like_maths, [draft.answer, *draft.extras.get("other_keys", ())]))
    return stated or ("math" if is_maths or key_cells.BOX.search(draft.solution) else "phrase")


def _add_hints(drafts: list[Draft], spec: BenchmarkSpec) -> None:
    """What only the whole file can tell: "12 apples" is a number among numbers, or a phrase."""
    phrases = [draft for draft in drafts if draft.kind == "phrase"]
    values = [draft for draft in phrases if key_cells.COULD_BE_VALUE.fullmatch(draft.answer)]
    numbers = sum(draft.kind == "math" and not draft.options for draft in drafts) + len(values)
    if numbers > len(phrases) - len(values) and not spec.kind:
        for draft in values:
            if not draft.row.text("kind"):
                draft.answer, draft.extras["quantity"] = re.sub("[()]", "", draft.answer), True
    for draft in phrases:
        if draft.solution and looks_like_maths(draft.answer):
            draft.extras["quantity"] = True
        elif letters := key_cells.several_labels(draft.answer, draft.row.exact("question")):
            draft.answer = letters
