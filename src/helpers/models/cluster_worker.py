"""The tasks that run on a dask worker, and what the worker keeps between them."""

import threading
import uuid
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from distributed import get_worker, secede, sync

from helpers.errors import UserError
from helpers.models import local_loader
from helpers.models.calls import Call, Completion, Engine
from helpers.models.endpoint.sender import HttpSender
from helpers.models.modalities import prepare_media
from helpers.records import Media
from helpers.study.api_keys import find_key
from helpers.study.model_spec import ModelSpec

_model_lock = threading.Lock()
_loaded: dict[str, Engine] = {}
_senders: dict[tuple[str, str], HttpSender] = {}


@dataclass(frozen=True)
class Task:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def __call__(self) -> Any:
        try:
            return self.function(*self.arguments)
        except UserError as error:
            raise UserError(f"On a dask worker: {error}") from None
        except FileNotFoundError as error:
            raise UserError(
                f"A dask worker cannot find {error.filename}. Workers need the study's files at "
                "the same paths, as on a shared file system."
            ) from None


def task_name(function: Callable[..., Any]) -> str:
    return f"{function.__name__}-{uuid.uuid4().hex}"


def prepare(media: Sequence[Media]) -> None:
    for part in media:
        prepare_media(part)


def answer(spec: ModelSpec, calls: Sequence[tuple[str, Call]]) -> list[tuple[str, Completion]]:
    results: list[tuple[str, Completion]] = []
    with _model_lock:
        if (name := repr([spec.identity(), spec.batch_size])) not in _loaded:
            _loaded.clear()  # free one model's memory before the next is loaded
            _loaded[name] = local_loader.load_local(spec)
        _loaded[name].complete(calls, lambda key, completion: results.append((key, completion)))
    return results


def send(spec: ModelSpec, folders: Sequence[Path], call: Call, refused: Collection[str]) -> Any:
    secede()  # waiting for an endpoint needs no core, so the worker may take the next task
    key = find_key(spec, folders)
    sender = _senders.setdefault((spec.model_dump_json(), key), HttpSender(spec, key))
    return sync(get_worker().loop, sender.send, call, refused)
