"""The order of a study's notebooks, and whether what each of them made still holds."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from helpers.cli.pipeline.digests import Digests
from helpers.cli.pipeline.stamps import Stamp
from helpers.workspace import Workspace

NUMBERED = "[0-9][0-9]*.ipynb"
WAITS_FOR = {"14": "12"}  # the published tables are set beside our retrieval


class Plan:
    """Data, inference and scoring feed all other notebooks; those numbered 15 gather the rest."""

    def __init__(self, notebooks: Sequence[Path], workspace: Workspace, digests: Digests) -> None:
        self.stamps = {notebook: Stamp(workspace, notebook, digests) for notebook in notebooks}
        self.first = [notebook for notebook in notebooks if notebook.name < "04"]
        self.last = [notebook for notebook in notebooks if notebook.name.startswith("15")]
        self.last.sort(key=lambda notebook: notebook.stem == "15_report")
        self.middle = [notebook for notebook in notebooks if notebook not in self.first + self.last]

    def before(self, notebook: Path) -> list[Path]:
        order = [*self.first, *self.middle, *self.last]
        before = order[: order.index(notebook)]
        if notebook in self.middle:
            awaited = WAITS_FOR.get(notebook.name[:2])
            return [other for other in before if other in self.first or other.name[:2] == awaited]
        return before

    def made_before(self, notebook: Path) -> list[dict[str, Any]]:
        """The last notebooks gather all that was made. The others read only data."""
        stamps = [self.stamps[other] for other in self.before(notebook)]
        return [stamp.outputs if notebook in self.last else stamp.data() for stamp in stamps]

    def holds(self, notebook: Path, given: object) -> bool:
        """To be asked once those before it have finished."""
        return self.stamps[notebook].holds(given, self.made_before(notebook))
