"""What the widgets that save have in common: a name, feedback, and controls tied to one thing."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as w
from IPython.display import Javascript

from helpers.book import Book
from helpers.errors import UserError
from helpers.review.failures import cards
from helpers.workspace import Workspace

NEEDS_A_NAME = "Type your name and press Enter to start."
_PAGES = {
    "Explorer": "voila/render/explore_failures.ipynb",
    "Annotation": "voila/render/annotate.ipynb",
    "JupyterLab": "lab",
}
_LABEL = {"description_width": "82px"}

Action = Callable[[], None]


def row(*children: w.Widget) -> w.HBox:
    return w.HBox(children, layout={"flex_flow": "row wrap", "align_items": "center"})


def text_box(description: str, placeholder: str, width: str = "260px") -> w.Text:
    """It reports its value on Enter, or when the cursor leaves it."""
    return w.Text(
        description=description,
        placeholder=placeholder,
        continuous_update=False,
        layout={"width": width},
        style=_LABEL,
    )


def menu(description: str, options: Any, width: str = "260px") -> w.Dropdown:
    return w.Dropdown(
        description=description, options=options, layout={"width": width}, style=_LABEL
    )


def checkbox(description: str, value: bool = False) -> w.Checkbox:
    layout = {"width": "auto", "margin": "2px 10px"}
    return w.Checkbox(value, description=description, indent=False, layout=layout)


@cache
def name_box(book: Book | None) -> w.Text:
    """One for all the forms of a page. It starts empty: the next person may be someone else."""
    return text_box("Your name", "type it and press Enter", "290px").add_class("rb-name")


def links() -> w.HTML:
    """To the other pages, where this one is served as a page."""
    base = os.environ.get("VOILA_BASE_URL")
    anchors = (f'<a href="{escape(f"{base}{path}")}">{name}</a>' for name, path in _PAGES.items())
    return w.HTML("".join(anchors) if base else "").add_class("rb-links")


def framed(*children: w.Widget) -> w.VBox:
    """A form's parts, with the styles and the script that they need."""
    here = Path(__file__)
    css, script = (here.with_suffix(kind).read_text(encoding="utf-8") for kind in (".css", ".js"))
    runner = w.Output()
    runner.append_display_data(Javascript(script))
    unseen = w.Box([w.HTML(f"{cards.style()}<style>{css}</style>"), runner])
    unseen.layout.display = "none"
    return w.VBox([unseen, *children]).add_class("rb-form")


class Form:
    """Its handlers run for what the user does, and not for what the code sets under `quietly`."""

    def __init__(self, workspace: Workspace, book: Book | None = None) -> None:
        self._quiet = False
        self._lock = threading.RLock()  # media arrives on other threads
        self._said = 0
        self.workspace = workspace
        self.name = name_box(book)
        self.controls = w.VBox().add_class("rb-controls")
        self.feedback = w.HTML()
        self.say("")

    @property
    def person(self) -> str:
        return " ".join(self.name.value.split())

    def say(self, text: str, *, alarm: bool = False) -> None:
        self._said += 1  # the same words must reach the browser again, to end its "Saving…"
        look = 'role="alert"' if alarm else 'class="rb-quiet"'
        line = f"<span {look}>{escape(text)}</span>"
        self.feedback.value = f'<div class="rb-feedback" data-said="{self._said}">{line}</div>'

    def on_change(self, widget: w.Widget, action: Action) -> None:
        widget.observe(lambda _: self.handle(action) if widget.comm else None, "value")

    def button(self, description: str, action: Action) -> w.Button:
        button = w.Button(description=description, layout={"width": "auto", "min_width": "64px"})
        button.on_click(lambda _: self.handle(action) if button.comm else None)
        return button

    def renew(self, make: Callable[[], list[w.Widget]]) -> None:
        """Each item or reply gets controls of its own. The old ones lose their `comm`, so a click
        that was on its way does nothing, where it would have saved to something not yet seen.

        The browser shows "Saving…" until the next `say`, so each of their actions must end in one.
        """
        old = self.controls.children
        with self.quietly():
            self.controls.children = make()
        for control in old:
            _close(control)

    @contextmanager
    def quietly(self) -> Iterator[None]:
        before, self._quiet = self._quiet, True
        try:
            yield
        finally:
            self._quiet = before

    def handle(self, action: Action) -> None:
        with self._lock:
            try:
                if not self._quiet:
                    action()
            except UserError as error:  # JupyterLab would hide it in its log
                self.say(str(error), alarm=True)


def _close(widget: w.Widget) -> None:
    for child in getattr(widget, "children", ()):
        _close(child)
    for part in filter(None, [widget, widget.layout, getattr(widget, "style", None)]):
        part.close()
