"""What the user is told, or asked, once an items file has been read."""

import re
from collections import Counter
from collections.abc import Sequence

from helpers.benchmarks.files.attachments import is_media, missing_media
from helpers.benchmarks.files.columns import plain_name
from helpers.benchmarks.files.item_drafts import Draft
from helpers.benchmarks.files.key_cells import gives_key
from helpers.benchmarks.files.layouts import ITEMS
from helpers.benchmarks.files.remarks import counted, listing, note, roles, warn
from helpers.benchmarks.files.rows import Row
from helpers.errors import UserError
from helpers.records import IMAGE_MARK, LETTERS, Item

_SURE_KEYS, _, _LIKELY_KEYS = ITEMS.synonyms["answer"].partition("|")
_SHOWN = {"hypothesis", "passage", "article", "story", "premise", "premises", "table", "input"}
_SHOWN |= {"hint", "conclusion", "scenario"}
_READ = {*ITEMS.synonyms, "several", "quantity", "other_keys", "also_accept"}


def check_key_column(rows: Sequence[Row], items: Sequence[Item]) -> None:
    """Ask, where another column has as good a name for the key and disagrees with it."""
    headings = rows[0].source.headings
    taken = plain_name(headings.get("answer", ""))
    rivals = _SURE_KEYS.split() if taken == "answer" else []
    if taken in _LIKELY_KEYS.split() and not items[0].options:
        rivals = [name for name in _LIKELY_KEYS.split() if name not in ("correct", "answers")]
    for name, heading in headings.items():
        if name == "answer" or plain_name(heading) not in rivals:
            continue
        pairs = [
            (row.values.get(name), item) for row, item in zip(rows[:1000], items, strict=False)
        ]
        pairs = [(cell, item) for cell, item in pairs if cell not in (None, "")]
        differing = sum(len(str(c)) <= 40 and not gives_key(c, item) for c, item in pairs)
        if differing > len(pairs) * (0.1 if taken == "answer" else 0.5):
            raise UserError(
                f'{rows[0].source.title}: both "{headings["answer"]}" and "{heading}" could be the '
                f"answer key, and they differ. Choose, as with `columns: {{answer: {heading}}}`."
            )


def check_for_options(drafts: Sequence[Draft], spare: Sequence[str]) -> None:
    """Ask, where every key would point into a list or into numbered columns that we do not know."""
    keys = {draft.answer for draft in drafts}
    orders = [list(LETTERS), list(map(str, range(26))), list(map(str, range(1, 27)))]
    needed = [max(map(order.index, keys)) + 1 for order in orders if keys <= {*order}]
    if len(keys) < 2 or not needed or re.search(r"\bB[.):]", drafts[0].row.exact("question")):
        return
    for name in reversed(spare):
        family = [n for n in spare if re.fullmatch(re.escape(name[:-1]) + r"\d", n)]
        roles, widths = dict(zip(LETTERS, family, strict=False)), {len(family)}
        if type(drafts[0].row.structure(name)) is list:
            cells = [draft.row.structure(name) for draft in drafts]
            roles, widths = {"options": name}, {len(c) if type(c) is list else 0 for c in cells}
        # A number may also count what is in a list, but then the lists differ in length.
        fits = keys <= {*LETTERS} or (len(widths) == 1 and max(widths) <= max(needed) + 1)
        if fits and max(widths) >= min(needed) and min(widths) > 1:
            source = drafts[0].row.source
            theirs = [source.headings.get(column, column) for column in roles.values()]
            named = ", ".join(map("{}: {}".format, roles, theirs))
            raise UserError(
                f"{source.title}: {listing(theirs)} could hold options, to which the keys point. "
                f"Say so with `columns: {{{named}}}`, or give `ignore: [{', '.join(theirs)}]`."
            )


def describe_items(
    title: str, items: Sequence[Item], headings: dict[str, str], also: list[str], said: list[str]
) -> None:
    """`also` names the columns that were read without having one of our names."""
    kinds = Counter("choice" if item.options else item.kind for item in items)
    media = {"image": sum(len(i.images) for i in items), "sound": sum(bool(i.audio) for i in items)}
    held = [f"{count:,} {kind}" for kind, count in kinds.most_common()]
    held += [counted(count, noun) for noun, count in media.items() if count]
    read = roles({name: headings[name] for name in headings if name in ITEMS.synonyms})
    taken = {headings[name] for name in headings if name in ITEMS.synonyms}
    groups = listing(name for item in items for name in item.groups)
    unused = {
        name: value
        for item in items[::-1]
        for name, value in item.extras.items()
        if name not in _READ and headings.get(name, name) not in taken
    }
    parts = [
        f"{title}: {counted(len(items), 'item')} ({', '.join(held)}).",
        read and f"Columns: {', '.join([read, *(headings.get(name, name) for name in also)])}.",
        *dict.fromkeys(said),
        groups and f"Groupings: {groups}.",
        listing(unused) and f"Not used: {listing(headings.get(name, name) for name in unused)}.",
    ]
    note(" ".join(filter(None, parts)))

    unused |= items[0].groups
    for name in unused:
        if is_media(unused[name]) or name in _SHOWN:
            role = "image" if is_media(unused[name]) else "context"
            warn(
                f'{title}: the column "{(heading := headings.get(name, name))}" is not shown to '
                f"models. If it should be, name it, as with `columns: {{{role}: {heading}}}`."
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
    prose = sum(not item.options and len(item.answer.split("/")[0]) > 120 for item in items)
    if prose:
        warn(
            f"{title}: {counted(prose, 'key')} of more than 120 characters, which a reply will "
            "hardly match. Name a shorter column as the answer, or choose another `scorer:`."
        )
