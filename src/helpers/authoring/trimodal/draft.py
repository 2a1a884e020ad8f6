"""A problem on its way through the pipeline."""

from dataclasses import dataclass, field

from helpers.records import Item


@dataclass
class Draft:
    item: Item
    suitable: bool = True  # an unsuitable problem costs no further call
    descriptive: str = ""  # what the text says of the figure: it moves into the speech
    question: str = ""  # the reduced text: the supplementary facts and the question
    captions: list[str] = field(default_factory=list)
    common: str = ""
    transcript: str = ""
    failed: dict[str, str] = field(default_factory=dict)  # step -> why

    def fail(self, step: str, why: str) -> None:
        self.failed.setdefault(step, why)

    @property
    def original(self) -> str:
        return f"{self.item.context}\n{self.item.question}".strip()

    @property
    def notes(self) -> str:
        """All that the speech should say, before it is made fluent."""
        return f"{self.descriptive} {self.common}".strip()
