"""The `reasonbook` command."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from helpers.errors import UserError
from helpers.study.garbage import collector_paused
from helpers.workspace import find_study, find_workspace


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reasonbook", description="From a reasoning benchmark to a paper's figures and tables."
    )
    parser.add_argument(
        "--version", action="version", version=f"reasonbook {version('reasonbook')}"
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def on_a_study(name: str, purpose: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument(
            "study", nargs="?", default="default", metavar="STUDY", help="a name or a path"
        )
        command.add_argument(
            "--out",
            metavar="DIR",
            help="the workspace (default: here for the default study, else results/STUDY)",
        )
        return command

    paper = on_a_study("paper", "run the notebooks that are out of date")
    paper.add_argument(
        "--only", nargs="+", default=[], metavar="NN", help="of notebooks 04 to 14, run only these"
    )
    ask = on_a_study("ask", "ask the models for the replies that are not stored")
    ask.add_argument(
        "--dry-run", action="store_true", help="say what would be asked, and ask nothing"
    )
    on_a_study(
        "explore", "open the explorer and the annotation page; options after -- go to JupyterLab"
    ).add_argument(
        "--filter",
        default="",
        metavar="QUERY",
        help="the replies to open on: model=a&condition=cot",
    )
    on_a_study("check", "rebuild from the stored replies, and compare with the numbers in figures/")
    diff = commands.add_parser("diff", help="compare two workspaces")
    diff.add_argument("folders", nargs=2, type=Path, metavar="DIR")

    score = commands.add_parser("score", help="score a responses file against an items file")
    score.add_argument("items", type=Path, metavar="ITEMS")
    score.add_argument("responses", type=Path, metavar="RESPONSES")
    score.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="where the scores go"
    )
    score.add_argument(
        "--scorer", metavar="NAME", help="rules, strict, lenient, published or yours"
    )
    score.add_argument("--plugin", action="append", type=Path, metavar="FILE", help="with scorers")
    score.add_argument("--model", help="the model's name, if RESPONSES has no such column")
    score.add_argument(
        "--index-base",
        type=int,
        choices=[0, 1],
        help="the number of the first option, if answers are numbers",
    )
    score.add_argument("--condition", help="the condition, if RESPONSES has no such column")
    score.add_argument("--keys", choices=["letters", "texts"], help="what the answer key gives")
    score.add_argument("--labels", nargs="+", metavar="NAME", help="what keys 0, 1, ... stand for")
    score.add_argument("--cells", choices=["responses", "verdicts"], help="what a wide sheet holds")
    score.add_argument("--cluster", metavar="COLUMN", help="what items share, such as a passage")
    for file in ("items", "responses"):
        score.add_argument(
            f"--{file}-ignore", action="append", metavar="COLUMN", help="to leave unread"
        )
        score.add_argument(
            f"--{file}-encoding", metavar="NAME", help=f"how {file.upper()} is encoded"
        )
        score.add_argument(
            f"--{file}-sheet", metavar="NAME", help=f"the sheet of {file.upper()} to read"
        )
        score.add_argument(
            f"--{file}-column",
            action="append",
            metavar="OURS=YOURS",
            help=f"which column of {file.upper()} to read as one of ours",
        )

    new = commands.add_parser(
        "new", help="make an editable copy of the notebooks and an example study"
    )
    new.add_argument("folder", type=Path, metavar="DIR")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):  # a name may be in a script that the terminal lacks
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    own = words.index("--") if "--" in words and words[0] == "explore" else len(words)
    arguments = _parser().parse_args(words[:own], argparse.Namespace(for_jupyter=words[own + 1 :]))
    try:
        return _run(arguments)
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr)
    except BrokenPipeError:  # as when the output goes to `head`
        os._exit(141)
    except OSError as error:
        print(f"Error: {error.filename or 'a file'}: {error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        print(
            "\nStopped. Stored replies are safe; run again to go on.", file=sys.stderr, flush=True
        )
        os._exit(130)  # waiting for threads would wait for their calls; kernels end with us
    return 1


def _run(arguments: argparse.Namespace) -> int:
    # Imports are late, so that a run with nothing to do takes no time.
    if arguments.command == "score":
        from helpers.cli.score import score

        score(**{k: v for k, v in vars(arguments).items() if k not in ("command", "for_jupyter")})
        return 0
    if arguments.command == "new":
        from helpers.cli.new import new

        new(arguments.folder)
        return 0

    if arguments.command == "diff":
        from helpers.cli.diff import diff

        return diff(*arguments.folders)

    study = find_study(arguments.study)
    workspace = find_workspace(study, arguments.out)
    strict = os.environ.get("STRICT", "") not in ("", "0")
    if mirror := os.environ.get("REASONBOOK_MIRROR", ""):  # kernels run in the workspace
        is_address = mirror.startswith(("http://", "https://", "file:"))
        os.environ["REASONBOOK_MIRROR"] = (
            mirror if is_address else str(Path(mirror).expanduser().resolve())
        )
    if arguments.command == "ask":
        atexit.register(gc.freeze)  # or a last collection walks all that was loaded
        with collector_paused():
            from helpers.cli.ask import ask

        return ask(study, workspace, dry_run=arguments.dry_run, strict=strict)

    if arguments.command == "check":
        from helpers.cli.check import check

        return check(study, workspace)

    from helpers.cli.pipeline.build_paper import make_paper

    if arguments.command == "explore":
        from helpers.cli.explore import explore

        make_paper(study, workspace, strict=strict, scores_only=True)
        return explore(study, workspace, arguments.for_jupyter, query=arguments.filter)
    make_paper(study, workspace, strict=strict, only=arguments.only)
    return 0
