"""Items x models x conditions x repeats (x turns): every reply that a study calls for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from helpers.conditions import Condition, Setting, find_condition
from helpers.conditions.templates import Templates
from helpers.errors import UserError
from helpers.model_spec import ModelSpec
from helpers.models.calls import Call, Completion, messages_json
from helpers.models.runner import Runner
from helpers.records import Benchmark, Item, Media, Message, Messages, Reply, media_in, user
from helpers.study import Study

Check = Callable[[Item, Reply], bool]

LOCAL_SLICE = 24  # items taken through all their conditions at once, while the engine holds them
BRIEF_TOKENS = 24
_FIRST_LINE = r"[^\s:]\s*\n"
_LETTER = r"^(Answer:)?\s*\(?[A-J][.)]|" + _FIRST_LINE


@dataclass
class Collected:
    replies: list[Reply] = field(default_factory=list)
    media: dict[str, Media] = field(default_factory=dict)  # by the keys in `Reply.prompt`
    skipped: list[str] = field(default_factory=list)  # what could not run and why, in sentences


@dataclass(slots=True)
class _Thread:
    """One item's conversation with one model under one condition."""

    item: Item
    shown: Item
    condition: Condition
    setting: Setting
    call: Call
    heard: Messages = ()  # what the model really gets: a cascade has words in place of audio
    failure: str = ""


def collect(
    runner: Runner, benchmarks: Mapping[str, Benchmark], templates: Templates, is_right: Check
) -> Collected:
    """Ask for what the store lacks. `is_right` decides whether a conversation goes on."""
    collected = Collected()
    plans = []
    for (name, model), repeats in _grid(runner.study).items():
        if name not in benchmarks:
            continue
        benchmark, spec = benchmarks[name], runner.study.model(model)
        if benchmark.cannot_ask:
            collected.skipped.append(f"No model is asked {name}: {benchmark.cannot_ask}")
            continue
        setting = Setting(benchmark, templates, _role_asker(runner, name), spec.answer_format)
        threads = [
            thread
            for condition, count in repeats.items()
            for thread in _open(spec, find_condition(condition), setting, count, collected.skipped)
        ]
        _listen(runner, spec, threads)
        plans.append(
            (spec, benchmark, threads, runner.check(spec, [_as_heard(t) for t in threads]))
        )

    order = [spec.name for spec in runner.study.models]  # each local model is loaded once
    for spec, benchmark, threads, missing in sorted(
        plans, key=lambda plan: order.index(plan[0].name)
    ):
        replies: list[Reply] = []
        with runner.progress(f"{spec.name} on {benchmark.name}", missing):
            for part in _slices(spec, threads):
                replies += _converse(runner, spec, part, is_right)
        collected.replies += replies
        collected.media |= {m.key: m for thread in threads for m in media_in(thread.call.messages)}
    collected.skipped = list(dict.fromkeys(collected.skipped))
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
) -> list[Completion]:
    """Side questions, such as a judge's: stored and found again like any other call."""
    spec = runner.study.model(model)
    ids = [""] * len(conversations) if ids is None else ids
    calls = [
        Call(messages, benchmark, id_, purpose)
        for messages, id_ in zip(conversations, ids, strict=True)
    ]
    if brief and spec.is_local and spec.answer_format == "brief":
        calls = [_brief(call, _FIRST_LINE) for call in calls]
    return [completion for _, completion in runner.ask(spec, calls)]


def _grid(study: Study) -> dict[tuple[str, str], dict[str, int]]:
    """(benchmark, model) -> condition -> repeats. Where runs overlap, the larger count holds."""
    grid: dict[tuple[str, str], dict[str, int]] = {}
    for run in study.all_runs():
        for condition in run.conditions:
            find_condition(condition)
            for benchmark in run.benchmarks:
                for model in run.models:
                    repeats = grid.setdefault((benchmark, model), {})
                    repeats[condition] = max(run.repeats, repeats.get(condition, 0))
    return grid


def _role_asker(
    runner: Runner, benchmark: str
) -> Callable[[str, Sequence[Item], Sequence[Messages]], list[str | None]]:
    def ask_role(role: str, items: Sequence[Item], asks: Sequence[Messages]) -> list[str | None]:
        if not (model := getattr(runner.study, role)):
            raise UserError(f"A condition needs a {role}. Add `{role}: MODEL` to the study.")
        ids = [item.id for item in items]
        completions = ask_about(runner, model, asks, purpose=role, benchmark=benchmark, ids=ids)
        return [None if completion.error else completion.response for completion in completions]

    return ask_role


def _open(
    spec: ModelSpec, condition: Condition, setting: Setting, repeats: int, skipped: list[str]
) -> Iterator[_Thread]:
    benchmark = setting.benchmark
    setting = replace(setting, answer_format=condition.answer_format or setting.answer_format)
    fit = [item for item in benchmark.items if all(map(item.has, condition.needs))]
    if lacking := len(benchmark.items) - len(fit):
        needs = " and ".join(condition.needs)
        skipped.append(
            f"{condition.name} needs {needs}, which {lacking} of the "
            f"{len(benchmark.items)} items of {benchmark.name} lack."
        )
    originals = {item.id: item for item in fit}
    temperature = None if spec.temperature else condition.temperature
    for shown in condition.prepare(fit, setting) if condition.prepare and fit else fit:
        answer_format = setting.format_for(shown)
        messages = condition.build(shown, setting)
        for repeat in range(repeats):
            call = Call(messages, benchmark.name, shown.id, condition.name, repeat, 0, temperature)
            if answer_format == "json":
                call = replace(call, json_answer=True)
            elif answer_format == "brief" and spec.is_local:
                call = _brief(call, _LETTER if shown.options else _FIRST_LINE)
            yield _Thread(originals[shown.id], shown, condition, setting, call, messages)


def _brief(call: Call, stop_at: str) -> Call:
    return replace(call, opening="Answer:", stop_at=stop_at, max_tokens=BRIEF_TOKENS)


def _listen(runner: Runner, spec: ModelSpec, threads: Sequence[_Thread]) -> None:
    """For a cascade, put the transcriber's words where the audio was."""
    if not spec.transcriber:
        return
    calls = {
        media.key: Call((user(media),), thread.call.benchmark, thread.call.id, "transcriber")
        for thread in threads
        for media in media_in(thread.heard)
        if media.kind == "audio"
    }
    results = runner.ask(runner.study.model(spec.transcriber), list(calls.values()))
    heard = {key: completion for key, (_, completion) in zip(calls, results, strict=True)}

    def in_words(part: str | Media, thread: _Thread) -> str | Media:
        if isinstance(part, str) or part.kind != "audio":
            return part
        thread.failure = thread.failure or heard[part.key].error
        words = heard[part.key].response
        return (
            thread.setting.templates.fill("transcript_given", thread.shown, transcript=words) + "\n"
        )

    for thread in threads:
        thread.heard = tuple(
            Message(role, tuple(in_words(part, thread) for part in parts))
            for role, parts in thread.heard
        )


def _as_heard(thread: _Thread) -> Call:
    same = thread.heard is thread.call.messages
    return thread.call if same else replace(thread.call, messages=thread.heard)


def _slices(spec: ModelSpec, threads: list[_Thread]) -> list[list[_Thread]]:
    by_item: dict[str, list[_Thread]] = {}
    for thread in threads:
        by_item.setdefault(thread.item.id, []).append(thread)
    groups = list(by_item.values())
    if not spec.is_local or len(groups) == len(threads):
        return [threads]
    starts = range(0, len(groups), LOCAL_SLICE)
    return [[t for group in groups[start : start + LOCAL_SLICE] for t in group] for start in starts]


def _converse(
    runner: Runner, spec: ModelSpec, threads: list[_Thread], is_right: Check
) -> list[Reply]:
    replies = [_reply(spec, t, "", Completion(error=t.failure)) for t in threads if t.failure]
    threads = [thread for thread in threads if not thread.failure]
    while threads:
        results = runner.ask(spec, [_as_heard(thread) for thread in threads])
        going = []
        for thread, (key, completion) in zip(threads, results, strict=True):
            replies.append(reply := _reply(spec, thread, key, completion))
            follow_up, turn = thread.condition.follow_up, thread.call.turn
            if (
                not follow_up
                or turn >= thread.condition.retries
                or reply.error
                or is_right(thread.item, reply)
            ):
                continue
            messages = follow_up(thread.shown, thread.heard, reply.response, thread.setting)
            going.append(replace(thread, call=replace(thread.call, turn=turn + 1), heard=messages))
        threads = going
    return replies


def _reply(spec: ModelSpec, thread: _Thread, key: str, completion: Completion) -> Reply:
    call, shown = thread.call, thread.shown
    moved = (shown.options, shown.answer) != (thread.item.options, thread.item.answer)
    return Reply(
        benchmark=call.benchmark,
        id=call.id,
        model=spec.label,
        condition=call.condition,
        repeat=call.repeat,
        turn=call.turn,
        origin="local" if spec.is_local else "api",
        key=key,
        prompt=messages_json(thread.heard).decode(),
        options=shown.options if moved else (),
        answer=shown.answer if moved else "",
        numbered=shown.numbered,
        response=completion.response,
        finish_reason=completion.finish_reason,
        reasoning=completion.reasoning,
        error=completion.error,
        input_tokens=completion.input_tokens,
        output_tokens=completion.output_tokens,
        notes=completion.notes,
    )
