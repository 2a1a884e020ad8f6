import os
import random
import signal
import socket
import threading
import time
from collections import Counter
from email.utils import formatdate

import pytest
from fake_endpoint import DROP, STALL, FakeEndpoint, Raw, chat, delta, failure, stream
from hypothesis import given
from hypothesis import strategies as st
from paid_study import OnDisk, ask, by_number, number, wait_until

from helpers.errors import UserError
from helpers.models.calls import Completion
from helpers.models.endpoint import engine
from helpers.models.endpoint.faults import Fault, classify, wait_hint
from helpers.models.endpoint.gate import Pace
from helpers.models.endpoint.request import Settings
from helpers.models.endpoint.response import error_in, read_reply
from helpers.models.prices import Tariff
from helpers.study.model_spec import ModelSpec

NO_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "1"}
PASSING = {
    "dropped": DROP,
    "stalled": STALL,
    "500": failure(500),
    "502 page": Raw("<html>Bad gateway</html>", 502),
    "429": failure(429, headers={"retry-after-ms": "5"}),
    "page in a 200": Raw("<html>Sign in</html>", headers={"content-type": "text/html"}),
    "error in a 200": failure(200, code=502),
    "error in a stream": stream(delta(content="Ans"), {"error": {"message": "Host went away"}}),
    "cut stream": stream(delta(content="Answer: C"), done=False),
    "cut JSON": Raw('{"choices": [{"mess'),
    "no choices": Raw({"choices": []}),
    "aborted": chat("Answer: C", "abort"),
}


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(engine, "FIRST_WAIT", dict.fromkeys(engine.FIRST_WAIT, 0.002))


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_retried_with_a_bound_and_asked_again_next_time(tmp_path, fault):
    with FakeEndpoint(lambda request: PASSING[fault]) as server:
        [failed] = ask(tmp_path, server.url, retries=2, timeout=1 if fault == "stalled" else 60)
        assert (bool(failed.error), failed.response, len(server.requests)) == (True, "", 3)
        server.respond = lambda request: "Answer: A"
        assert ask(tmp_path, server.url)[0].response == "Answer: A"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (failure(401), "refused the API key"),
        (Raw([{"error": {"message": "API key not valid."}}], 400), "refused the API key"),
        (failure(403), "may not use it"),
        (failure(429, code="insufficient_quota"), "quota or credit is spent"),
        (failure(429, type="project_spend_limit_exceeded"), "quota or credit is spent"),
        (failure(402, "Insufficient Balance"), "quota or credit is spent"),
        (failure(400, "Your credit balance is too low"), "quota or credit is spent"),
        (failure(400, "You have reached your specified API usage limits."), "credit is spent"),
        (Raw([failure(429, "Your prepayment credits are depleted.").body], 429), "credit is spent"),
        (failure(200, code=402), "quota or credit is spent"),
        (failure(429, headers={"retry-after": "7200"}), "asks to wait 120 minutes"),
        (failure(404, code="model_not_found"), "may be retired"),
    ],
)
def test_what_no_retry_can_mend_stops_at_once(tmp_path, monkeypatch, answer, message):
    monkeypatch.setenv("MY_KEY", "made-up")
    with FakeEndpoint(lambda request: answer) as server, pytest.raises(UserError, match=message):
        ask(tmp_path, server.url, 50, concurrency=4, api_key_env="MY_KEY")
    assert len(server.requests) <= 4


def test_replies_in_flight_still_land_when_the_quota_ends(tmp_path):
    spent = failure(429, code="insufficient_quota")

    def respond(request):
        wait_until(lambda: len(server.requests) == 4)
        return spent if number(request) == 0 else "Answer: A"

    with FakeEndpoint(respond, delay=0.3) as server:
        assert (study := OnDisk(tmp_path).write(server.url, 4, concurrency=4)).ask() == 1
    assert len(study.replies()) == 3


def test_dashscope_means_a_rate_limit_by_insufficient_quota(tmp_path):
    answers = iter([failure(429, code="insufficient_quota"), "A"])
    with FakeEndpoint(lambda request: next(answers)) as server:
        assert ask(tmp_path, server.url, provider="dashscope")[0].response == "A"


def test_an_unreachable_endpoint_is_one_message(tmp_path):
    with socket.socket() as closed, pytest.raises(UserError, match="cannot be reached"):
        closed.bind(("127.0.0.1", 0))
        ask(tmp_path, f"http://127.0.0.1:{closed.getsockname()[1]}/v1", 100)


def test_refused_items_do_not_stop_the_rest(tmp_path, capsys):
    with FakeEndpoint(lambda r: failure(400, "Too long") if number(r) < 30 else "A") as server:
        assert (study := OnDisk(tmp_path).write(server.url, 40)).ask() == 1
    assert (len(study.replies()), len(server.requests)) == (10, 40)
    assert "m: 30 calls failed: HTTP 400: Too long" in capsys.readouterr().err


def test_a_dead_endpoint_is_given_up_and_bad_items_cannot_block_the_others(tmp_path):
    with FakeEndpoint(lambda r: failure(500) if number(r) < 20 else "A") as server:
        first = ask(tmp_path, server.url, 60, retries=1, concurrency=1)
        assert (len(server.requests), all(reply.error for reply in first)) == (32, True)
        second = ask(tmp_path, server.url, 60, retries=1, concurrency=1)
    assert [reply.response for reply in second] == [""] * 20 + ["A"] * 40


def test_concurrency_settles_at_the_endpoints_limit(tmp_path):
    with FakeEndpoint(delay=0.02) as server:
        server.respond = lambda request: failure(429) if server.at_once > 4 else "A"
        replies = ask(tmp_path, server.url, 200, concurrency=32)
    assert not any(reply.error for reply in replies)
    assert len(server.requests) < 200 + 32 + 20


def test_concurrency_recovers_but_never_passes_its_setting():
    pace = Pace(32)
    for _ in range(40):
        pace.turned_away(None)
    assert pace.limit == 1
    for _ in range(400):
        pace.answered()
    assert pace.limit == 32


def test_a_wait_hint_holds_back_every_call(tmp_path):
    both = threading.Barrier(2)

    def respond(request):
        if len(server.requests) > 2:
            return "A"
        both.wait()
        if number(request) == 0:
            return failure(429, headers={"retry-after": "1"})
        time.sleep(0.3)
        return "A"

    with FakeEndpoint(respond) as server:
        ask(tmp_path, server.url, 4, concurrency=2)
    assert server.requests[2].at - server.requests[1].at >= 1


def test_wait_hints_in_every_form():
    assert wait_hint({"retry-after-ms": "250", "retry-after": "9"}) == 0.25
    assert 20 < wait_hint({"retry-after": formatdate(time.time() + 30, usegmt=True)}) <= 30
    assert wait_hint({}, "{'retrydelay': '12s'}") == 12
    assert wait_hint({"retry-after": "soon"}, "please try again in 20ms") == 0.02
    assert wait_hint({"retry-after": "nan"}) is None


FIELDS = ["choices", "message", "content", "error", "code", "usage", "prompt_tokens", "cost"]
PAYLOADS = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner),
)


@given(PAYLOADS, PAYLOADS, st.sampled_from([200, 400, 429, 500]))
def test_any_json_is_a_reply_or_a_fault(payload, usage, status):
    spec = ModelSpec(name="m", model="m", provider="vllm", input_price=1, output_price=1)
    assert classify(spec, status, error_in(payload) or payload).message
    for body in [
        payload,
        {"choices": [{"message": payload, "finish_reason": "x"}], "usage": usage},
    ]:
        assert isinstance(
            read_reply(body, Tariff(spec), None, Settings({}, [])), Completion | Fault
        )


def test_mixed_faults_and_a_kill_end_with_the_scores_of_a_clean_run(tmp_path):
    tries, answered = Counter(), Counter()

    def flaky(request):
        tries[item := number(request)] += 1
        dice = random.Random(f"{item} {tries[item]}")
        if dice.random() < 0.3:
            return dice.choice(list(PASSING.values()))
        answered[item] += 1
        return by_number(request)

    with FakeEndpoint(by_number) as server:
        assert (clean := OnDisk(tmp_path / "clean").write(server.url, 150)).ask() == 0
    with FakeEndpoint(flaky) as server:
        study = OnDisk(tmp_path / "flaky").write(server.url, 150, timeout=2, retries=12)
        with study.start() as process:
            wait_until(lambda: len(answered) >= 60)
            process.kill()
        stored = {int(reply["id"]) for reply in study.replies()}
        with next(study.folder.glob("out/data/replies/*.jsonl")).open("a") as file:
            file.write('{"format":1,"key":"torn')
        before = len(server.requests)
        assert study.ask() == 0
    assert 52 <= len(stored) < 150
    assert stored.isdisjoint(map(number, server.requests[before:]))
    assert 1 - answered.total() / tries.total() > 0.25
    assert sorted(int(reply["id"]) for reply in study.replies()) == list(range(150))
    assert study.scores() == clean.scores()
    assert Counter(status for _, status in study.scores()) == {"correct": 100, "wrong": 50}


def test_ctrl_c_stops_at_once_and_repeats_only_the_calls_in_flight(tmp_path):
    with FakeEndpoint(lambda r: STALL if number(r) >= 10 else "A") as server:
        study = OnDisk(tmp_path).write(server.url, 30, concurrency=4)
        # A shell's background jobs inherit an ignored SIGINT.
        with study.start(
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        ) as process:
            wait_until(lambda: len(server.requests) == 14)
            process.send_signal(signal.SIGINT)
            message = process.communicate(timeout=60)[1]
        assert (process.returncode, "Traceback" in message) == (130, False)
        server.respond = by_number
        assert study.ask() == 0
    assert (len(server.requests), len(study.replies())) == (34, 30)


def test_after_a_full_disk_a_rerun_completes_the_set(tmp_path):
    resource = pytest.importorskip("resource")
    with FakeEndpoint(by_number) as server:
        study = OnDisk(tmp_path).write(server.url, 60, concurrency=4)

        def small_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

        with study.start(preexec_fn=small_disk, env=os.environ | NO_BYTECODE) as process:
            message = process.communicate()[1]
        assert (process.returncode, "Traceback" in message) == (1, False)
        assert "could not be stored" in message
        assert study.ask() == 0
    assert len(study.replies()) == 60
    assert len(server.requests) <= 60 + 4


def test_two_processes_share_a_workspace_and_no_call(tmp_path):
    go = threading.Event()
    with FakeEndpoint(lambda request: go.wait() and by_number(request)) as server:
        study = OnDisk(tmp_path).write(server.url, 40)
        with study.start() as first:
            try:
                wait_until(lambda: server.requests)
                second = study.start()
                assert any("Waiting for another process" in line for line in second.stderr)
            finally:
                go.set()
            first.communicate()
            second.communicate()
    assert (first.returncode, second.returncode) == (0, 0)
    assert len(server.requests) == len(study.replies()) == 40
