"""How a model, benchmark, condition or group is printed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache

import yaml

from helpers.study import Study
from helpers.workspace import DATA


@cache
def _catalogue() -> dict[str, dict[str, str]]:
    return dict(yaml.safe_load((DATA / "names.yaml").read_bytes()))


class Names:
    """`names(id)` is the study's name for an id, else the catalogue's, else the id as it is.

    No two of `models` get one name.
    """

    def __init__(
        self, study: Study | Mapping[str, str] | None = None, models: Iterable[str] = ()
    ) -> None:
        self._printed = dict(_catalogue()["always"])
        if isinstance(study, Study):
            if any(not spec.path for spec in study.benchmarks):
                self._printed |= _catalogue()["with_catalogue"]
            study = study.names
        self._printed |= study or {}
        self.models = list(dict.fromkeys(models))
        self._printed |= self.apart(self.models)
        self._labels = set(map(self, self.models))
        self._short: dict[tuple[str, int], str] = {}

    def __call__(self, id: object) -> str:
        return self._printed.get(str(id), str(id))

    def adding(self, labels: Mapping[str, str]) -> "Names":
        """A copy in which each id of `labels` is printed as its label is."""
        more = copy(self)
        more._printed = self._printed | {id: self(label) for id, label in labels.items()}
        return more

    def apart(self, ids: Iterable[str]) -> dict[str, str]:
        """Each id's name. Where two would share one, each is followed by its id."""
        printed = {id: self(id) for id in ids}
        times = Counter(printed.values())
        return {
            id: f"{name} ({id})" if times[name] > 1 and name != id else name
            for id, name in printed.items()
        }

    def expect(self, ids: Iterable[object]) -> None:
        """These will be printed too, so `short` must not give what could stand for one of them."""
        self._labels.update(map(self, ids))

    def short(self, id: object, width: int) -> str:
        """The name, less a middle part if it is too long. What is left fits no other name."""
        name = " ".join(self(id).split())
        if len(name) > width and (name, width) not in self._short:
            others = [" ".join(label.split()) for label in self._labels]
            cuts = (
                (name[:head], name[head + len(name) - kept :])
                for kept in range(width - 1, len(name) - 1)
                for head in sorted(range(kept + 1), key=lambda at: abs(2 * at - kept))
            )
            clear = (
                f"{start}…{end}"
                for start, end in cuts
                if not any(o != name and o.startswith(start) and o.endswith(end) for o in others)
            )
            self._short[name, width] = next(clear, name)
            self._labels.add(name)
        return self._short.get((name, width), name)
