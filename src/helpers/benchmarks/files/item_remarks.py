"""What the user is told, or asked, once an items file has been read."""

import re
from collections import Counter
from collections.abc import Sequence

from helpers.benchmarks.files.attachments import is_media, missing_media
from helpers.benchmarks.files.columns import plain_name
from helpers.benchmarks.files.item_drafts import Draft
from helpers.benchmarks.files.key_cells import gives_key
from helpers.benchmarks.files.layouts import ITEMS
from helpers.benchmarks.files.remarks import counted, listing, note, roles, setting, warn
from helpers.benchmarks.files.rows import Row, Source
from helpers.records import IMAGE_MARK, LETTERS, Item

_SHOWN = {"hypothesis", "passage", "article", "story", "premise", "premises", "table", "input"}
_SHOWN |= {"hint", "conclusion", "scenario"}
_READ = {*ITEMS.synonyms, "several", "quantity", "other_keys", "also_accept"}


def check_key_column(rows: Sequence[Row], items: Sequence[Item]) -> None:
    """Ask, where another column has as good a name for the key and disagrees with it."""
    source = rows[0].source
    taken = plain_name(source.headings.get("answer", ""))
    rivals = ITEMS.sure("answer") if taken == "answer" else []
    if taken in ITEMS.likely("answer") and not items[0].options:
        rivals = [name for name in ITEMS.likely("answer") if name not in ("correct", "answers")]
    for name, heading in source.headings.items():
        if name != "answer" and plain_name(heading) in rivals:
            cells = zip((row.values.get(name) for row in rows[:1000]), items, strict=False)
            pairs = [(cell, item) for cell, item in cells if cell not in (None, "")]
            differing = sum(len(str(c)) <= 40 and not gives_key(c, item) for c, item in pairs)
            if differing > len(pairs) * (0.1 if taken == "answer" else 0.5):
                raise source.problem(
                    f'both "{source.heading("answer")}" and "{heading}" could be the answer key, '
                    f"and they differ. Choose, as with {setting('columns', answer=heading)}."
                )


def check_for_options(drafts: Sequence[Draft], spare: Sequence[str]) -> None:
    """Ask, where every key would point into a list or into numbered columns that we do not know."""
    first, keys = drafts[0].row, {draft.answer for draft in drafts}
    orders = [list(LETTERS), list(map(str, range(26))), list(map(str, range(1, 27)))]
    needed = [max(map(order.index, keys)) + 1 for order in orders if keys <= {*order}]
    if len(keys) < 2 or not needed or any(draft.options for draft in drafts):
        return
    if re.search(r"\bB[.):]", first.exact("question")):  # they are within the question
        return
    for name in reversed(spare):
        family = [n for n in spare if re.fullmatch(re.escape(name[:-1]) + r"\d", n)]
        roles, widths = dict(zip(LETTERS, family, strict=False)), {len(family)}
        if type(first.structure(name)) is list:
            cells = [draft.row.structure(name) for draft in drafts]
            roles, widths = {"options": name}, {len(c) if type(c) is list else 0 for c in cells}
        # A number may also count what is in a list, but then the lists differ in length.
        fits = keys <= {*LETTERS} or (len(widths) == 1 and max(widths) <= max(needed) + 1)
        if fits and max(widths) >= min(needed) and min(widths) > 1:
            theirs = {ours: first.source.heading(column) for ours, column in roles.items()}
            ignoring = setting("ignore", *theirs.values())
            raise first.source.problem(
                f"{listing(theirs.values())} could hold options, to which the keys point. Say so "
                f"with {setting('columns', **theirs)}, or give {ignoring}."
            )


def describe_items(
    title: str, items: Sequence[Item], source: Source, also: list[str], said: list[str]
) -> None:
    """`also` names the columns that were read without having one of our names."""
    kinds = Counter("choice" if item.options else item.kind for item in items)
    media = {"image": sum(len(i.images) for i in items), "sound": sum(bool(i.audio) for i in items)}
    held = [f"{count:,} {kind}" for kind, count in kinds.most_common()]
    held += [counted(count, noun) for noun, count in media.items() if count]
    read = {name: heading for name, heading in source.headings.items() if name in ITEMS.synonyms}
    groups = listing(name for item in items for name in item.groups)
    unused = {
        name: value
        for item in items[::-1]
        for name, value in item.extras.items()
        if name not in _READ and source.heading(name) not in read.values()
    }
    parts = [
        f"{title}: {counted(len(items), 'item')} ({', '.join(held)}).",
        read and f"Columns: {', '.join([roles(read), *map(source.heading, also)])}.",
        *dict.fromkeys(said),
        groups and f"Groupings: {groups}.",
        unused and f"Not used: {listing(map(source.heading, unused))}.",
    ]
    note(" ".join(str(part) for part in parts if part))

    unused |= items[0].groups
    for name in unused:
        if is_media(unused[name]) or name in _SHOWN:
            named = {"image" if is_media(unused[name]) else "context": source.heading(name)}
            warn(
                f'{title}: the column "{source.heading(name)}" is not shown to models. If it '
                f"should be, name it, as with {setting('columns', **named)}."
            )
    if causes := missing_media(items):
        warn(
            f"{causes[0]} Media is missing for {counted(len(causes), 'item')}: saved replies are "
            "scored, but no model can be asked."
        )
    if bare := sum(bool(not i.image and IMAGE_MARK.search(i.context + i.question)) for i in items):
        warn(
            f"{title}: {counted(bare, 'item')} with a mark such as <image 1> and no image. Saved "
            "replies are scored, but a model that is asked would see only the text."
        )
    if sum(len({*item.options}) < len(item.options) for item in items) > len(items) / 2:
        warn(f"{title}: most items repeat an option. If those are no options, `ignore` them.")
    if prose := sum(not i.options and len(i.answer.split("/")[0]) > 120 for i in items):
        warn(
            f"{title}: {counted(prose, 'key')} of more than 120 characters, which a reply will "
            "hardly match. Name a shorter column as the answer, or choose another "
            f"{setting('scorer')}."
        )
