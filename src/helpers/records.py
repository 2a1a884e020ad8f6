"""The records that travel along the pipeline: media, items, messages, replies, benchmarks."""

import hashlib
import os
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from platformdirs import user_cache_path

from helpers.errors import UserError

LETTERS = "ABCDEFGHIJ"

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
    """One question. With options, `answer` is a letter, or letters joined by "/" if several fit."""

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
