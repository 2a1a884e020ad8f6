"""The runner: looks each call up in the store, and makes only those that are missing."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from helpers.errors import UserError
from helpers.extras import require_extra
from helpers.model_spec import ModelSpec
from helpers.models.calls import Call, Completion, Engine, call_key
from helpers.models.store import Store
from helpers.records import Media, media_in
from helpers.study import Study
from helpers.workspace import DATA, Workspace

NOT_ASKED = "not asked: dry run"


class Runner:
    def __init__(self, study: Study, workspace: Workspace, *, dry_run: bool = False) -> None:
        self.study = study
        self.dry_run = dry_run
        self.store = Store(workspace.replies, [DATA / "replies"] if study.use_recordings else [])
        self.asked: Counter[str] = Counter()  # calls made, or in a dry run to be made, by model
        self._failed: dict[str, Completion] = {}
        self._checked_media: set[str] = set()
        self._engine: tuple[ModelSpec, Engine] | None = None
        self._bar: tqdm[Any] | None = None

    def ask(self, spec: ModelSpec, calls: Sequence[Call]) -> list[tuple[str, Completion]]:
        """The key and completion of each call, in order."""
        identity = spec.identity()
        keys = [call_key(identity, call) for call in calls]
        if missing := self._missing(keys, calls):
            self.asked[spec.name] += len(missing)
            if self.dry_run:
                self._failed.update(dict.fromkeys(missing, Completion(error=NOT_ASKED)))
            else:
                self._make(spec, missing)
        return [(key, self.store.get(key) or self._failed[key]) for key in keys]

    def check(self, spec: ModelSpec, calls: Sequence[Call]) -> int:
        """Refuse now what would fail midway. Returns how many of the calls are not stored."""
        identity = spec.identity()
        missing = self._missing([call_key(identity, call) for call in calls], calls)
        self._check_media(spec, missing.values())
        return len(missing)

    @contextmanager
    def progress(self, description: str, total: int) -> Iterator[None]:
        """One progress bar for all that is asked inside; it grows if retries add calls."""
        if self._bar is not None or not total or self.dry_run:
            yield
            return
        with tqdm(
            total=total,
            desc=description,
            unit="call",
            file=sys.stderr,
            mininterval=1,
            smoothing=0.02,
        ) as self._bar:
            try:
                yield
            finally:
                self._bar = None

    def close(self) -> None:
        self.store.close()
        self._engine = None

    def _missing(self, keys: Sequence[str], calls: Sequence[Call]) -> dict[str, Call]:
        missing: dict[str, Call] = {}
        for key, call in zip(keys, calls, strict=True):
            if self.store.get(key) is None and key not in self._failed:
                missing.setdefault(key, call)
        return missing

    def _make(self, spec: ModelSpec, missing: dict[str, Call]) -> None:
        self._check_media(spec, missing.values())
        engine = self._engine_for(spec)

        def deliver(key: str, completion: Completion) -> None:
            call = missing[key]
            self.store.add(
                key,
                completion,
                benchmark=call.benchmark,
                id=call.id,
                model=spec.name,
                condition=call.condition,
                repeat=call.repeat,
                turn=call.turn,
                origin="local" if spec.is_local else "api",
            )
            if completion.error:
                self._failed[key] = completion
            if self._bar is not None:
                self._bar.total += bool(call.turn)
                self._bar.update()

        with self.progress(spec.name, sum(not call.turn for call in missing.values())):
            engine.complete(list(missing.items()), deliver)

    def _check_media(self, spec: ModelSpec, calls: Iterable[Call]) -> None:
        unchecked: dict[str, Media] = {}
        for call in calls:
            for media in media_in(call.messages):
                if spec.modalities is not None and media.kind not in spec.modalities:
                    raise UserError(_lacks(spec, media, call))
                if media.key not in self._checked_media:
                    unchecked[media.key] = media
        if unchecked and not self.dry_run:
            from helpers.media.audio import check_audio
            from helpers.media.images import check_image

            with ThreadPoolExecutor(8) as pool:  # some are downloads
                for _ in pool.map(
                    lambda m: (check_image if m.kind == "image" else check_audio)(m),
                    unchecked.values(),
                ):
                    pass
            self._checked_media.update(unchecked)

    def _engine_for(self, spec: ModelSpec) -> Engine:
        if (
            self._engine is None
            or self._engine[0].identity() != spec.identity()
            or not spec.is_local
        ):
            self._engine = None  # free one model's memory before the next is loaded
            self._engine = (spec, _start_engine(spec))
        return self._engine[1]


def _start_engine(spec: ModelSpec) -> Engine:
    # Imported late: a reviewer who re-scores recordings needs neither.
    if spec.is_local:
        require_extra("local", f'Running "{spec.name}"')
        from helpers.models.local import load_engine

        return load_engine(spec)
    from helpers.models.endpoint import EndpointEngine

    return EndpointEngine(spec)


def _lacks(spec: ModelSpec, media: Media, call: Call) -> str:
    remedy = (
        "Give it a `transcriber`" if media.kind == "audio" else "Use the caption_only condition"
    )
    return (
        f'Model "{spec.name}" does not take {media.kind} input, which item {call.id} of '
        f'"{call.benchmark}" has under "{call.condition}". {remedy}, or use `runs:` to say which '
        "models meet which benchmarks."
    )
