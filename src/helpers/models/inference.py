"""Items x models x conditions x repeats (x turns): every reply that a study calls for."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from helpers.conditions import Setting, define_conditions, find_condition
from helpers.conditions.templates import Templates
from helpers.errors import UserError
from helpers.models.calls import Call, Completion, ModelUnavailable
from helpers.models.conversation import Check, Thread, as_brief, converse, listen, open_threads
from helpers.models.preflight import retirement
from helpers.models.runner import NOT_ASKED, Runner
from helpers.records import Benchmark, Item, Media, Messages, Reply, media_in
from helpers.study import Study
from helpers.study.model_spec import ModelSpec

LOCAL_SLICE = 24  # items taken through all their conditions at once, while the engine holds them


@dataclass
class Collected:
    replies: list[Reply] = field(default_factory=list)
    media: dict[str, Media] = field(default_factory=dict)  # by the keys in `Reply.prompt`
    skipped: list[str] = field(default_factory=list)  # what could not run and why, in sentences
    retired: list[str] = field(default_factory=list)  # models that can no longer be asked, likewise
    warnings: list[str] = field(default_factory=list)  # where another model answered
    has_gaps: bool = False  # a supporting model failed, so items were left out until the next run


@dataclass
class _Plan:
    spec: ModelSpec
    benchmark: str
    threads: list[Thread]
    missing: int


def collect(
    runner: Runner,
    benchmarks: Mapping[str, Benchmark],
    templates: Templates,
    is_right: Check,
    hand_on: Callable[[list[Reply]], object] | None = None,
) -> Collected:
    """Ask for what the store lacks. `is_right` decides whether a conversation goes on.

    `hand_on` takes the replies, one model's on one benchmark at a time, in place of the result.
    """
    define_conditions(runner.study)
    collected = Collected()
    has_replies = any(benchmark.published for benchmark in benchmarks.values())
    plans = _plan(runner, benchmarks, templates, collected)
    for plan in plans:
        if plan.missing:
            runner.send_ahead(plan.spec, _first_calls(plan.threads))
    for plan in plans:
        spec, replies = plan.spec, []
        cut_short: list[Thread] = []
        in_slices = spec.is_local and not runner.study.scheduler
        with runner.progress(f"{spec.name} on {plan.benchmark}", plan.missing):
            for part in _slices(plan.threads) if in_slices else [plan.threads]:
                replies += converse(runner, spec, part, is_right, cut_short)
        if cut_short:
            collected.skipped.append(
                f"{len(cut_short):,} of {spec.label}'s conversations on {plan.benchmark} end where "
                "an earlier release stopped, on a reply that is now graded wrong. They are not "
                "continued, and count as unsolved."
            )
        if (retired := retirement(spec)) and any(reply.error == retired for reply in replies):
            collected.retired.append(retired)
            replies = [reply for reply in replies if reply.error != retired]
        has_replies = has_replies or not all(reply.error for reply in replies)
        (hand_on or collected.replies.extend)(replies)
    collected.skipped = list(dict.fromkeys(collected.skipped))
    collected.retired = list(dict.fromkeys([*collected.retired, *runner.unavailable.values()]))
    collected.warnings = runner.served.warnings()
    if runner.unavailable and not has_replies:
        raise ModelUnavailable(" ".join(runner.unavailable.values()))  # nothing to go on with
    return collected


def ask_about(
    runner: Runner,
    model: str,
    conversations: Sequence[Messages],
    *,
    purpose: str,
    benchmark: str = "",
    ids: Sequence[str] | None = None,
    brief: bool = False,
    or_errors: bool = False,
) -> list[Completion]:
    """Side questions, such as a judge's: stored and found again like any other call."""
    spec = runner.study.model(model)
    ids = [""] * len(conversations) if ids is None else ids
    calls = [
        Call(messages, benchmark, id_, purpose)
        for messages, id_ in zip(conversations, ids, strict=True)
    ]
    if brief and spec.is_local and spec.answer_format == "brief":
        calls = [as_brief(call) for call in calls]
    completions = [completion for _, completion in runner.ask(spec, calls, or_errors=or_errors)]
    if (retired := retirement(spec)) and any(c.error == retired for c in completions):
        raise UserError(retired)
    return completions


def _plan(
    runner: Runner, benchmarks: Mapping[str, Benchmark], templates: Templates, collected: Collected
) -> list[_Plan]:
    """Every first turn, checked before any is asked, in the order of the study's models."""
    plans = []
    opened: dict[tuple[object, ...], list[Thread]] = {}  # models that are asked alike share these
    for (name, model), conditions in _grid(runner.study).items():
        if name not in benchmarks:
            continue
        benchmark, spec = benchmarks[name], runner.study.model(model)
        if benchmark.cannot_ask:
            collected.skipped.append(f"No model is asked {name}: {benchmark.cannot_ask}")
            continue
        setting = Setting(
            benchmark, templates, _role_asker(runner, name, collected), spec.answer_format
        )
        manner = {"is_local": spec.is_local, "samples": bool(spec.temperature)}
        threads = []
        for condition, limits in conditions.items():
            alike = (name, condition, limits, spec.answer_format, *manner.values())
            if alike not in opened:
                opened[alike] = open_threads(
                    find_condition(condition), setting, limits, collected.skipped, **manner
                )
                collected.media |= {
                    m.key: m for thread in opened[alike] for m in media_in(thread.call.messages)
                }
            threads += opened[alike]
        threads = listen(runner, spec, threads)
        plans.append(_Plan(spec, name, threads, runner.check(spec, _first_calls(threads))))
    order = [spec.name for spec in runner.study.models]  # each local model is loaded once
    return sorted(plans, key=lambda plan: order.index(plan.spec.name))


def _first_calls(threads: list[Thread]) -> list[Call]:
    return [thread.call for thread in threads if not thread.failure]


def _grid(study: Study) -> dict[tuple[str, str], dict[str, tuple[int, ...]]]:
    """(benchmark, model) -> condition -> for each repeat, how many of the first items it takes.

    Where runs overlap, all that either asks for is asked, once.
    """
    grid: dict[tuple[str, str], dict[str, tuple[int, ...]]] = {}
    for run in study.all_runs():
        own = [run.limit or sys.maxsize] * run.repeats
        for condition in run.conditions:
            for benchmark in run.benchmarks:
                for model in run.models:
                    limits = grid.setdefault((benchmark, model), {})
                    both = zip_longest(own, limits.get(condition, ()), fillvalue=0)
                    limits[condition] = tuple(map(max, both))
    return grid


def _role_asker(
    runner: Runner, benchmark: str, collected: Collected
) -> Callable[[str, Sequence[Item], Sequence[Messages]], list[str | None]]:
    def ask_role(role: str, items: Sequence[Item], asks: Sequence[Messages]) -> list[str | None]:
        if not (model := getattr(runner.study, role)):
            raise UserError(f"A condition needs a {role}. Add `{role}: MODEL` to the study.")
        ids = [item.id for item in items]
        completions = ask_about(
            runner, model, asks, purpose=role, benchmark=benchmark, ids=ids, or_errors=True
        )
        if failed := [c.error for c in completions if c.error not in ("", NOT_ASKED)]:
            collected.has_gaps = True
            collected.skipped.append(
                f"{len(failed):,} calls to the {role} failed ({failed[0]}), so those items of "
                f"{benchmark} are left out where they need it."
            )
        # A dry run puts a stand-in where a reply would be, to count the calls that build on it.
        return [
            f"[{role} on {benchmark} {id_}]"
            if completion.error == NOT_ASKED
            else (None if completion.error else completion.response)
            for id_, completion in zip(ids, completions, strict=True)
        ]

    return ask_role


def _slices(threads: list[Thread]) -> list[list[Thread]]:
    by_item: dict[str, list[Thread]] = {}
    for thread in threads:
        by_item.setdefault(thread.item.id, []).append(thread)
    groups = list(by_item.values())
    if len(groups) == len(threads):
        return [threads]
    starts = range(0, len(groups), LOCAL_SLICE)
    return [[t for group in groups[start : start + LOCAL_SLICE] for t in group] for start in starts]
