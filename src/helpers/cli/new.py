"""`reasonbook new`: an editable copy of the notebooks, with an example study."""

import shutil
from pathlib import Path

from helpers.errors import UserError
from helpers.workspace import BUNDLED, DATA


def new(folder: Path) -> None:
    copies = {
        folder / target / path.relative_to(source): path
        for source, target in [(BUNDLED / "notebooks", "notebooks"), (DATA / "example", "")]
        for path in sorted(source.rglob("*"))
        if path.is_file() and not {".ipynb_checkpoints", "__pycache__"} & set(path.parts)
    }
    if taken := [target for target in copies if target.exists()]:
        raise UserError(f"{taken[0]} exists already, so nothing was copied. Name a new folder.")
    for target, source in copies.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    print(
        f"Made {folder}. Edit data/studies/default.yaml there, then:\n"
        f"  cd {folder}\n  reasonbook paper"
    )
