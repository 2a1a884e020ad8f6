"""`reasonbook ask`: inference alone."""

import sys
from collections import Counter
from pathlib import Path

from helpers.benchmarks import load_benchmarks
from helpers.conditions import find_condition
from helpers.conditions.templates import study_templates
from helpers.errors import UserError
from helpers.models.budget import dollars
from helpers.models.inference import Collected, collect
from helpers.models.prices import USUAL_OUTPUT_TOKENS
from helpers.models.runner import NOT_ASKED, Runner
from helpers.records import Benchmark, Item, Reply
from helpers.study import load_study
from helpers.study.run_context import begin_run
from helpers.workspace import Workspace


def ask(study_path: Path, workspace: Workspace, *, dry_run: bool, strict: bool) -> int:
    """The exit status: 1 if errors remain, or calls that a retired model cannot answer."""
    begin_run(study_path)
    study = load_study(study_path)
    loaded = load_benchmarks(study, workspace)
    for sentence in loaded.complaints():
        if strict:
            raise UserError(sentence)
        print(f"Warning: {sentence}", file=sys.stderr)
    if (workspace.labels / "tags").is_dir():
        _apply_tags(loaded.benchmarks, workspace)
    runner = Runner(study, workspace, dry_run=dry_run)
    try:
        collected = collect(
            runner, loaded.benchmarks, study_templates(study.prompts, workspace), _is_right
        )
    finally:
        runner.close()
    for sentence in collected.skipped:
        print(sentence)
    for sentence in [*collected.retired, *runner.store.complaints()]:
        print(f"Warning: {sentence}", file=sys.stderr)
    if not runner.asked and not collected.retired:
        print("Every reply is stored already." if collected.replies else "There is nothing to ask.")
    if dry_run:
        _print_forecast(runner, collected)
        return 0
    for model, calls in runner.asked.items():
        print(f"{model}: {calls:,} calls made")
    if runner.budget.spent:
        print(f"This run has spent {dollars(runner.budget.spent)}.")
    return int(_print_errors(collected) or bool(collected.retired))


def _apply_tags(benchmarks: dict[str, Benchmark], workspace: Workspace) -> None:
    """As 01_data does: skills are in some prompts, and `paper` must find these replies."""
    from helpers.review.labels.tag_files import tags_in_workspace  # slow to import
    from helpers.review.labels.tag_votes import merge_tags

    for name, benchmark in benchmarks.items():
        tags, controls = tags_in_workspace(workspace, name)
        ours = tags["id"].isin([item.id for item in benchmark.items] + list(controls["id"]))
        if ours.any():
            benchmark.items = merge_tags(tags[ours], controls).applied_to(benchmark.items)


def _is_right(item: Item, reply: Reply) -> bool:
    from helpers.scoring import is_right  # slow to import, and only retries need it

    return is_right(item, reply)


def _print_forecast(runner: Runner, collected: Collected) -> None:
    study = runner.study
    if not (forecasts := [forecast for forecast in runner.forecasts.values() if forecast.calls]):
        return
    print(*forecasts, sep="\n")
    if costs := [cost for f in forecasts if (cost := f.cost(f.reply_tokens)) is not None]:
        budget = "" if study.budget_usd is None else f"; budget_usd is {dollars(study.budget_usd)}"
        print(f"Estimated cost of the models with a price: {dollars(sum(costs))}{budget}.")
        print(
            "Replies are taken to be as long as the model's stored ones, or else "
            f"{USUAL_OUTPUT_TOKENS} tokens. Reasoning models often need far more."
        )
    unanswered = (reply for reply in collected.replies if reply.error == NOT_ASKED)
    if retries := sum(find_condition(r.condition).retries - r.turn for r in unanswered):
        print(f"Not counted: up to {retries:,} more calls, which follow wrong answers.")
    if roles := [r for r in ("judge", "grader", "tagger", "error_labeller") if getattr(study, r)]:
        print(f"Not counted: the calls that `paper` makes to the {', '.join(roles)}.")


def _print_errors(collected: Collected) -> bool:
    errors = Counter((reply.model, reply.error) for reply in collected.replies if reply.error)
    for (model, error), count in errors.most_common(5):
        print(f"{model}: {count:,} calls failed: {error}", file=sys.stderr)
    if errors:
        print(f"{errors.total():,} errors remain. Run again to ask for those.", file=sys.stderr)
    return bool(errors)
