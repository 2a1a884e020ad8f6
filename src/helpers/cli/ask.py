"""`reasonbook ask`: inference alone."""

import json
import sys
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

from helpers.benchmarks import load_benchmarks
from helpers.conditions import find_condition
from helpers.conditions.templates import study_templates
from helpers.errors import UserError
from helpers.models.budget import dollars
from helpers.models.inference import Collected, collect
from helpers.models.prices import USUAL_OUTPUT_TOKENS
from helpers.models.progress import Progress
from helpers.models.runner import NOT_ASKED, Runner
from helpers.records import Benchmark, Item, Reply
from helpers.study import Study, load_study
from helpers.study.run_context import begin_run
from helpers.workspace import Workspace


def ask(study_path: Path, workspace: Workspace, *, dry_run: bool, strict: bool) -> int:
    """The exit status: 1 if errors remain, or calls to a model that is retired or not served."""
    begin_run(study_path)
    study = load_study(study_path)
    loaded = load_benchmarks(study, workspace)
    for benchmark in loaded.benchmarks.values():
        for sentence in [*benchmark.notes, *(f"Warning: {w}" for w in benchmark.warnings)]:
            Progress().say(sentence)
    for sentence in loaded.complaints():
        if strict:
            raise UserError(sentence)
        print(f"Warning: {sentence}", file=sys.stderr)
    if (workspace.labels / "tags").is_dir():
        _apply_tags(loaded.benchmarks, workspace)
    templates = study_templates(study.prompts, workspace)
    with closing(Runner(study, workspace, dry_run=dry_run)) as runner:
        collected = collect(runner, loaded.benchmarks, templates, partial(_is_right, study))
    for sentence in collected.skipped:
        print(sentence)
    for sentence in [*collected.retired, *collected.warnings, *runner.store.complaints()]:
        print(f"Warning: {sentence}", file=sys.stderr)
    if not (runner.asked or collected.retired or any(reply.error for reply in collected.replies)):
        print("Every reply is stored already." if collected.replies else "There is nothing to ask.")
    if dry_run:
        _print_forecast(runner, collected)
        _print_prompt(collected)
        return 0
    for model, calls in runner.asked.items():
        print(f"{model}: {calls:,} calls made")
    if runner.budget.spent:
        print(f"This run has spent {dollars(runner.budget.spent)}.")
    return int(_print_errors(collected) or bool(collected.retired) or collected.has_gaps)


def _apply_tags(benchmarks: dict[str, Benchmark], workspace: Workspace) -> None:
    """As 01_data does: skills are in some prompts, and `paper` must find these replies."""
    from helpers.review.labels.tag_files import tags_in_workspace  # slow to import
    from helpers.review.labels.tag_votes import merge_tags

    for name, benchmark in benchmarks.items():
        tags, controls = tags_in_workspace(workspace, name)
        ours = tags["id"].isin([item.id for item in benchmark.items] + list(controls["id"]))
        if ours.any():
            benchmark.items = merge_tags(tags[ours], controls).applied_to(benchmark.items)


def _is_right(study: Study, item: Item, reply: Reply) -> bool:
    from helpers.scoring.scorers import retry_check  # slow to import, and only retries need it

    return retry_check(study)(item, reply)


def _print_forecast(runner: Runner, collected: Collected) -> None:
    study = runner.study
    if not (forecasts := [f for f in runner.forecasts.values() if f.calls or f.submitted]):
        return
    print(*forecasts, sep="\n")
    if costs := [
        cost for f in forecasts if f.calls and (cost := f.cost(f.reply_tokens)) is not None
    ]:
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


def _print_prompt(collected: Collected) -> None:
    """The first call that would be made, or else the first that was."""
    if not collected.replies:
        return
    reply = next((r for r in collected.replies if r.error == NOT_ASKED), collected.replies[0])
    print(f'\nThe prompt of item {reply.id} of {reply.benchmark}, under "{reply.condition}":')
    for role, parts in json.loads(reply.prompt):
        print(f"[{role}]")
        for part in parts:
            media = None if isinstance(part, str) else collected.media[next(iter(part.values()))]
            print(f"<{media.kind}: {media.name}>" if media else part)


def _print_errors(collected: Collected) -> bool:
    errors = Counter((reply.model, reply.error) for reply in collected.replies if reply.error)
    for (model, error), count in errors.most_common(5):
        print(f"{model}: {count:,} calls failed: {error}", file=sys.stderr)
    if errors:
        print(f"{errors.total():,} errors remain. Run again to ask for those.", file=sys.stderr)
    return bool(errors)
