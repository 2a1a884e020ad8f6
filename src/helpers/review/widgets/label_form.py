"""The controls that label one reply. Every change is saved as it is made."""

from collections.abc import Callable

import ipywidgets as w

from helpers.errors import UserError
from helpers.review.failures.casebook import Casebook
from helpers.review.labels import ERROR_TYPES
from helpers.review.widgets.form import Form, menu, text_box

_NONE = "no label"
_VERDICTS = {"as scored": None, "overrule: right": 1, "overrule: wrong": 0}


class LabelForm(Form):
    def __init__(self, casebook: Casebook, saved: Callable[[], None]) -> None:
        super().__init__(casebook.book.workspace, casebook.book)
        self._casebook, self._saved = casebook, saved
        self._row: int | None = None
        self._labeller = ""
        used = sorted(set(casebook.attached["error_type"]) - {""})
        self._types = list(dict.fromkeys([_NONE, *ERROR_TYPES, *used]))
        self.on_change(self.name, lambda: self.show(self._row))
        self.renew(self._make)
        self.widget = w.VBox([self.name, self.controls, self.feedback])

    def show(self, reply: int | None) -> None:
        if (reply, self.person) != (self._row, self._labeller):
            self._row, self._labeller = reply, self.person
            self.renew(self._make)
        reason = "A call that failed has no reply to label." * self._call_failed()
        self.say(reason if self.person else "To label, type your name and press Enter.")

    def _call_failed(self) -> bool:
        return self._row is not None and bool(self._casebook.replies["error"].iloc[self._row])

    def _make(self) -> list[w.Widget]:
        self.error_type = w.ToggleButtons(
            options=self._types,
            tooltips=["", *ERROR_TYPES.values()],
            style={"button_width": "auto"},
        )
        self.own_type = text_box("Own type", "name it and press Enter", "auto")
        self.verdict = menu("Verdict", list(_VERDICTS), "auto")
        self.note = text_box("Note", "saved on Enter", "auto")
        self.note.value = self._as_on_file()
        controls = [self.error_type, self.own_type, self.verdict, self.note]
        for control in controls:
            control.disabled = self._row is None or self._call_failed() or not self._labeller
            self.on_change(control, self._add_type if control is self.own_type else self._save)
        return controls

    def _as_on_file(self) -> str:
        """Set the type and the verdict to what is saved, and give the note."""
        own = None if self._row is None else self._casebook.label_of(self._row, self._labeller)
        with self.quietly():
            self.error_type.value = (own and own.error_type) or _NONE
            self.verdict.index = list(_VERDICTS.values()).index(own.verdict if own else None)
        return own.note if own else ""

    def _add_type(self) -> None:
        name = " ".join(self.own_type.value.split())
        if not name:
            return self.say("")
        known = {option.casefold(): option for option in self._types}
        name = known.setdefault(name.casefold(), name)
        self._types = list(known.values())
        with self.quietly():
            self.own_type.value = ""
            self.error_type.options = self._types
            self.error_type.value = name
        self._save()

    def _save(self) -> None:
        if self._row is None:
            return
        try:
            self._casebook.label(
                self._row,
                self._labeller,
                error_type="" if self.error_type.value == _NONE else self.error_type.value,
                verdict=_VERDICTS[self.verdict.value],
                note=self.note.value.strip(),
            )
        except UserError:
            self._as_on_file()  # the controls must not claim what the file does not hold
            raise
        self.say("Saved.")
        self._saved()
