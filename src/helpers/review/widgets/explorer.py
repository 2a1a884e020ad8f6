"""The failure explorer: filters, a list of replies, one reply in full, and its labels."""

from functools import partial
from html import escape

import ipywidgets as w
import numpy as np
from IPython.display import display

from helpers.book import Book
from helpers.report.plots import short
from helpers.report.rich_text import MOST_FORMULAS
from helpers.review.failures import cards
from helpers.review.failures.casebook import Casebook
from helpers.review.widgets.finder import LABEL_FILTERS, NOT_CORRECT, Filter, Finder
from helpers.review.widgets.form import menu, row, text_box
from helpers.review.widgets.label_form import LabelForm
from helpers.review.widgets.media_loader import MediaLoader
from helpers.scoring import STATUSES

PAGE = 50
MOST_COMPARED = 24
COMPARISONS = {
    "Models": "model",
    "Conditions": "condition",
    "Retry turns": "turn",
    "Repeats": "repeat",
}


class Explorer:
    def __init__(self, book: Book) -> None:
        self.casebook = Casebook(book)
        self.finder = Finder(self.casebook)
        self.rows = np.empty(0, dtype=np.intp)  # the replies that pass the filters
        self.at = 0  # which of them is open

        self.form = form = LabelForm(self.casebook, self._show)
        self._media = MediaLoader(lambda: form.handle(self._draw))
        names = ("benchmark", "model", "condition", "skill")
        choices = {name: self.finder.choices[name] for name in names}
        choices |= {"status": [NOT_CORRECT, *STATUSES], "pattern": list(self.finder.patterns)}
        choices |= {"labels": list(LABEL_FILTERS)}
        self.filters: dict[str, w.Widget] = {
            name: menu(name.capitalize(), [("any", ""), *((value, value) for value in values)])
            for name, values in choices.items()
        }
        self.filters["text"] = text_box("Text", "in item, id or reply")
        self.filters["all_turns"] = _checkbox("All turns", False)
        self.filters["status"].value = NOT_CORRECT

        self.count = w.HTML()
        self.listing = w.Select(rows=10, layout={"width": "auto"})
        self.view = w.ToggleButtons(
            options=["Reply", "Exact prompt", *COMPARISONS], style={"button_width": "auto"}
        )
        self.maths = _checkbox("Draw maths", True)
        # Apart, so that labelling a reply or changing its view does not stop the audio.
        self.item, self.reply = (w.HTML(layout={"min_width": "0"}) for _ in range(2))

        for name, control in self.filters.items():
            form.on_change(control, self._choose_pattern if name == "pattern" else self._filter)
        form.on_change(form.name, self._rename)
        form.on_change(self.listing, self._open_listed)
        form.on_change(self.view, self._draw)
        form.on_change(self.maths, self._draw)
        moves = {f"−{PAGE}": -PAGE, "Previous": -1, "Next": 1, f"+{PAGE}": PAGE}
        self.moves = {
            name: form.button(name, partial(self._move, by)) for name, by in moves.items()
        }
        self.widget = self._lay_out()
        form.handle(self._filter)

    def _ipython_display_(self) -> None:
        display(self.widget)

    def _lay_out(self) -> w.VBox:
        *filters, turns = self.filters.values()
        self._panes = w.GridBox([self.item, self.reply], layout={"grid_gap": "4px"})
        left = w.VBox(
            [row(*self.moves.values()), self.listing, self.count, self.form.widget],
            layout={"flex": "0 0 310px", "min_width": "0", "margin": "0 8px 0 0"},
        )
        right = w.VBox(
            [row(self.view, self.maths, turns), self._panes],
            layout={"flex": "1 1 560px", "min_width": "0"},
        )
        body = w.HBox([left, right], layout={"flex_flow": "row wrap", "margin": "8px 0 0"})
        sheet = w.HTML(cards.style(), layout={"display": "none"})
        return w.VBox([sheet, row(*filters), body]).add_class("rb-explorer")

    def _choose_pattern(self) -> None:
        with self.form.quietly():  # flips and disputed verdicts go both ways
            status = self.filters["status"]
            if self.filters["pattern"].value and status.value == NOT_CORRECT:
                status.value = ""
        self._filter()

    def _filter(self) -> None:
        values = {name: control.value for name, control in self.filters.items()}
        self.rows = self.finder.find(Filter(**values, labeller=self.form.person))
        self._open(0)

    def _rename(self) -> None:
        if self.filters["labels"].value:
            self._filter()

    def _move(self, by: int) -> None:
        self._open(max(0, min(self.at + by, len(self.rows) - 1)))

    def _open_listed(self) -> None:
        if self.listing.value is not None:
            self._open(self.listing.value)

    def _open(self, at: int) -> None:
        self.at = at
        self._media.drop_waiting()
        self.form.show(int(self.rows[at]) if len(self.rows) else None)
        self._show()

    def _show(self) -> None:
        self._list()
        self._draw()

    def _draw(self) -> None:
        if not len(self.rows):
            self.item.value, self.reply.value = "", ""
            return
        current = int(self.rows[self.at])
        case, view = self.casebook.case(current), self.view.value
        formulas = MOST_FORMULAS if self.maths.value else 0
        wide = 1.7 if view in COMPARISONS else 1
        self._panes.layout.grid_template_columns = f"minmax(0, 1fr) minmax(0, {wide}fr)"
        if view == "Exact prompt":
            messages = self.casebook.book.messages(case.reply.prompt)
            self.item.value = cards.prompt_card(messages, self._media)
        else:
            self.item.value = cards.item_card(case.item, self._media, formulas=formulas)
        if view in COMPARISONS:
            self.reply.value = self._compare(current, COMPARISONS[view], formulas)
        else:
            self.reply.value = cards.reply_card(case, formulas=formulas)

    def _compare(self, current: int, differing: str, formulas: int) -> str:
        rows = self.finder.siblings(current, differing).tolist()
        start = max(0, min(rows.index(current) - MOST_COMPARED // 2, len(rows) - MOST_COMPARED))
        shown = rows[start : start + MOST_COMPARED]
        share = formulas // len(shown)
        page = cards.side_by_side(
            cards.reply_card(self.casebook.case(at), formulas=share, current=at == current)
            for at in shown
        )
        if len(rows) == 1:
            return f'{page}<span class="rb-quiet">There is no other {differing} to compare.</span>'
        return page + f"{len(shown)} of {len(rows)} are shown." * (len(shown) < len(rows))

    def _list(self) -> None:
        start = self.at - self.at % PAGE
        page = self.casebook.scores.iloc[self.rows[start : start + PAGE]]
        options = []
        for at, score in enumerate(page.itertuples(), start):
            sign = {"correct": "✓", "wrong": "✗"}.get(score.status, "?")
            sign += "✎" * bool(self.casebook.labels.get(score.Index))
            names = [short(score.id, 20), short(score.model, 20), score.condition]
            names += [f"{tag}{n}" for tag, n in [("r", score.repeat), ("t", score.turn)] if n]
            options.append((f"{sign} {' · '.join(names)}", at))
        with self.form.quietly(), self.listing.hold_sync():
            if tuple(options) != self.listing.options:
                self.listing.options = tuple(options)
            self.listing.index = self.at - start if options else None
        if options:
            benchmark = page["benchmark"].iloc[self.at - start]
            self.count.value = (
                f"Reply {self.at + 1:,} of {len(self.rows):,}, in {escape(benchmark)}"
            )
        elif len(self.casebook.scores):
            self.count.value = "No reply passes these filters."
        else:
            self.count.value = "The study has no replies yet."


def _checkbox(description: str, value: bool) -> w.Checkbox:
    layout = {"width": "auto", "margin": "2px 10px"}
    return w.Checkbox(value, description=description, indent=False, layout=layout)
