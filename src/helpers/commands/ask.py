"""`reasonbook ask`: inference alone."""

import sys
from collections import Counter
from pathlib import Path

from helpers.benchmarks import load_benchmarks
from helpers.conditions.templates import study_templates
from helpers.errors import UserError
from helpers.inference import collect
from helpers.models.runner import Runner
from helpers.scoring import is_right
from helpers.study import load_study
from helpers.workspace import Workspace


def ask(study_path: Path, workspace: Workspace, *, dry_run: bool, strict: bool) -> int:
    """The exit status: 1 if errors remain."""
    study = load_study(study_path)
    loaded = load_benchmarks(study, workspace)
    for sentence in loaded.complaints():
        if strict:
            raise UserError(sentence)
        print(f"Warning: {sentence}", file=sys.stderr)
    runner = Runner(study, workspace, dry_run=dry_run)
    try:
        collected = collect(
            runner, loaded.benchmarks, study_templates(study.prompts, workspace), is_right
        )
    finally:
        runner.close()
    for sentence in collected.skipped:
        print(sentence)
    for model, calls in runner.asked.items():
        print(f"{model}: {calls:,} calls {'to make' if dry_run else 'made'}")
    if not runner.asked:
        print("Every reply is stored already.")
    errors = Counter((reply.model, reply.error) for reply in collected.replies if reply.error)
    if dry_run or not errors:
        return 0
    for (model, error), count in errors.most_common(5):
        print(f"{model}: {count:,} calls failed: {error}", file=sys.stderr)
    print(f"{errors.total():,} errors remain. Run again to ask for those alone.", file=sys.stderr)
    return 1
