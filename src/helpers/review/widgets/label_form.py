"""The controls that label one reply. Every change is saved as it is made."""

from collections.abc import Callable

import ipywidgets as w

from helpers.errors import UserError
from helpers.review.failures.casebook import Casebook
from helpers.review.labels import ERROR_TYPES
from helpers.review.widgets.form import NEEDS_A_NAME, Form, menu, text_box

_WIDTH = "auto"
_NONE = "no label"
_VERDICTS = {"as scored": None, "overrule: right": 1, "overrule: wrong": 0}


class LabelForm(Form):
    def __init__(self, casebook: Casebook, saved: Callable[[], None]) -> None:
        super().__init__(casebook.book.workspace)
        self._casebook, self._saved = casebook, saved
        self._row: int | None = None
        used = sorted(set(casebook.attached["error_type"]) - {""})
        self.error_type = w.ToggleButtons(
            options=list(dict.fromkeys([_NONE, *ERROR_TYPES, *used])),
            tooltips=["", *ERROR_TYPES.values()],
            style={"button_width": "auto"},
        )
        self.own_type = text_box("Own type", "name it and press Enter", _WIDTH)
        self.verdict = menu("Verdict", list(_VERDICTS), _WIDTH)
        self.note = text_box("Note", "saved on Enter", _WIDTH)
        self.name.layout.width = _WIDTH
        for control in (self.error_type, self.verdict, self.note):
            self.on_change(control, self._save)
        self.on_change(self.own_type, self._add_type)
        self.on_change(self.name, lambda: self.show(self._row))
        self.widget = w.VBox(
            [self.name, self.error_type, self.own_type, self.verdict, self.note, self.feedback]
        )

    def show(self, reply: int | None) -> None:
        self._row = reply
        own = None if reply is None else self._casebook.label_of(reply, self.person)
        unanswered = reply is not None and self._casebook.scores["status"].iloc[reply] == "error"
        with self.quietly():
            self.error_type.value = (own and own.error_type) or _NONE
            self.verdict.index = list(_VERDICTS.values()).index(own.verdict if own else None)
            self.note.value = own.note if own else ""
        for control in (self.error_type, self.own_type, self.verdict, self.note):
            control.disabled = reply is None or unanswered or not self.person
        reason = "A call that failed has no reply to label." if unanswered else ""
        self.say(reason if self.person else NEEDS_A_NAME)

    def _add_type(self) -> None:
        name = " ".join(self.own_type.value.split())
        if not name:
            return
        known = {option.casefold(): option for option in self.error_type.options}
        name = known.setdefault(name.casefold(), name)
        with self.quietly():
            self.own_type.value = ""
            self.error_type.options = list(known.values())
            self.error_type.value = name
        self._save()

    def _save(self) -> None:
        if self._row is None:
            return
        try:
            self._casebook.label(
                self._row,
                self.person,
                error_type="" if self.error_type.value == _NONE else self.error_type.value,
                verdict=_VERDICTS[self.verdict.value],
                note=self.note.value.strip(),
            )
        except UserError:
            note = self.note.value
            self.show(self._row)  # the controls must not claim what the file does not hold
            with self.quietly():
                self.note.value = note
            raise
        self.say("Saved.")
        self._saved()
