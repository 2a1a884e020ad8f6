"""Each item's options and key, which only the whole file can settle."""

import re
from dataclasses import dataclass

from helpers.benchmarks.files import answer_keys, published_shapes
from helpers.benchmarks.files.answer_keys import NO_KEY, looks_like_maths
from helpers.benchmarks.files.number_columns import with_decimal_points
from helpers.benchmarks.files.option_columns import key_parts, read_keys, read_options
from helpers.benchmarks.files.remarks import listing
from helpers.benchmarks.files.rows import Row, folded, tidy
from helpers.study import BenchmarkSpec


@dataclass(slots=True)
class Draft:
    row: Row
    id: str
    options: tuple[str, ...] = ()
    answer: str = ""
    other_keys: tuple[str, ...] = ()  # as right as `answer`
    solution: str = ""  # from which the key was taken


def pose(
    drafts: list[Draft],
    lettered: list[str],
    wrong: list[str],
    spec: BenchmarkSpec,
    said: list[str],
) -> int | None:
    """Give each draft its options and key. Returns the number of the first option, if any."""
    labels, base = spec.labels or _inference_labels(drafts), spec.index_base
    for draft in drafts:
        row = draft.row
        published_shapes.unnest(row)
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

    open_ended = [draft for draft in drafts if not draft.options and not draft.answer]
    # ['a', 'b'] among other open keys is the answer itself, as where the task is to run code.
    as_lists = bool(closed) or all(str(d.row.values.get("answer"))[:1] in "[{" for d in open_ended)
    for draft in open_ended:
        _read_open_key(draft, as_lists, spec)
    plain = [draft for draft in open_ended if not draft.solution]
    keys = with_decimal_points([draft.row for draft in plain], [draft.answer for draft in plain])
    for draft, key in zip(plain, keys, strict=True):
        draft.answer = key
    if worked := len(open_ended) - len(plain):
        said.append(f"Keys taken from the end of a worked solution: {worked:,}.")
    return base if found is None else found


def _inference_labels(drafts: list[Draft]) -> list[str]:
    """A premise and a hypothesis ask nothing until the labels are offered."""
    if not published_shapes.is_inference(row := drafts[0].row) or row.values.get("options"):
        return []
    labels = sorted({folded(draft.row.text("answer")) for draft in drafts})
    if {*labels} <= {*(usual := ["entailment", "neutral", "contradiction"])}:
        return usual
    return labels if 2 <= len(labels) <= 4 and all(len(label) > 2 for label in labels) else []


def _read_open_key(draft: Draft, as_lists: bool, spec: BenchmarkSpec) -> None:
    row = draft.row
    cell = row.values.get("answer")
    if as_lists and isinstance(cell, str) and re.match(r"\s*[\[{]\s*['\"]", cell):
        cell = row.structure("answer")
    if (listed := answer_keys.listed_forms(cell)) is None:
        listed = [cell]
    forms = list(dict.fromkeys(filter(None, (tidy(row.as_text(f, "answer")) for f in listed))))
    if not forms and spec.needs_keys:
        raise row.problem("the answer is empty. Fill it in, or remove the row.")
    values = len(forms) > 1 and all(map(looks_like_maths, forms))
    if values and not row.source.logged and not answer_keys.one_value(forms):
        raise row.problem('the answer is a list of values. Write it as one text, such as "2, 5".')
    if values or (len(forms) > 1 and re.search(r"[/\d]", "".join(forms))):
        first, *others = sorted(forms, key=lambda form: "/" in form and not values)
        draft.answer, draft.other_keys = first, tuple(others)
    elif len(forms) == 1 and (final := answer_keys.final_answer(forms[0])):
        draft.answer, draft.solution = final, forms[0]
    else:
        draft.answer = "/".join(forms) or NO_KEY
