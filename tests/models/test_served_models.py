"""Which model answered, and what happens when one cannot."""

import pytest
from fake_endpoint import FakeEndpoint, chat, delta, failure, stream
from paid_study import OnDisk, ask, number

from helpers.models.served_models import is_same_model, is_substitute
from helpers.study.model_spec import ModelSpec


def answered_by(model, fingerprint="fp_1"):
    reply = chat("Answer: A")
    reply.body |= {"model": model, "system_fingerprint": fingerprint}
    return reply


@pytest.mark.parametrize(
    ("asked", "served", "same"),
    [
        ("gpt-4o", "gpt-4o-2024-08-06", True),
        ("gpt-4", "gpt-4-0613", True),
        ("grok-4", "grok-4-0709", True),
        ("claude-sonnet-4-0", "claude-sonnet-4-20250514", True),
        ("claude-3-5-haiku-latest", "claude-3-5-haiku-20241022", True),
        ("anthropic/claude-sonnet-4.5", "anthropic/claude-4.5-sonnet-20250929", True),
        ("models/gemini-2.5-pro", "gemini-2.5-pro-preview-05-06", True),
        ("gemini-2.0-flash", "gemini-2.0-flash-001", True),
        ("gemini-flash-latest", "gemini-3.8-flash", True),
        ("deepseek/deepseek-r1:free", "deepseek/deepseek-r1", True),
        ("Qwen/Qwen3-8B", "qwen3-8b@main", True),
        ("llama3", "llama3:latest", True),
        ("gemini-2.5-pro", "gemini-3.8-flash", False),
        ("gemini-2.5-flash", "gemini-2.5-flash-lite", False),
        ("gemini-pro-latest", "gemini-3.8-flash", False),
        ("gpt-4o", "gpt-4o-mini-2024-07-18", False),
        ("gpt-4", "gpt-4o", False),
        ("gpt-5", "gpt-5.1-2025-11-13", False),
        ("gpt-4o-2024-05-13", "gpt-4o-2024-08-06", False),
        ("qwen3:8b", "qwen3:32b", False),
        ("grok-3", "grok-4-0709", False),
    ],
)
def test_a_snapshot_or_a_spelling_is_the_same_model(asked, served, same):
    assert is_same_model(asked, served) == is_same_model(served, asked) == same


@pytest.mark.parametrize(
    ("entry", "served", "other"),
    [
        ({}, "", False),
        ({}, "big", True),
        ({}, "/weights/Qwen3-8B-Q4_K_M.gguf", False),
        ({"provider": "vllm"}, "Qwen/Qwen3-8B", False),
        ({"provider": "azure"}, "gpt-4o-2024-08-06", False),
        ({"provider": "deepseek", "model": "deepseek-chat"}, "deepseek-v4-flash", False),
        ({"served_as": "big"}, "big-0613", False),
        ({"provider": "azure", "served_as": "gpt-4o"}, "gpt-4.1", True),
    ],
)
def test_a_servers_alias_is_no_other_model(entry, served, other):
    spec = ModelSpec(**{"name": "m", "model": "m", "base_url": "http://127.0.0.1:1/v1"} | entry)
    assert is_substitute(spec, served) == other


@pytest.mark.parametrize(
    "answer",
    [
        answered_by("m-0613"),
        stream(
            delta(content="A") | {"model": "m-0613", "system_fingerprint": "fp_1"}, delta("stop")
        ),
    ],
)
def test_the_served_model_and_fingerprint_are_stored(tmp_path, capsys, answer):
    with FakeEndpoint(lambda request: answer) as server:
        ask(tmp_path, server.url)
        [reply] = ask(tmp_path, server.url)
    assert (reply.served_model, reply.fingerprint, reply.notes) == ("m-0613", "fp_1", "")
    assert (len(server.requests), "Warning" in capsys.readouterr().err) == (1, False)


def test_another_model_is_warned_of_at_its_first_reply_and_on_every_later_run(tmp_path, capsys):
    said = []

    def respond(request):
        said.append(capsys.readouterr().err)
        return answered_by("small")

    with FakeEndpoint(respond) as server:
        study = OnDisk(tmp_path).write(server.url, 3, concurrency=1)
        assert study.ask() == 0
        assert ["another model answered: small" in text for text in said] == [False, True, False]
        capsys.readouterr()
        study.ask()
        assert "another model answered: small" in capsys.readouterr().err
        assert {line["notes"] for line in study.replies()} == {"answered by small, not m"}
        study.write(server.url, 3, served_as="small").ask()
    assert (len(server.requests), "Warning" in capsys.readouterr().err) == (3, False)


def test_a_mix_of_two_snapshots_is_warned_of_until_a_new_revision_asks_anew(tmp_path, capsys):
    with FakeEndpoint(lambda r: answered_by("m-2024-05-13", f"fp_{number(r)}")) as server:
        OnDisk(tmp_path).write(server.url, 2).ask()
        assert "Warning" not in capsys.readouterr().err
        server.respond = lambda request: answered_by("m-2024-08-06")
        OnDisk(tmp_path).write(server.url, 3).ask()
        assert "mix different models: m-2024-05-13, m-2024-08-06" in capsys.readouterr().err
        OnDisk(tmp_path).write(server.url, 3, revision="august").ask()
    assert (len(server.requests), "Warning" in capsys.readouterr().err) == (6, False)
    assert "revision" not in server.requests[-1].body


@pytest.mark.parametrize(
    ("provider", "model", "why"),
    [
        ("gemini", "gemini-2.5-pro", "rerouted that id to Gemini 3.8 Flash"),
        ("gemini", "models/gemini-2.5-flash", "rerouted that id to Gemini 3.5 Flash-Lite"),
        ("openai", "o3", "retired o3 by 2026-12-10"),
        ("openai", "o4-mini", "retired o4-mini by 2026-10-23"),
        ("gemini", "gemini-2.5-flash-lite", ""),
        ("openai", "o3-mini", ""),
    ],
)
def test_retired_and_rerouted_ids_are_not_asked(tmp_path, provider, model, why):
    with FakeEndpoint() as server:
        [reply] = ask(tmp_path, server.url, provider=provider, model=model)
    assert (why in reply.error, len(server.requests)) == (True, not why)


@pytest.mark.parametrize("refusal", [failure(404, code="model_not_found"), failure(403)])
def test_a_model_that_is_not_served_fails_alone(tmp_path, capsys, refusal):
    with FakeEndpoint(lambda r: refusal if r.body["model"] == "gone" else "Answer: A") as server:
        models = [{"name": m, "base_url": server.url, "concurrency": 2} for m in ("gone", "m")]
        study = OnDisk(tmp_path).write(server.url, 9, {"models": models, "repeats": 2})
        assert study.ask() == 1
        assert 'Warning: Model "gone"' in capsys.readouterr().err
        assert [line["model"] for line in study.replies()] == ["m"] * 18
        assert len(server.requests) <= 18 + 2
        server.respond = lambda request: "Answer: A"
        assert (study.ask(), len(study.replies())) == (0, 36)


def test_with_no_other_model_to_go_on_with_it_is_an_error(tmp_path, capsys):
    with FakeEndpoint(lambda request: failure(404)) as server:
        assert OnDisk(tmp_path).write(server.url, 3).ask() == 1
    assert f'Error: Model "m": {server.url} does not serve' in capsys.readouterr().err
