"""A user's Python files, and naming the line at which one fails."""

import hashlib
import sys
import traceback
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import ParamSpec, TypeVar

from helpers.errors import UserError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def load_plugin(path: Path) -> None:
    """Run the file, once for each content that it has had."""
    source = path.read_bytes()
    name = f"reasonbook_plugin_{hashlib.sha256(source).hexdigest()[:12]}"
    if sys.modules.get(name) is _latest.get(path, False):
        return
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # last, so that its neighbours hide no library
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        raise _failure(error, str(path)) from error
    _latest[path] = module


_latest: dict[Path, ModuleType] = {}


def blaming(
    author: Callable[..., object], work: Callable[Arguments, Result]
) -> Callable[Arguments, Result]:
    """`work`, with any failure put down to its line in the plug-in that holds `author`."""
    if not getattr(author, "__module__", "").startswith("reasonbook_plugin_"):
        return work
    file = str(sys.modules[author.__module__].__file__)

    @wraps(work)
    def guarded(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            return work(*arguments, **keywords)
        except Exception as error:
            first_line = getattr(getattr(author, "__code__", None), "co_firstlineno", None)
            raise _failure(error, file, first_line) from error

    return guarded


def _failure(error: Exception, file: str, line: int | None = None) -> UserError:
    for frame in traceback.extract_tb(error.__traceback__):
        line = frame.lineno if frame.filename == file else line
    cause = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == file:
        line, cause = error.lineno, f"SyntaxError: {error.msg}"
    return UserError(f"{Path(file).name} line {line}: {cause}")
