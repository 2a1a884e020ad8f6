"""One item's conversation with a model, from its first message to its replies."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from helpers.conditions import Condition, Setting
from helpers.models.calls import Call, Completion, call_keys
from helpers.models.released_conversations import Next, ended_there, next_turn
from helpers.models.runner import NOT_ASKED, Runner
from helpers.records import Item, Media, Message, Messages, Origin, Reply, media_in, user
from helpers.study.model_spec import ModelSpec

Check = Callable[[Item, Reply], bool]

BRIEF_TOKENS = 24
_FIRST_LINE = r"[^\s:]\s*\n"
_LETTER = r"^(Answer:)?\s*\(?[A-J][.)]|" + _FIRST_LINE


@dataclass(slots=True)
class Thread:
    """An item under a condition, at one turn. Models share threads, so none is ever changed."""

    item: Item
    shown: Item
    condition: Condition
    setting: Setting
    call: Call
    failure: str = ""

    def saying(self, messages: Messages, turn: int, failure: str = "") -> "Thread":
        call = replace(self.call, messages=messages, turn=turn)
        return replace(self, call=call, failure=failure)


def open_threads(
    condition: Condition,
    setting: Setting,
    limits: tuple[int, ...],
    skipped: list[str],
    *,
    is_local: bool,
    samples: bool,
) -> list[Thread]:
    """`limits` has, for each repeat, how many of the benchmark's first items it takes.

    `samples` says that the model has a temperature of its own.
    """
    benchmark = setting.benchmark
    setting = replace(setting, answer_format=condition.answer_format or setting.answer_format)
    items = benchmark.items[: max(limits)]
    fit = [item for item in items if all(map(item.has, condition.needs))]
    if lacking := len(items) - len(fit):
        needs = " and ".join(condition.needs)
        skipped.append(
            f"{condition.name} needs {needs}, which {lacking} of the "
            f"{len(items)} items of {benchmark.name} lack."
        )
    places = {item.id: place for place, item in enumerate(items)}
    temperature = None if samples else condition.temperature
    new_call = partial(Call, temperature=temperature, draw=benchmark.extras.get("draw", ""))
    threads = []
    for shown in condition.prepare(fit, setting) if condition.prepare and fit else fit:
        messages, answer_format = condition.build(shown, setting), setting.format_for(shown)
        place, labels = places[shown.id], (benchmark.name, shown.id, condition.name)
        for repeat in (repeat for repeat, limit in enumerate(limits) if place < limit):
            call = new_call(messages, *labels, repeat, json_answer=answer_format == "json")
            if answer_format == "brief" and is_local:
                call = as_brief(call, _LETTER if shown.options else _FIRST_LINE)
            threads.append(Thread(items[place], shown, condition, setting, call))
    return threads


def as_brief(call: Call, stop_at: str = _FIRST_LINE) -> Call:
    return replace(call, opening="Answer:", stop_at=stop_at, max_tokens=BRIEF_TOKENS)


def listen(runner: Runner, spec: ModelSpec, threads: list[Thread]) -> list[Thread]:
    """For a cascade, the threads with the transcriber's words where the audio was."""
    if not spec.transcriber:
        return threads
    calls = {
        media.key: Call((user(media),), thread.call.benchmark, thread.call.id, "transcriber")
        for thread in threads
        for media in media_in(thread.call.messages)
        if media.kind == "audio"
    }
    results = runner.ask(runner.study.model(spec.transcriber), list(calls.values()), or_errors=True)
    heard = {
        # A dry run has a stand-in for the words, to count the calls that build on them.
        key: Completion(f"[{key}]") if completion.error == NOT_ASKED else completion
        for key, (_, completion) in zip(calls, results, strict=True)
    }

    def in_words(part: str | Media, thread: Thread) -> str | Media:
        if isinstance(part, str) or part.kind != "audio":
            return part
        fill = thread.setting.templates.fill
        return fill("transcript_given", thread.shown, transcript=heard[part.key].response) + "\n"

    def transcribed(thread: Thread) -> Thread:
        messages = tuple(
            Message(role, tuple(in_words(part, thread) for part in parts))
            for role, parts in thread.call.messages
        )
        errors = (heard[m.key].error for m in media_in(thread.call.messages) if m.key in heard)
        return thread.saying(messages, 0, next(filter(None, errors), ""))

    return [transcribed(thread) for thread in threads]


def converse(
    runner: Runner,
    spec: ModelSpec,
    threads: list[Thread],
    is_right: Check,
    cut_short: list[Thread] | None = None,
) -> list[Reply]:
    """`cut_short` gains the conversations that end on a wrong reply, as the release stored them."""
    label = spec.label
    origin: Origin = "local" if spec.is_local else "api"
    replies = [
        _reply(label, origin, t, "", Completion(error=t.failure)) for t in threads if t.failure
    ]
    threads = [thread for thread in threads if not thread.failure]
    while threads:
        results = runner.ask(spec, [thread.call for thread in threads], or_errors=True)
        going = []
        for thread, (key, completion) in zip(threads, results, strict=True):
            replies.append(reply := _reply(label, origin, thread, key, completion))
            follow_up, call = thread.condition.follow_up, thread.call
            if (
                follow_up
                and call.turn < thread.condition.retries
                and not reply.error
                and not is_right(thread.item, reply)
            ):
                messages = follow_up(thread.shown, call.messages, reply.response, thread.setting)
                going.append((thread.saying(messages, call.turn + 1), completion))
        ended = _ended_by_the_release(runner, spec, going)
        threads = [thread for place, (thread, _) in enumerate(going) if place not in ended]
        if cut_short is not None:
            cut_short += [going[place][0] for place in ended]
    return replies


def _ended_by_the_release(
    runner: Runner, spec: ModelSpec, going: list[tuple[Thread, Completion]]
) -> set[int]:
    """Of next turns, each with the reply before it: the places of those not to be asked."""
    rounds: dict[str, dict[int, Next]] = {}
    keys = call_keys(spec.identity(), [thread.call for thread, _ in going])
    for place, ((thread, before), key) in enumerate(zip(going, keys, strict=True)):
        if not before.stored_by:
            state = next_turn(runner.store, key, thread.shown, before.response)
            rounds.setdefault(thread.condition.name, {})[place] = state
    is_first = any(thread.call.turn == 1 for thread, _ in going)
    return {at for states in rounds.values() for at in ended_there(states, is_first_turn=is_first)}


def _reply(label: str, origin: Origin, thread: Thread, key: str, said: Completion) -> Reply:
    call, shown, item = thread.call, thread.shown, thread.item
    moved = shown is not item and (shown.options, shown.answer) != (item.options, item.answer)
    options, answer = (shown.options, shown.answer) if moved else ((), "")
    # By position, which is twice as fast: there may be a million.
    return Reply(
        call.benchmark, call.id, label, said.response, call.condition, call.repeat, call.turn,
        origin, said.finish_reason, said.reasoning, said.error, key, call.prompt, options, answer,
        shown.numbered, None, said.input_tokens, said.output_tokens, said.notes, said.cost_usd,
        said.served_model, said.fingerprint,
    )  # fmt: skip
