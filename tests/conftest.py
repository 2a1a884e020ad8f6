import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

MIRROR = os.environ.get("REASONBOOK_MIRROR", "")
if MIRROR and "://" not in MIRROR:
    MIRROR = str(Path(MIRROR).resolve())


def _missing(item):
    """What a test's markers ask for and this machine lacks."""
    has_mirror = "://" in MIRROR or (MIRROR and any(Path(MIRROR).glob("*/*")))
    if item.get_closest_marker("mirror") and not has_mirror:
        return "the public data: set REASONBOOK_MIRROR"
    if item.get_closest_marker("local_model") and not (find_spec("torch") and find_spec("piper")):
        return "local models: run `make test EXTRAS=dev,cluster,local,speech`"
    for marker in item.iter_markers("program"):
        if not shutil.which(marker.args[0]):
            return f"the program {marker.args[0]}"
    for marker in item.iter_markers("history"):
        command = ["git", "cat-file", "-e", marker.args[0]]
        found = shutil.which("git") and subprocess.run(
            command, cwd=item.path.parent, capture_output=True
        )
        if not found or found.returncode:
            return f"a git clone that has commit {marker.args[0]}"
    return None


def pytest_runtest_setup(item):
    if missing := _missing(item):
        (pytest.fail if os.environ.get("NO_SKIPS") else pytest.skip)(f"needs {missing}")


@pytest.fixture(scope="session", autouse=True)
def _never_the_pinned_addresses(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REASONBOOK_MIRROR", MIRROR or str(tmp_path_factory.mktemp("no-mirror")))
        patch.delenv("STRICT", raising=False)
        yield


@pytest.fixture(scope="module", autouse=True)
def _no_plugin_outlives_its_module():
    yield
    if scorers := sys.modules.get("helpers.scoring.scorers"):
        for name in set(scorers.SCORERS) - {"rules", "strict", "lenient", "published"}:
            scorers.SCORERS.discard(name)
