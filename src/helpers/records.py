"""The records that travel along the pipeline: media, items, messages, replies, benchmarks."""

import hashlib
import os
import re
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from platformdirs import user_cache_path

from helpers.errors import UserError
from helpers.workspace import declare_input

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
IMAGE_MARK = re.compile(r"<image[ _]?(\d+)>")

Kind = Literal["choice", "phrase", "math"]
MediaKind = Literal["image", "audio"]
Origin = Literal["api", "local", "imported"]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True, slots=True)
class Media:
    """An image or a sound. Its key is known at once; its file is made only when it is needed."""

    kind: MediaKind
    key: str
    name: str
    locate: Callable[[], Path] = field(compare=False, repr=False)

    @classmethod
    def from_file(cls, kind: MediaKind, path: Path) -> "Media":
        declare_input(path)
        if not path.is_file():
            raise UserError(f"{path}: the {kind} file does not exist")
        return cls(kind, file_digest(path), str(path), path.resolve)

    @classmethod
    def derived(
        cls, kind: MediaKind, name: str, recipe: str, write: Callable[[Path], object]
    ) -> "Media":
        """Media made by `write(path)`, keyed by its recipe so that other fonts find its replies.

        The recipe holds the source's key and all that shapes the result. `write` must pickle.
        """
        key = hashlib.sha256(f"{kind}:{recipe}".encode()).hexdigest()
        return cls(
            kind, key, name, _Derivation(key + (".png" if kind == "image" else ".wav"), write)
        )


@dataclass(frozen=True)
class _Derivation:
    filename: str
    write: Callable[[Path], object]

    def __call__(self) -> Path:
        cache = Path(os.environ.get("REASONBOOK_CACHE") or user_cache_path("reasonbook"))
        path = cache / "media" / self.filename
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_stem(f"draft-{uuid.uuid4().hex}")
            self.write(draft)
            draft.replace(path)
        return path


@dataclass(frozen=True, slots=True)
class Item:
    """One question.

    With options, `answer` is a letter, "A/C" if either is right, or "A+C" if both are needed.
    """

    id: str
    answer: str
    kind: Kind
    question: str = ""
    context: str = ""
    options: tuple[str, ...] = ()
    image: Media | None = None
    audio: Media | None = None
    caption: str = ""
    transcript: str = ""
    skills: tuple[str, ...] = ()
    human_accuracy: float | None = None
    human_n: int | None = None
    reasoning: str = ""  # a worked solution, shown when the item serves as an example
    task: str = ""  # picks the NAME.TASK.txt variant of a prompt template
    numbered: bool = False  # options are shown as 1, 2, ... in place of A, B, ...
    groups: Mapping[str, str] = field(default_factory=dict)  # what results are broken down by
    extras: Mapping[str, Any] = field(default_factory=dict)  # what only some analyses read
    cluster: str = ""  # shared by items that are not independent, as of one passage
    more_images: tuple[Media, ...] = ()  # after `image`, and dropped with it
    images_at_marks: bool = False  # each is shown where the text says <image 1>, <image 2>, ...

    @property
    def images(self) -> tuple[Media, ...]:
        return (self.image, *self.more_images) if self.image else ()

    def has(self, need: str) -> bool:
        """Whether the field or extra of this name is filled."""
        return bool(self.extras.get(need) or getattr(self, need, None))

    def option(self, letter: str) -> str:
        return self.options[LETTERS.index(letter)]


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    parts: tuple[str | Media, ...]


Messages = tuple[Message, ...]


def user(*parts: str | Media | None) -> Message:
    return Message("user", tuple(part for part in parts if part))


def user_about(item: Item, text: str) -> Message:
    """`text` with the item's media, which comes first unless the text marks its place."""
    waiting = {str(number): image for number, image in enumerate(item.images, 1)}
    parts: list[str | Media] = []
    start, marks = 0, list(IMAGE_MARK.finditer(text)) if item.images_at_marks else []
    for mark in marks:
        if image := waiting.pop(mark[1], None):
            named_again = sum(other[1] == mark[1] for other in marks) > 1
            parts += [text[start : mark.end() if named_again else mark.start()], image]
            start = mark.end()
    # Some providers refuse a part that is only white space.
    parts = [part for part in parts if isinstance(part, Media) or part.strip()]
    return user(*waiting.values(), item.audio, *parts, text[start:])


def assistant(text: str) -> Message:
    return Message("assistant", (text,))


def media_in(messages: Messages) -> list[Media]:
    return [part for message in messages for part in message.parts if isinstance(part, Media)]


@dataclass(slots=True)
class Reply:
    """What one model said to one item, wherever it came from."""

    benchmark: str
    id: str
    model: str
    response: str
    condition: str = "base"
    repeat: int = 0
    turn: int = 0
    origin: Origin = "imported"
    finish_reason: str = ""
    reasoning: str = ""
    error: str = ""
    key: str = ""  # in the store
    prompt: str = ""  # the messages as JSON, with media by key
    options: tuple[str, ...] = ()  # as shown, with their `answer`, where not the item's own
    answer: str = ""
    numbered: bool = False
    published: bool | None = None  # the verdict of those who published the reply
    input_tokens: int | None = None
    output_tokens: int | None = None
    notes: str = ""  # settings that were dropped or changed on the way
    cost_usd: float | None = None  # at the price of the day on which it was asked
    served_model: str = ""  # the model that the endpoint said answered
    fingerprint: str = ""  # of the serving system, where the endpoint gives one
    verdict_only: bool = False  # rules cannot grade it, for want of its text or of a usable key


@dataclass(frozen=True, slots=True)
class HumanAnswer:
    """`count` people gave `response` to an item. `person` is empty where only votes are known."""

    id: str
    response: str
    person: str = ""
    count: int = 1
    correct: bool | None = None  # None: left to the scorer


@dataclass
class Benchmark:
    name: str
    items: list[Item]
    credit: str = ""
    examples: list[Item] = field(default_factory=list)  # for few-shot prompts, never scored
    published: list[Reply] = field(default_factory=list)
    humans: list[HumanAnswer] = field(default_factory=list)
    cannot_ask: str = ""  # why models cannot be asked these items, if they cannot
    extras: dict[str, Any] = field(default_factory=dict)
    scorer: str = ""  # the one to use where the study names none, if rules cannot grade it
    notes: list[str] = field(default_factory=list)  # how each of the user's files was read
    warnings: list[str] = field(default_factory=list)
