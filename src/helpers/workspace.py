"""Where things lie: the files shipped with reasonbook, and the folder a study writes to."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from helpers.errors import UserError, suggest

_PACKAGE = Path(__file__).resolve().parent
INSTALLED = (_PACKAGE / "_bundled").is_dir()
# A wheel carries notebooks/ and data/ inside the package; a checkout has them at its root.
BUNDLED = _PACKAGE / "_bundled" if INSTALLED else _PACKAGE.parents[1]
DATA = BUNDLED / "data"
LISTENERS: list[Callable[[Path], None]] = []


def declare_input(path: str | Path) -> None:
    """Say that a file or folder is about to be read, so that a change to it is built again."""
    for listener in LISTENERS:
        listener(Path(path).absolute())


@dataclass(frozen=True)
class Workspace:
    root: Path

    @property
    def replies(self) -> Path:
        return self.root / "data" / "replies"

    @property
    def labels(self) -> Path:
        return self.root / "data" / "labels"

    @property
    def raw(self) -> Path:
        return self.root / "data" / "raw"

    @property
    def figures(self) -> Path:
        return self.root / "figures"

    @property
    def build(self) -> Path:
        return self.root / "build"


def find_study(name: str, start: Path | None = None) -> Path:
    """The study file meant by a path, or by a name here or among the shipped studies."""
    start = start or Path.cwd()
    folders = [start, start / "data" / "studies", DATA / "studies"]
    for path in [start / name, *(folder / f"{name}.yaml" for folder in folders)]:
        if path.is_file():
            return path.resolve()
    if Path(name).suffix or len(Path(name).parts) > 1:
        raise UserError(f"{name}: the study file does not exist")
    known = {path.stem for folder in folders[1:] for path in folder.glob("*.yaml")}
    raise UserError(f'There is no study named "{name}". {suggest(name, known)}')


def find_workspace(
    study: Path, out: str | Path | None = None, start: Path | None = None
) -> Workspace:
    """`out` if given; else the current folder for the default study, results/STUDY for others."""
    start = start or Path.cwd()
    if out:
        return Workspace((start / out).resolve())
    is_default = study.stem == "default" and study.parent.name == "studies"
    return Workspace((start if is_default else start / "results" / study.stem).resolve())


def find_notebooks(study: Path, workspace: Workspace) -> Path:
    """The user's own copy of the notebooks where there is one, else the shipped ones."""
    for root in [workspace.root, *study.parents[:3], Path.cwd()]:
        if (root / "notebooks" / "01_data.ipynb").is_file():
            return root / "notebooks"
    return BUNDLED / "notebooks"
