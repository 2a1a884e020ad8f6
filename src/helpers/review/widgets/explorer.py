"""The failure explorer: filters, a list of replies, one reply in full, and its labels."""

import os
from dataclasses import replace
from functools import partial
from html import escape

import ipywidgets as w
import numpy as np
from IPython.display import display

from helpers.book import Book
from helpers.errors import UserError
from helpers.report.rich_text import MOST_FORMULAS
from helpers.review.failures import cards
from helpers.review.failures.casebook import Casebook, verdict_of_people
from helpers.review.widgets.finder import NOT_CORRECT, Filter, Finder, parse_query
from helpers.review.widgets.form import checkbox, framed, links, menu, row, text_box
from helpers.review.widgets.label_form import LabelForm
from helpers.review.widgets.media_loader import MediaLoader

PAGE = 50
MOST_COMPARED = 24
COMPARISONS = {
    "Models": "model",
    "Conditions": "condition",
    "Retry turns": "turn",
    "Repeats": "repeat",
    "All runs": "run",
}
_MENUS = ("benchmark", "model", "condition", "status", "pattern", "labels", "rule", "scorer")
_MENUS_IF_ANY = ("skill", "grouping", "group", "baseline")
_PRINTED = ("benchmark", "model", "condition", "baseline")
_WIDTH = "242px"  # five to a row at 1,280 px


class Explorer:
    """It opens on the failures, or on a filter: a query such as "model=a&condition=cot", the same
    as keywords, or the query in the page's address.
    """

    def __init__(self, book: Book, query: str = "", **filters: str | bool) -> None:
        self.casebook = Casebook(book)
        self.finder = Finder(self.casebook)
        self.rows = np.empty(0, dtype=np.intp)  # the replies that pass the filters
        self.at = 0  # which of them is open

        self.form = form = LabelForm(self.casebook, self._show)
        self._media = MediaLoader(lambda: form.handle(self._draw))
        self.filters: dict[str, w.Widget] = {
            name: menu(name.capitalize(), [], _WIDTH) for name in (*_MENUS, *_MENUS_IF_ANY)
        }
        self.filters["baseline"].description = "Flipped vs"
        self.filters["id"] = text_box("Item id", "exactly", _WIDTH)
        self.filters["text"] = text_box("Text", "in item, id or reply", _WIDTH)
        self.filters["all_turns"] = checkbox("All turns")
        self.query = text_box("Filter", "paste one from the report", "488px")

        self.count, self.problem = w.HTML(), w.HTML()
        self.listing = w.Select(rows=10, layout={"width": "auto"})
        self.view = w.ToggleButtons(
            options=["Reply", "Exact prompt", *COMPARISONS], style={"button_width": "auto"}
        )
        self.maths = checkbox("Draw maths", True)
        # Apart, so that labelling a reply or changing its view does not stop the audio.
        self.item, self.reply = (w.HTML(layout={"min_width": "0"}) for _ in range(2))

        for name, control in self.filters.items():
            form.on_change(control, partial(self._choose, name))
        form.on_change(self.query, lambda: self._take_query(self.query.value))
        form.on_change(form.name, self._rename)
        form.on_change(self.listing, self._open_listed)
        form.on_change(self.view, self._draw)
        form.on_change(self.maths, self._draw)
        moves = {f"−{PAGE}": -PAGE, "Previous": -1, "Next": 1, f"+{PAGE}": PAGE}
        self.moves = {
            name: form.button(name, partial(self._move, by)) for name, by in moves.items()
        }
        self.widget = self._lay_out()

        wanted = parse_query(query) | {name: str(value) for name, value in filters.items()}
        self._apply(self.finder.checked(wanted) if wanted else Filter(status=NOT_CORRECT))
        given = (os.environ.get(name, "") for name in ("QUERY_STRING", "REASONBOOK_FILTER"))
        if not wanted and (opening := next(filter(parse_query, given), "")):
            self._take_query(opening)

    def _ipython_display_(self) -> None:
        display(self.widget)

    def _lay_out(self) -> w.VBox:
        *filters, turns = self.filters.values()
        self._panes = w.GridBox([self.item.add_class("rb-item"), self.reply])
        left = w.VBox(
            [row(*self.moves.values()), self.listing, self.count, self.form.widget],
            layout={"flex": "0 0 300px", "min_width": "0", "margin": "0 8px 0 0"},
        )
        right = w.VBox(
            [row(self.view, self.maths, turns), self._panes],
            layout={"flex": "1 1 560px", "min_width": "0"},
        )
        body = w.HBox([left, right], layout={"flex_flow": "row wrap", "margin": "8px 0 0"})
        top = row(*filters, self.query)
        return framed(links(), top, self.problem, body).add_class("rb-explorer")

    def _wanted(self) -> Filter:
        values = {name: control.value for name, control in self.filters.items()}
        return Filter(**values, labeller=self.form.person)

    def _take_query(self, query: str) -> None:
        try:
            self._apply(self.finder.checked(parse_query(query)))
        except UserError as error:
            reason = escape(str(error))
            self.problem.value = f'<span role="alert">The filter is not applied. {reason}</span>'

    def _choose(self, name: str) -> None:
        wanted = self._wanted()
        both_ways = name in ("pattern", "baseline") and getattr(wanted, name)
        if both_ways and wanted.status == NOT_CORRECT:
            wanted = replace(wanted, status="")
        self._apply(wanted, keep=name not in ("benchmark", "grouping"))

    def _apply(self, wanted: Filter, *, keep: bool = True) -> None:
        """The menus offer what the benchmark has. Unless `keep`, a choice that it lacks goes."""
        offered = self.finder.offered(wanted.benchmark, wanted.grouping)
        with self.form.quietly():
            for name, control in self.filters.items():
                value = getattr(wanted, name)
                if name in offered:
                    self._set_menu(name, [*offered[name], *[value] * keep], value)
                else:
                    control.value = value
            self.query.value, self.problem.value = self._wanted().query(), ""
        self.rows = self.finder.find(self._wanted())
        self._open(0)

    def _set_menu(self, name: str, values: list[str], chosen: str) -> None:
        control, printed = self.filters[name], self.casebook.names if name in _PRINTED else str
        texts = {value: printed(value) for value in values if value}
        if name == "scorer":
            texts = {column: self.casebook.scorers[column] for column in texts}
        anything = "the study's" if name == "scorer" else "any"
        with control.hold_sync():
            control.options = [(anything, ""), *((text, value) for value, text in texts.items())]
            control.value = chosen if chosen in texts else ""
        control.layout.display = "none" if name in _MENUS_IF_ANY and not texts else None

    def _rename(self) -> None:
        if self.filters["labels"].value:
            self._choose("labels")

    def _move(self, by: int) -> None:
        self._open(max(0, min(self.at + by, len(self.rows) - 1)))

    def _open_listed(self) -> None:
        if self.listing.value is not None:
            self._open(self.listing.value)

    def _open(self, at: int) -> None:
        self.at = at
        self._media.drop_waiting()
        self._show()
        self.form.show(int(self.rows[at]) if len(self.rows) else None)

    def _show(self) -> None:
        self._list()
        self._draw()

    def _draw(self) -> None:
        if not len(self.rows):
            self.item.value, self.reply.value = "", ""
            return
        current, view = int(self.rows[self.at]), self.view.value
        case = self.casebook.case(current, self.filters["scorer"].value)
        formulas = MOST_FORMULAS if self.maths.value else 0
        if view == "Exact prompt":
            messages = self.casebook.book.messages(case.reply.prompt)
            self.item.value = cards.prompt_card(messages, self._media)
        else:
            self.item.value = cards.item_card(case.item, self._media, formulas=formulas)
        if view in COMPARISONS:  # the replies get the whole width, under the item
            self._panes.add_class("rb-comparing")
            self.reply.value = self._compare(current, COMPARISONS[view], formulas)
        else:
            self._panes.remove_class("rb-comparing")
            self.reply.value = cards.reply_card(case, formulas=formulas)

    def _compare(self, current: int, differing: str, formulas: int) -> str:
        rows = self.finder.siblings(current, differing).tolist()
        start = max(0, min(rows.index(current) - MOST_COMPARED // 2, len(rows) - MOST_COMPARED))
        shown = rows[start : start + MOST_COMPARED]
        share, scorer = formulas // len(shown), self.filters["scorer"].value
        page = cards.side_by_side(
            cards.reply_card(self.casebook.case(at, scorer), formulas=share, current=at == current)
            for at in shown
        )
        if len(rows) == 1:
            return f'{page}<span class="rb-quiet">There is no other {differing} to compare.</span>'
        return page + f"{len(shown)} of {len(rows)} are shown." * (len(shown) < len(rows))

    def _list(self) -> None:
        start, names = self.at - self.at % PAGE, self.casebook.names
        scores = self.casebook.scored_by(self.filters["scorer"].value)
        page = scores.iloc[self.rows[start : start + PAGE]]
        options = []
        for at, score in enumerate(page.itertuples(), start):
            labels = self.casebook.labels.get(score.Index, [])
            sign = {"correct": "✓", "wrong": "✗"}.get(score.status, "?")
            if (verdict := verdict_of_people(labels)) not in (None, score.status == "correct"):
                sign += "→✓" if verdict else "→✗"
            words = [_ends(score.id), *[f"r{score.repeat}"] * bool(score.repeat)]
            words += [f"t{score.turn}"] * bool(score.turn or not score.final)
            words += [names.short(score.model, 20), names(score.condition)]
            options.append((f"{sign}{'✎' * bool(labels)} {' · '.join(words)}", at))
        with self.form.quietly(), self.listing.hold_sync():
            if tuple(options) != self.listing.options:
                self.listing.options = tuple(options)
            self.listing.index = self.at - start if options else None
        if options:
            benchmark = escape(names(page["benchmark"].iloc[self.at - start]))
            self.count.value = f"Reply {self.at + 1:,} of {len(self.rows):,}, in {benchmark}"
        elif len(scores):
            self.count.value = "No reply passes these filters."
        else:
            self.count.value = "The study has no replies yet."


def _ends(id_: str) -> str:
    return id_ if len(id_) <= 20 else f"{id_[:10]}…{id_[-9:]}"
