"""The steps that ask models. Every call is stored, so a run that was cut off goes on from there.

A step that fails is noted on the draft, and later steps still do what they can: whoever reviews
the draft then has a whole one to correct.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from helpers.authoring.trimodal import checks
from helpers.authoring.trimodal.draft import Draft
from helpers.conditions.templates import Templates
from helpers.errors import UserError
from helpers.media.images import check_image
from helpers.media.speech import is_chinese
from helpers.models.inference import ask_about
from helpers.models.runner import Runner
from helpers.records import Message, user

Asks = Sequence[tuple[Draft, Message]]


@dataclass
class Steps:
    """Each step changes the drafts, writes them to FOLDER/steps/, and returns them as a table."""

    drafts: list[Draft]
    runner: Runner
    templates: Templates
    folder: Path
    benchmark: str = ""

    def filter(self, model: str, *, overruled: Collection[str] = ()) -> pd.DataFrame:
        """`overruled` are the ids that the user holds to be suitable, whatever the model says."""
        for draft in self.drafts:
            if fault := _unusable(draft):
                draft.fail("filter", fault)
        asks = [
            (draft, user(draft.item.image, self._fill("filter", draft)))
            for draft in self.drafts
            if "filter" not in draft.failed and draft.item.id not in overruled
        ]
        self._expect(True, model, "filter", asks, "the figure is not one for a classroom")
        for draft in self.drafts:
            draft.suitable = "filter" not in draft.failed
            draft.question = _full_text(draft)
        return self._keep("filter", "suitable")

    def split(self, model: str) -> pd.DataFrame:
        asks = [
            (draft, user(draft.item.image, self._fill("split", draft, text=_full_text(draft))))
            for draft in self._suitable
        ]
        for draft, reply in self._ask(model, "split", asks):
            if parts := checks.read_parts(reply):
                draft.descriptive, draft.question = parts[0], " ".join(parts[1:]).strip()
            else:
                draft.fail("split", "the reply is not the three parts in JSON")
        return self._keep("split", "descriptive", "question")

    def caption(self, models: Sequence[str]) -> pd.DataFrame:
        if len(models) != 2 or models[0] == models[1]:
            raise UserError("Name two different captioners: each is a check on the other.")
        asks = []
        for draft in self._suitable:
            draft.captions = []
            language = "Chinese" if is_chinese(_full_text(draft)) else "English"
            text = self._fill("caption", draft, language=language, known=draft.descriptive or "-")
            asks.append((draft, user(draft.item.image, text)))
        for model in models:
            for draft, reply in self._ask(model, "caption", asks):
                draft.captions.append(reply)
        return self._keep("caption", "captions")

    def check_split(self, model: str) -> pd.DataFrame:
        asks = []
        for draft in self._suitable:
            before, after = _full_text(draft), f"{draft.descriptive} {draft.question}".strip()
            if fault := checks.changed_facts(after, before):
                draft.fail("check_split", fault)
            elif after.split() != before.split():
                text = self._fill("same_question", draft, first=before, second=after)
                asks.append((draft, user(text)))
        self._expect(True, model, "check_split", asks, "it no longer asks the same")
        return self._keep("check_split", "question")

    def common_content(self, model: str) -> pd.DataFrame:
        asks = [
            (d, user(self._fill("common", d, first=d.captions[0], second=d.captions[1])))
            for d in self._suitable
            if len(d.captions) == 2
        ]
        for draft, reply in self._ask(model, "common_content", asks):
            draft.common = reply
            for caption in draft.captions:
                if fault := checks.invented_numbers(reply, caption):
                    draft.fail("common_content", f"{fault}, which a caption lacks")
        return self._keep("common_content", "common")

    def make_fluent(self, model: str) -> pd.DataFrame:
        """Also takes out what the text and the captions both say."""
        asks = [
            (d, user(self._fill("fluency", d, text=d.notes))) for d in self._suitable if d.notes
        ]
        for draft, reply in self._ask(model, "make_fluent", asks):
            draft.transcript = reply
        return self._keep("make_fluent", "transcript")

    def check_fluent(self, model: str) -> pd.DataFrame:
        asks = []
        for draft in self._suitable:
            speech = draft.transcript
            if fault := checks.unspeakable(speech) or checks.changed_facts(speech, draft.notes):
                draft.fail("check_fluent", fault)
            elif speech != draft.notes:
                text = self._fill("same_facts", draft, first=draft.notes, second=speech)
                asks.append((draft, user(text)))
        self._expect(True, model, "check_fluent", asks, "it no longer says the same")
        return self._keep("check_fluent", "transcript")

    def check_give_away(self, model: str) -> pd.DataFrame:
        asks = []
        for draft in self._suitable:
            if fault := checks.gives_answer_away(draft.transcript, draft.item):
                draft.fail("check_give_away", fault)
            elif draft.transcript:
                problem = {"question": draft.question, "answer": checks.answer_in_words(draft.item)}
                text = self._fill("give_away", draft, speech=draft.transcript, **problem)
                asks.append((draft, user(text)))
        self._expect(False, model, "check_give_away", asks, "it gives the answer away")
        return self._keep("check_give_away", "transcript")

    @property
    def _suitable(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.suitable]

    def _fill(self, name: str, draft: Draft, **values: str) -> str:
        return self.templates.fill(f"trimodal_{name}", draft.item, **values)

    def _ask(
        self, model: str, step: str, asks: Asks, *, brief: bool = False
    ) -> Iterator[tuple[Draft, str]]:
        """The replies that hold something. A draft with none, or with half of one, has failed."""
        completions = ask_about(
            self.runner,
            model,
            [(message,) for _, message in asks],
            purpose=f"trimodal {step}",
            benchmark=self.benchmark,
            ids=[draft.item.id for draft, _ in asks],
            brief=brief,
        )
        for (draft, _), completion in zip(asks, completions, strict=True):
            reply = completion.response.rpartition("</think>")[2].strip()
            if completion.error:
                draft.fail(step, f"{model} failed and will be asked again: {completion.error}")
            elif not reply:
                draft.fail(step, f"{model} said nothing")
            else:
                if completion.finish_reason == "length" and not brief:
                    draft.fail(step, f"{model} was cut off at max_tokens")
                yield draft, reply

    def _expect(self, wanted: bool, model: str, step: str, asks: Asks, fault: str) -> None:
        for draft, reply in self._ask(model, step, asks, brief=True):
            if (verdict := checks.read_yes_or_no(reply)) is None:
                draft.fail(step, f"{model} said neither yes nor no")
            elif verdict != wanted:
                draft.fail(step, f"{model} finds that {fault}")

    def _keep(self, step: str, *fields: str) -> pd.DataFrame:
        rows = [
            {
                "id": d.item.id,
                **{f: getattr(d, f) for f in fields},
                "failed": d.failed.get(step, ""),
            }
            for d in (self.drafts if step == "filter" else self._suitable)
        ]
        path = self.folder / "steps" / f"{step}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        path.write_text("".join(lines), encoding="utf-8")
        return pd.DataFrame(rows, columns=["id", *fields, "failed"])


def _full_text(draft: Draft) -> str:
    return f"{draft.item.context}\n{draft.item.question}".strip()


def _unusable(draft: Draft) -> str:
    if not draft.item.image:
        return "it has no figure"
    if not _full_text(draft):
        return "it has no text"
    try:
        check_image(draft.item.image)
    except UserError as error:
        return str(error)
    return ""
