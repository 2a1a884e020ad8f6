"""Heavy optional dependencies: checked for late, and installed on demand under `make`."""

import importlib
import os
import subprocess
import sys
from importlib.metadata import requires
from importlib.util import find_spec

from helpers.errors import UserError

_MODULES = {
    "local": ("torch", "transformers"),
    "speech": ("piper",),
    "cluster": ("distributed",),
}


def require_extra(extra: str, purpose: str) -> None:
    if all(find_spec(module) for module in _MODULES[extra]):
        return
    pins = os.environ.get("REASONBOOK_INSTALL_FROM")  # the Makefile names its pins here
    if not pins:
        raise UserError(
            f'{purpose} needs the "{extra}" extra. Run your install command for reasonbook again '
            f'with [{extra}], for example: pip install ".[{extra}]"'
        )
    wanted = [
        line.split(";")[0]
        for line in requires("reasonbook") or []
        if line.replace("'", '"').endswith(f'extra == "{extra}"')
    ]
    print(f'{purpose}: installing the "{extra}" extra, once.', file=sys.stderr)
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--constraint", pins, *wanted]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise UserError(f'The "{extra}" extra could not be installed:\n{done.stderr[-600:]}')
    importlib.invalidate_caches()
