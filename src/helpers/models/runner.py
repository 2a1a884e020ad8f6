"""The runner: looks each call up in the store, and makes only those that are missing."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from helpers.models.budget import Budget
from helpers.models.calls import Call, Completion, ModelUnavailable, call_key, call_keys
from helpers.models.engines import Engines
from helpers.models.forecast import Forecast
from helpers.models.modalities import check_modalities
from helpers.models.preflight import check_endpoint, retirement
from helpers.models.progress import Progress
from helpers.models.served_models import ServedModels
from helpers.models.store import Store
from helpers.records import media_in
from helpers.study import Study
from helpers.study.model_spec import ModelSpec
from helpers.study.run_context import run_name, stored_only
from helpers.workspace import DATA, Workspace

if TYPE_CHECKING:
    from helpers.models.endpoint.batch import BatchEngine

NOT_ASKED = "not asked: dry run"
GIVEN_UP = "not asked: the endpoint had stopped answering"
UNAVAILABLE = "not asked: the model is not available"
STORED_ONLY = "not asked: only stored replies are used"
_LABELS = ("benchmark", "id", "condition", "repeat", "turn")


class Runner:
    def __init__(self, study: Study, workspace: Workspace, *, dry_run: bool = False) -> None:
        self.study = study
        self.dry_run = dry_run
        self.store = Store(workspace.replies, [DATA / "replies"] if study.use_recordings else [])
        self.asked: Counter[str] = Counter()  # calls made, or in a dry run to be made, by model
        self.forecasts: dict[str, Forecast] = {}  # by model, in a dry run
        self.served = ServedModels()
        self.unavailable: dict[str, str] = {}  # by model: why its endpoint turned it away
        run = run_name()
        self.budget = Budget(study.budget_usd, workspace.build / "spent" / run if run else None)
        self._workspace = workspace
        self._engines = Engines(study.scheduler, self.budget)
        self._batch_engines: dict[str, BatchEngine] = {}  # by entry, for what they learn
        self._failed: dict[str, Completion] = {}
        self._checked: set[str] = set()
        self._hashed: dict[tuple[str, int], tuple[list[Call], list[str]]] = {}  # for `ask` to take
        self._progress = Progress()
        self._version = version("reasonbook")

    def ask(
        self, spec: ModelSpec, calls: Sequence[Call], *, or_errors: bool = False
    ) -> list[tuple[str, Completion]]:
        """The key and completion of each call, in order.

        With `or_errors`, a model that its endpoint does not serve fails its calls, not the run.
        """
        checked, keys = self._hashed.pop((spec.name, id(calls and calls[0])), ([], []))
        keys = keys if checked == calls else call_keys(spec.identity(), calls)
        found = list(filter(None, map(stored := self.store.get, keys)))
        self.served.add(spec, {completion.served_model for completion in found})
        if len(found) == len(keys) and not self.dry_run:
            return list(zip(keys, found, strict=True))
        missing = self._missing(keys, calls)
        if missing and not self.dry_run and not self._barred(spec):
            self._check(spec, missing.values())
            with self._alone_with(spec):
                self._make(spec, missing)
            if spec.name in self.unavailable and not or_errors:
                raise ModelUnavailable(self.unavailable[spec.name])
            missing = self._missing(keys, calls)
        if missing and (reason := self._barred(spec)):
            self._failed |= dict.fromkeys(missing, Completion(error=reason))
        elif self.dry_run:
            self._foresee(spec, keys, missing)
        return [(key, stored(key) or self._failed[key]) for key in keys]

    def check(self, spec: ModelSpec, calls: Sequence[Call]) -> int:
        """Refuse now what would fail midway. Returns how many of the calls are to be made."""
        keys = call_keys(spec.identity(), calls)
        self._hashed[spec.name, id(calls and calls[0])] = list(calls), keys
        missing = self._missing(keys, calls)
        if not missing or self._barred(spec):
            return 0
        self._check(spec, missing.values())
        return len(missing)

    def send_ahead(self, spec: ModelSpec, calls: Sequence[Call]) -> None:
        """Submit a batch without waiting for it, so that a study's batches run side by side."""
        if spec.batch and not self.dry_run and not self._barred(spec):
            with self._alone_with(spec):
                missing = self._missing(call_keys(spec.identity(), calls), calls)
                self._batches(spec).send_ahead(list(missing.items()))

    def progress(self, description: str, total: int) -> AbstractContextManager[None]:
        """One progress bar for all that is asked inside; it grows if retries add calls."""
        return self._progress.showing(description, 0 if self.dry_run else total)

    def warnings(self) -> list[str]:
        """Which models were turned away, and where another model answered."""
        return [*self.unavailable.values(), *self.served.warnings()]

    def close(self) -> None:
        self.store.close()
        self._engines.close()

    def _barred(self, spec: ModelSpec) -> str:
        """Why the model is not asked, if it is not."""
        if spec.name in self.unavailable:
            return UNAVAILABLE
        return retirement(spec) or (STORED_ONLY if stored_only() else "")

    def _foresee(self, spec: ModelSpec, keys: Sequence[str], missing: dict[str, Call]) -> None:
        under_way = self._batches(spec).under_way() if self._has_batches(spec) else set()
        fresh = [call for key, call in missing.items() if key not in under_way]
        forecast = self.forecasts.setdefault(spec.name, Forecast(spec))
        forecast.add(fresh, ((key, found) for key in keys if (found := self.store.get(key))))
        forecast.submitted += len(missing) - len(fresh)
        self.asked += Counter({spec.name: len(fresh)})
        self._failed |= dict.fromkeys(missing, Completion(error=NOT_ASKED))

    def _missing(self, keys: Sequence[str], calls: Sequence[Call]) -> dict[str, Call]:
        missing: dict[str, Call] = {}
        stored = self.store.get
        for key, call in zip(keys, calls, strict=True):
            if stored(key) is None and key not in self._failed:
                missing.setdefault(key, call)
        return missing

    def _check(self, spec: ModelSpec, calls: Collection[Call]) -> None:
        media = []
        for call in calls:
            if parts := media_in(call.messages):
                check_modalities(spec, call, parts)
                media += parts
        if self.dry_run:
            return
        if not spec.is_local and spec.name not in self._checked:
            check_endpoint(spec, self.study)
            self._checked.add(spec.name)
        self._engines.prepare(media)

    @contextmanager
    def _alone_with(self, spec: ModelSpec) -> Iterator[None]:
        """One process at a time asks a model, and the next finds those replies in the store.

        If the endpoint turns the model away, that is noted in `unavailable`, and not raised.
        """
        self.store.prepare()
        lock = FileLock(self._workspace.build / "locks" / _fingerprint(spec))
        try:
            lock.acquire(timeout=0)
        except Timeout:
            self._progress.say(f'Waiting for another process that is asking "{spec.name}"')
            lock.acquire()
        try:
            self.store.refresh()
            with nullcontext() if spec.is_local else self.budget.turn():
                yield
        except ModelUnavailable as error:
            self.unavailable[spec.name] = str(error)
        finally:
            lock.release()

    def _make(self, spec: ModelSpec, calls: dict[str, Call]) -> None:
        def left() -> list[tuple[str, Call]]:
            missing = self._missing(list(calls), list(calls.values()))
            # Calls that failed last time go last, so that they cannot keep the others out.
            return sorted(missing.items(), key=lambda entry: entry[0] in self.store.failed_before)

        deliver = partial(self._keep, spec, calls)
        with self.progress(spec.name, sum(not call.turn for call in calls.values())):
            meanwhile = sum(not call.turn for key, call in calls.items() if self.store.get(key))
            self._progress.count(more=-meanwhile)  # answered by another process
            if not spec.batch and self._has_batches(spec):
                self._batches(spec).gather(left(), deliver)  # paid for, though `batch` is now off
            if missing := left():
                engine = self._batches(spec) if spec.batch else self._engines.engine_for(spec)
                engine.complete(missing, deliver)
        self._failed |= {key: Completion(error=GIVEN_UP) for key, _ in left()}

    def _keep(
        self, spec: ModelSpec, calls: dict[str, Call], key: str, completion: Completion
    ) -> None:
        call = calls.get(key)  # a batch may also hold calls that are not wanted just now
        if self.store.get(key) is None:
            labels = {name: getattr(call, name) for name in _LABELS} if call else {}
            labels |= {"draw": call.draw} if call and call.draw else {}
            completion.stored_by = self._version
            origin = "local" if spec.is_local else "api"
            self.store.add(key, completion, model=spec.name, **labels, origin=origin)
            self.asked[spec.name] += 1
        for sentence in self.served.add(spec, {completion.served_model}):
            self._progress.say(f"Warning: {sentence}")
        if completion.error:
            self._failed[key] = completion
        if call:
            self._progress.count(done=1, more=bool(call.turn))

    def _batches(self, spec: ModelSpec) -> "BatchEngine":
        from helpers.models.endpoint.batch import BatchEngine  # the SDK is slow to import

        engine = BatchEngine(spec, self.budget, self._batch_folder(spec))
        return self._batch_engines.setdefault(spec.model_dump_json(), engine)

    def _has_batches(self, spec: ModelSpec) -> bool:
        return any(self._batch_folder(spec).glob("*.json"))

    def _batch_folder(self, spec: ModelSpec) -> Path:
        return self._workspace.replies / "batches" / _fingerprint(spec)


def _fingerprint(spec: ModelSpec) -> str:
    """Sampling settings are left out: two entries that differ in them can share a call."""
    return call_key({"model": spec.model, "base_url": spec.base_url}, Call(()))
