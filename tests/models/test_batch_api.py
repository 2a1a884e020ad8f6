import json
from urllib.parse import parse_qs, urlsplit

import pytest
from fake_endpoint import DROP, FakeEndpoint, Raw, chat, failure
from paid_study import PRICED, OnDisk, ask

from helpers.errors import UserError
from helpers.models.endpoint import batch, batch_api


class Batches:
    """OpenAI's Batch API. A batch ends at its second poll, with its results in reverse."""

    def __init__(self):
        self.files, self.batches, self.polls = {}, [], []
        self.ending, self.trouble = "completed", {}
        self.answer = lambda text: chat(f"You said {text}")

    def __call__(self, request):
        address = urlsplit(request.path)
        _, _, route, *rest = address.path.split("/")
        step = f"{request.method} {route}{'/ID' * bool(rest)}"
        if (trouble := self.trouble.pop(f"before {step}", None)) is not None:
            return trouble
        answer = self.serve(step, rest, request, parse_qs(address.query))
        return self.trouble.pop(f"after {step}", Raw(answer))

    def serve(self, step, rest, request, query):
        if step == "POST files":
            lines = [line for line in request.content.splitlines() if line.startswith(b"{")]
            return {"id": self.keep(map(json.loads, lines))}
        if step == "POST batches":
            self.batches.append({"id": str(len(self.batches)), "status": "new", **request.body})
            return self.batches[-1]
        if step == "GET batches":  # a page of one, to be paged through
            start = int(query.get("after", [-1])[0]) + 1
            return {"data": self.batches[start : start + 1], "has_more": True}
        if step == "GET files/ID":
            return "".join(json.dumps(line) + "\n" for line in self.files[rest[0]])
        self.polls.append(len(self.batches))
        job = self.batches[int(rest[0])]
        if job["status"] == "in_progress":
            self.end(job)
        job["status"] = "in_progress" if job["status"] == "new" else job["status"]
        return job

    def keep(self, lines):
        self.files[name := f"file-{len(self.files)}"] = list(lines)
        return name

    def end(self, job):
        lines = self.files[job["input_file_id"]]
        results = {"output_file_id": [], "error_file_id": []}
        for line in reversed({"completed": lines, "expired": lines[:2]}.get(self.ending, [])):
            raw = self.answer(line["body"]["messages"][0]["content"])
            response = {"status_code": raw.status, "body": raw.body}
            result = {"custom_id": line["custom_id"], "response": response, "error": None}
            results["output_file_id" if raw.status == 200 else "error_file_id"].append(result)
        job |= {name: self.keep(lines) if lines else None for name, lines in results.items()}
        job |= {"status": self.ending, "errors": {"data": [{"message": "Too many tokens"}]}}

    @property
    def sizes(self):
        return [len(self.files[job["input_file_id"]]) for job in self.batches]


@pytest.fixture
def api(monkeypatch):
    monkeypatch.setattr(batch, "FIRST_POLL", 0.001)
    monkeypatch.setattr(batch_api, "FIRST_WAIT", 0.001)
    with FakeEndpoint(api := Batches()) as server:
        api.url = server.url
        yield api


def said(count):
    return [f"You said Question {n}" for n in range(count)]


def texts(replies):
    return [reply.response for reply in replies]


def test_results_are_joined_by_id_and_cost_half(tmp_path, api):
    entry = {"url": api.url, "provider": "openai", "model": "gpt-4o"}
    replies = ask(tmp_path / "batch", calls=5, batch=True, **entry)
    assert (texts(replies), api.sizes) == (said(5), [5])
    assert not list(tmp_path.glob("batch/data/replies/batches/*/*"))
    with FakeEndpoint() as server:
        [live] = ask(tmp_path / "live", **entry | {"url": server.url})
    assert replies[0].cost_usd == live.cost_usd / 2 > 0


@pytest.mark.parametrize(("limit", "value"), [("MOST_REQUESTS", 2), ("MOST_BYTES", 450)])
def test_files_are_split_at_either_limit(tmp_path, api, monkeypatch, limit, value):
    monkeypatch.setattr(batch, limit, value)
    assert (texts(ask(tmp_path, api.url, 5, batch=True)), api.sizes) == (said(5), [2, 2, 1])


STEPS = ["POST files", "POST batches", "GET batches/ID", "GET files/ID"]


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("retries", [0, 1])
def test_a_break_at_any_step_submits_nothing_twice(tmp_path, api, step, when, retries):
    ask(tmp_path, api.url, 1, batch=True)
    api.trouble[f"{when} {step}"] = DROP if when == "after" else Raw("<html>Busy</html>")
    if not retries:
        with pytest.raises(UserError, match="run again"):
            ask(tmp_path, api.url, 4, batch=True, retries=0)
    assert texts(ask(tmp_path, api.url, 4, batch=True, retries=retries)) == said(4)
    assert (api.sizes, api.trouble) == ([1, 3], {})


def test_an_open_batch_is_stored_whole_though_the_study_has_changed(tmp_path, api):
    api.trouble["before GET batches/ID"] = DROP
    with pytest.raises(UserError):
        ask(tmp_path, api.url, 4, batch=True, retries=0)
    assert texts(ask(tmp_path, api.url, 1)) == said(1)
    assert (texts(ask(tmp_path, api.url, 4)), api.sizes) == (said(4), [4])


def test_failed_and_expired_calls_alone_are_submitted_again(tmp_path, api):
    api.ending, good = "expired", api.answer
    api.answer = lambda text: failure(400, "Bad image") if text.endswith("1") else good(text)
    errors = [reply.error for reply in ask(tmp_path, api.url, 3, batch=True)]
    assert errors == ["", "HTTP 400: Bad image", "its batch ended as expired without it"]
    api.ending, api.answer = "failed", good
    with pytest.raises(UserError, match="failed: Too many tokens"):
        ask(tmp_path, api.url, 3, batch=True)
    api.ending = "completed"
    assert (texts(ask(tmp_path, api.url, 3, batch=True)), api.sizes) == (said(3), [3, 2, 2])


def test_a_studys_batches_are_all_submitted_before_any_is_awaited(tmp_path, api):
    models = [{"name": name, "base_url": api.url, "batch": True} for name in "ab"]
    assert OnDisk(tmp_path).write(api.url, 3, {"models": models}).ask() == 0
    assert (api.sizes, api.polls[0]) == ([3, 3], 2)


def test_no_more_is_submitted_than_the_budget_covers(tmp_path, api):
    with pytest.raises(UserError, match="Stopped at budget_usd"):
        ask(tmp_path, api.url, 50, {"budget_usd": 0.004}, batch=True, max_tokens=50, **PRICED)
    assert len(api.sizes) > 1
    assert 0.003 < sum(api.sizes) * 0.0002 <= 0.004
