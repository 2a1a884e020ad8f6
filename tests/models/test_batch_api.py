import io
import json
from urllib.parse import parse_qs, urlsplit

import pytest
from fake_endpoint import DROP, FakeEndpoint, Raw, chat, failure
from paid_study import PRICED, OnDisk, ask

from helpers.errors import UserError
from helpers.models.endpoint import batch, batch_api
from helpers.study.model_spec import ModelSpec


class Batches:
    """OpenAI's Batch API. A batch ends at its second poll, with its results in reverse."""

    def __init__(self):
        self.files, self.batches, self.polls = {}, [], []
        self.ending, self.trouble = "completed", {}
        self.answer = lambda text: chat(f"You said {text}")
        self.refusal = lambda body: None
        self.limit, self.too_many, self.refuses_at_once, self.turned_away = None, "", False, []

    def __call__(self, request):
        address = urlsplit(request.path)
        _, _, route, *rest = address.path.split("/")
        step = f"{request.method} {route}{'/ID' * bool(rest)}"
        if (trouble := self.trouble.pop(f"before {step}", None)) is not None:
            return trouble
        if step == "POST batches" and self.refuses_at_once and self.is_over(request.body):
            return failure(400, self.too_many, code="token_limit_exceeded")
        answer = self.serve(step, rest, request, parse_qs(address.query))
        return self.trouble.pop(f"after {step}", Raw(answer))

    def serve(self, step, rest, request, query):
        if step == "POST files":
            lines = [line for line in request.content.splitlines() if line.startswith(b"{")]
            return {"id": self.keep(map(json.loads, lines))}
        if step == "POST batches":
            job = {"id": str(len(self.batches)), "status": "new", **request.body}
            if self.is_over(job):
                errors = [{"code": "token_limit_exceeded", "message": self.too_many}]
                job |= {"status": "failed", "errors": {"data": errors}}
            self.batches.append(job)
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

    def is_over(self, job):
        """`limit` counts the calls of all batches that have not ended."""
        queue = [job, *(b for b in self.batches if b["status"] in ("new", "in_progress"))]
        sizes = [len(self.files[entry["input_file_id"]]) for entry in queue]
        if is_over := self.limit is not None and sum(sizes) > self.limit:
            self.turned_away.append(sizes[0])
        return is_over

    def keep(self, lines):
        self.files[name := f"file-{len(self.files)}"] = list(lines)
        return name

    def end(self, job):
        lines = self.files[job["input_file_id"]]
        results = {"output_file_id": [], "error_file_id": []}
        for line in reversed({"completed": lines, "expired": lines[:2]}.get(self.ending, [])):
            raw = self.refusal(line["body"]) or self.answer(line["body"]["messages"][0]["content"])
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


FULL = "Enqueued token limit reached for m in organization o. Limit: 30 enqueued tokens."


@pytest.mark.parametrize("message", [FULL, "Enqueued token limit reached"])
@pytest.mark.parametrize("at_once", [False, True])
def test_a_batch_over_the_enqueued_limit_is_sent_in_parts(tmp_path, api, message, at_once):
    api.limit, api.too_many, api.refuses_at_once = 3, message, at_once
    assert texts(ask(tmp_path, api.url, 10, batch=True)) == said(10)
    assert sum(size for size in api.sizes if size <= 3) == 10
    assert api.turned_away == ([10] if message == FULL else [10, 5])


def test_a_later_run_goes_on_in_parts_and_two_benchmarks_share_the_queue(tmp_path, api):
    api.limit, api.too_many = 3, "Enqueued token limit reached"
    benchmarks = [{"name": "b", "path": "items.csv"}, {"name": "c", "path": "more.csv"}]
    study = OnDisk(tmp_path).write(api.url, 6, {"benchmarks": benchmarks}, batch=True, retries=0)
    (tmp_path / "more.csv").write_text((tmp_path / "items.csv").read_text().replace("yes", "si"))
    api.trouble["before GET files/ID"] = DROP
    assert (study.ask(), api.turned_away) == (1, [6, 6])
    assert (study.ask(), api.turned_away, len(study.replies())) == (0, [6, 6], 12)


def test_a_queue_with_no_room_at_all_is_one_message(tmp_path, api):
    api.limit, api.too_many = 0, FULL
    with pytest.raises(UserError, match="no room for even one call"):
        ask(tmp_path, api.url, 4, batch=True)
    assert api.turned_away == [4, 3, 1]


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_a_batch_drops_a_refused_setting_as_live_calls_do(tmp_path, api, is_interrupted):
    refusal = failure(400, "Unsupported value: 'temperature' does not support 0.7 with this model.")
    api.refusal = lambda body: refusal if "temperature" in body else None
    entry = {"provider": "openai", "model": "gpt-5.2", "preset": "logieval", "batch": True}
    if is_interrupted:
        api.trouble["after POST batches"] = DROP
        with pytest.raises(UserError, match="run again"):
            ask(tmp_path, api.url, 3, **entry, retries=0)
    replies = ask(tmp_path, api.url, 3, **entry)
    assert (texts(replies), api.sizes) == (said(3), [3, 3])
    assert all("temperature not sent: the endpoint refuses it" in r.notes for r in replies)


def test_a_batch_to_a_model_that_is_not_served_fails_that_model_alone(tmp_path, api):
    api.refusal = lambda body: (
        failure(404, code="model_not_found") if body["model"] == "a" else None
    )
    models = [{"name": name, "base_url": api.url, "batch": True} for name in "ab"]
    assert (study := OnDisk(tmp_path).write(api.url, 2, {"models": models})).ask() == 1
    assert [line["model"] for line in study.replies()] == ["b", "b"]


def test_a_dry_run_does_not_count_a_submitted_batch(tmp_path, api, capsys):
    api.trouble["before GET batches/ID"] = DROP
    assert OnDisk(tmp_path).write(api.url, 4, batch=True, retries=0).ask() == 1
    for count, expected in [(4, "m: 0 calls"), (6, "m: 2 calls")]:
        capsys.readouterr()
        assert OnDisk(tmp_path).write(api.url, count, batch=True).ask("--dry-run") == 0
        assert capsys.readouterr().out.startswith(f"{expected} to make (0 stored, 4 in a submitted")
    assert (api.sizes, api.polls) == ([4], [])


def test_a_batch_noted_by_the_first_release_goes_in_parts_when_the_queue_refuses_it(tmp_path, api):
    api.limit, api.too_many = 3, "Enqueued token limit reached"
    api.trouble["before GET batches/ID"] = DROP
    with pytest.raises(UserError, match="run again"):
        ask(tmp_path, api.url, 6, batch=True, retries=0)
    [note] = tmp_path.glob("data/replies/batches/*/*.json")
    noted = json.loads(note.read_bytes())
    note.write_text(json.dumps({k: noted[k] for k in ("file_id", "keys", "batch_id", "name")}))
    assert texts(ask(tmp_path, api.url, 6, batch=True)) == said(6)
    assert api.sizes[-2:] == [3, 3]


def test_the_routes_can_be_used_in_a_with_block_as_released(api):
    with batch_api.BatchApi(ModelSpec(name="m", model="m", base_url=api.url)) as routes:
        assert routes.upload(io.BytesIO(b"{}\n")) == "file-0"
