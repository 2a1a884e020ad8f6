"""What the widgets that save have in common: a name, a line of feedback, and quiet updates."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from html import escape
from typing import Any

import ipywidgets as w

from helpers.errors import UserError
from helpers.workspace import Workspace

NEEDS_A_NAME = "Type your name and press Enter to start."


def row(*children: w.Widget) -> w.HBox:
    return w.HBox(children, layout={"flex_flow": "row wrap", "align_items": "center"})


def text_box(description: str, placeholder: str, width: str = "260px") -> w.Text:
    """It reports its value on Enter, or when the cursor leaves it."""
    return w.Text(
        description=description,
        placeholder=placeholder,
        continuous_update=False,
        layout={"width": width},
        style={"description_width": "78px"},
    )


def menu(description: str, options: Any, width: str = "260px") -> w.Dropdown:
    return w.Dropdown(
        description=description,
        options=options,
        layout={"width": width},
        style={"description_width": "78px"},
    )


class Form:
    """Its handlers run for what the user does, and not for what the code sets under `quietly`."""

    def __init__(self, workspace: Workspace) -> None:
        self._quiet = False
        self._lock = threading.RLock()  # media arrives on other threads
        self.workspace = workspace
        self._name_file = workspace.build / "labeller.txt"
        self.name = text_box("Your name", "labels are saved under it")
        with suppress(OSError, ValueError):
            self.name.value = self._name_file.read_text(encoding="utf-8")
        self.feedback = w.HTML()
        self.on_change(self.name, self._remember_name)

    @property
    def person(self) -> str:
        return " ".join(self.name.value.split())

    def say(self, text: str, *, alarm: bool = False) -> None:
        look = 'role="alert" style="color:#c4291c"' if alarm else 'class="rb-quiet"'
        self.feedback.value = f"<span {look}>{escape(text)}</span>"

    def on_change(self, widget: w.Widget, action: Callable[[], None]) -> None:
        widget.observe(lambda change: self.handle(action), "value")

    def button(self, description: str, action: Callable[[], None]) -> w.Button:
        button = w.Button(description=description, layout={"width": "auto", "min_width": "64px"})
        button.on_click(lambda _: self.handle(action))
        return button

    @contextmanager
    def quietly(self) -> Iterator[None]:
        before, self._quiet = self._quiet, True
        try:
            yield
        finally:
            self._quiet = before

    def handle(self, action: Callable[[], None]) -> None:
        with self._lock:
            try:
                if not self._quiet:
                    action()
            except UserError as error:  # JupyterLab would hide it in its log
                self.say(str(error), alarm=True)

    def _remember_name(self) -> None:
        with suppress(OSError):
            self._name_file.write_text(self.person, encoding="utf-8")
