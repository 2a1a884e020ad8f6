"""`make vouch`: vouch that the shipped notebooks read only declared inputs."""

from helpers.cli.pipeline.build_inputs import KNOWN_NOTEBOOKS, code_digest
from helpers.workspace import BUNDLED

if __name__ == "__main__":
    lines = KNOWN_NOTEBOOKS.read_text(encoding="utf-8").splitlines()
    released = [line for line in lines if not line.endswith(" current")]
    paths = sorted(BUNDLED.glob("notebooks/*.ipynb"))
    current = [f"{code_digest(path)} {path.stem} current" for path in paths]
    KNOWN_NOTEBOOKS.write_text("\n".join([*released, *current, ""]), encoding="utf-8")
