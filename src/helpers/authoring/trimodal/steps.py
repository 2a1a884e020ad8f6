"""The steps that ask models. Every call is stored, so a run that was cut off goes on from there.

A step that fails is noted on the draft, and later steps still do what they can: whoever reviews
the draft then has a whole one to correct.
"""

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
from helpers.records import user

Asks = Sequence[tuple[Draft, dict[str, str]]]  # each draft, with the values for its prompt
# The steps on text alone. The others see the figure, and their prompts are named after them.
_PROMPTS = {
    "check_split": "same_question",
    "common_content": "common",
    "make_fluent": "fluency",
    "check_fluent": "same_facts",
    "check_give_away": "give_away",
}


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
            draft.question = draft.original
            try:
                if not (draft.item.image and draft.original):
                    raise UserError("it has no text" if draft.item.image else "it has no figure")
                check_image(draft.item.image)
            except UserError as error:
                draft.fail("filter", str(error))
        unsure = [d for d in self.drafts if not ("filter" in d.failed or d.item.id in overruled)]
        asks: Asks = [(draft, {}) for draft in unsure]
        self._expect(True, model, "filter", asks, "the figure is not one for a classroom")
        for draft in self.drafts:
            draft.suitable = "filter" not in draft.failed
        return self._keep("filter", "suitable")

    def split(self, model: str) -> pd.DataFrame:
        asks = [(draft, {"text": draft.original}) for draft in self._suitable]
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
            if draft.item.more_images:
                draft.fail("caption", "only the first of its figures is described and sketched")
            language = "Chinese" if is_chinese(draft.original) else "English"
            asks.append((draft, {"language": language, "known": draft.descriptive or "-"}))
        for model in models:
            for draft, reply in self._ask(model, "caption", asks):
                draft.captions.append(reply)
        return self._keep("caption", "captions")

    def check_split(self, model: str) -> pd.DataFrame:
        asks = []
        for draft in self._suitable:
            after = f"{draft.descriptive} {draft.question}".strip()
            if fault := checks.changed_facts(after, draft.original):
                draft.fail("check_split", fault)
            elif after.split() != draft.original.split():
                asks.append((draft, {"first": draft.original, "second": after}))
        self._expect(True, model, "check_split", asks, "it no longer asks the same")
        return self._keep("check_split", "question")

    def common_content(self, model: str) -> pd.DataFrame:
        captioned = [draft for draft in self._suitable if len(draft.captions) == 2]
        asks = [(d, {"first": d.captions[0], "second": d.captions[1]}) for d in captioned]
        for draft, reply in self._ask(model, "common_content", asks):
            draft.common = reply
            for caption in draft.captions:
                if fault := checks.invented_numbers(reply, caption):
                    draft.fail("common_content", f"{fault}, which a caption lacks")
        return self._keep("common_content", "common")

    def make_fluent(self, model: str) -> pd.DataFrame:
        """Also takes out what the text and the captions both say."""
        asks = [(draft, {"text": draft.notes}) for draft in self._suitable if draft.notes]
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
                asks.append((draft, {"first": draft.notes, "second": speech}))
        self._expect(True, model, "check_fluent", asks, "it no longer says the same")
        return self._keep("check_fluent", "transcript")

    def check_give_away(self, model: str) -> pd.DataFrame:
        asks = []
        for draft in self._suitable:
            if fault := checks.gives_answer_away(draft.transcript, draft.item):
                draft.fail("check_give_away", fault)
            elif draft.transcript:
                problem = {"question": draft.question, "answer": checks.answer_in_words(draft.item)}
                asks.append((draft, {"speech": draft.transcript, **problem}))
        self._expect(False, model, "check_give_away", asks, "it gives the answer away")
        return self._keep("check_give_away", "transcript")

    @property
    def _suitable(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.suitable]

    def _ask(
        self, model: str, step: str, asks: Asks, *, brief: bool = False
    ) -> Iterator[tuple[Draft, str]]:
        """The replies that hold something. A draft with none, or with half of one, has failed."""
        prompt, sees = f"trimodal_{_PROMPTS.get(step, step)}", step not in _PROMPTS
        texts = [(d.item, self.templates.fill(prompt, d.item, **values)) for d, values in asks]
        completions = ask_about(
            self.runner,
            model,
            [(user(item.image if sees else None, text),) for item, text in texts],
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
        drafts = self.drafts if step == "filter" else self._suitable
        rows = [
            (d.item.id, *(getattr(d, f) for f in fields), d.failed.get(step, "")) for d in drafts
        ]
        table = pd.DataFrame(rows, columns=["id", *fields, "failed"])
        (folder := self.folder / "steps").mkdir(parents=True, exist_ok=True)
        table.to_json(folder / f"{step}.jsonl", orient="records", lines=True, force_ascii=False)
        return table
