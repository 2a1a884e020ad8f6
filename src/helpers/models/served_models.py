"""Whether the model that answered is the one that was asked for."""

import re
from functools import cache
from itertools import combinations

from helpers.study.model_spec import ModelSpec

_ROUTE = re.compile(r":(free|nitro|floor|online|exacto)$|@main$")
_SNAPSHOT = re.compile(r"(-preview|-exp)?(-\d{4}-\d\d-\d\d|-\d\d-\d\d(\d\d)?|-\d{3,8}|@\w+)$")
_FILE = re.compile(r"^(\.?/|\w:\\)|\.gguf$")


@cache
def is_same_model(first: str, second: str) -> bool:
    """Two spellings of a name, or a name and a dated snapshot of it. Two dates are two models."""
    (words, numbers, date), (other_words, other_numbers, other_date) = _read(first), _read(second)
    follows = any("latest" in name and not _read(name)[1] for name in (first, second))
    return (
        words == other_words
        and (numbers == other_numbers or follows)
        and (date == other_date or not date or not other_date)
    )


def is_substitute(spec: ModelSpec, served: str) -> bool:
    """Whether the endpoint's name for what answered is that of another model."""
    if not served or is_same_model(spec.model, served):
        return False
    if spec.served_as:
        return not is_same_model(spec.served_as, served)
    return not (spec.quirks.aliased or spec.quirks.self_hosted or _FILE.search(served))


class ServedModels:
    """What has answered for each model of a study."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[ModelSpec, set[str]]] = {}

    def add(self, spec: ModelSpec, served: set[str]) -> list[str]:
        """Returns the warnings that are new."""
        known = self._seen.setdefault(spec.name, (spec, set()))[1]
        if not (fresh := served - known - {""}):
            return []
        before = self.warnings()
        known |= fresh
        return [sentence for sentence in self.warnings() if sentence not in before]

    def warnings(self) -> list[str]:
        sentences = []
        for spec, served in self._seen.values():
            sentences += [
                f'Model "{spec.name}" asks for {spec.model}, but another model answered: {name}. '
                f"Those replies are not {spec.model}'s. If it is only the server's name for the "
                f"same model, add `served_as: {name}` to the entry."
                for name in sorted(served)
                if is_substitute(spec, name)
            ]
            if not all(is_same_model(*pair) for pair in combinations(served, 2)):
                sentences.append(
                    f'The replies of "{spec.name}" mix different models: '
                    f"{', '.join(sorted(served))}. To have them all from one, give the entry a "
                    "new `revision`, which asks every call anew."
                )
        return sentences


def _read(name: str) -> tuple[list[str], list[str], str]:
    """A name's words, in any order; its version numbers; and its snapshot, if it has one."""
    name = _ROUTE.sub("", name.lower().rstrip("/").rsplit("/", 1)[-1])
    date = re.sub(r"\W", "", found[2]) if (found := _SNAPSHOT.search(name)) else ""
    parts = re.findall(r"[^\W\d_]+|\d+", _SNAPSHOT.sub("", name))
    words = sorted(part for part in parts if not part.isdigit() and part != "latest")
    return words, [part for part in parts if part.isdigit() and part != "0"], date
