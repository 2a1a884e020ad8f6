"""`reasonbook explore`: the explorer and the annotation page, served by JupyterLab with Voilà."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from helpers.workspace import BUNDLED, Workspace, find_notebooks

_OPTIONS = (
    "--LabApp.default_url=/voila/render/explore_failures.ipynb",
    "--VoilaConfiguration.template=reasonbook",
    "--VoilaConfiguration.show_tracebacks=True",  # or a page that cannot open would not say why
    "--ServerApp.answer_yes=True",  # one Ctrl-C stops it: labels are saved already
    "--ServerApp.allow_root=True",  # as in most containers; it listens on loopback, with a token
    "--LabApp.extension_manager=readonly",
    "--LanguageServerManager.autodetect=False",
)
# Paths in a notebook start where the command was given, and not in build/, which is disposable.
_KERNEL = (
    "--IPKernelApp.code_to_run=import os; os.chdir(os.environ['REASONBOOK_HERE'])",
    "--IPKernelApp.ignore_cwd=True",  # a helpers.py of the user's may lie there
)
# Voilà's page, less the fonts and MathJax that it would fetch from other hosts. Asking for /lab
# sets the cookie without which a page that is closed cannot end its kernel.
_PAGE = """{% extends "voila/templates/lab/index.html.j2" %}
{% block notebook_css %}{{ super() | replace("https://", "about:blank#") }}{% endblock %}
{% block body_header %}
{% set _ = page_config.update(fullMathjaxUrl="about:blank") %}{{ super() }}
<script>fetch({{ (resources.base_url ~ "lab") | tojson }})</script>
{% endblock %}"""
_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    # A cell that is taken off the page when scrolled away would stop its audio.
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}


def explore(
    study_path: Path, workspace: Workspace, jupyter_args: Sequence[str] = (), *, query: str = ""
) -> int:
    """Serve until stopped. `jupyter_args` go to JupyterLab, and win over our own options.

    `query` is the filter that the explorer opens with.
    """
    folder = _copy_notebooks(study_path, workspace)
    given = {argument.partition("=")[0] for argument in jupyter_args}
    options = [option for option in _OPTIONS if option.partition("=")[0] not in given]
    print(
        "Opening the explorer, which links to the annotation page and to JupyterLab. "
        "Ctrl-C here stops them.\n"
        f"Labels are saved in {workspace.labels}",
        flush=True,
    )
    if (folder / "results").is_dir():
        print(f"Warning: `make clean` would delete {folder / 'results'}. Move it.", file=sys.stderr)
    environment = _environment(study_path, workspace) | {"REASONBOOK_FILTER": query}
    command = [sys.executable, "-m", "jupyterlab", *options, *jupyter_args]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        stops = (signal.SIGINT, signal.SIGTERM)
        before = [signal.signal(stop, lambda *_: server.terminate()) for stop in stops]
        try:
            return server.wait()
        finally:
            for stop, handler in zip(stops, before, strict=True):
                signal.signal(stop, handler)


def _copy_notebooks(study_path: Path, workspace: Workspace) -> Path:
    """JupyterLab saves outputs into what it opens, so it gets copies. Edits to a copy stay until
    its source changes.
    """
    folder = workspace.build / "interactive"
    folder.mkdir(parents=True, exist_ok=True)
    homes = [BUNDLED / "notebooks", find_notebooks(study_path, workspace)]
    sources = {path.name: path for home in homes for path in home.glob("interactive/*.ipynb")}
    for name, source in sources.items():
        copy = folder / name
        if not copy.exists() or copy.stat().st_mtime < source.stat().st_mtime:
            shutil.copyfile(source, copy)
    return folder


def _environment(study_path: Path, workspace: Workspace) -> dict[str, str]:
    """Our kernel and settings come before the user's own, which stay untouched."""
    home = workspace.build / "interactive" / ".jupyter"
    kernel = {
        "argv": [
            sys.executable,
            "-P",
            "-m",
            "ipykernel_launcher",
            "-f",
            "{connection_file}",
            *_KERNEL,
        ],
        "display_name": "Python 3 (reasonbook)",
        "language": "python",
    }
    files = {
        "kernels/python3/kernel.json": json.dumps(kernel),
        "labconfig/default_setting_overrides.json": json.dumps(_SETTINGS),
        "voila/templates/reasonbook/conf.json": json.dumps({"base_template": "lab"}),
        "voila/templates/reasonbook/index.html.j2": _PAGE,
    }
    for name, content in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(content, encoding="utf-8")
    searched = {
        name: os.pathsep.join(filter(None, [str(home), os.environ.get(name)]))
        for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH")
    }
    return {
        **os.environ,
        **searched,
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "REASONBOOK_HERE": str(Path.cwd()),
        "REASONBOOK_STUDY": str(study_path.resolve()),
        "REASONBOOK_OUT": str(workspace.root.resolve()),
    }
