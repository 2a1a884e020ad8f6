"""Every preset is tried with its base URL replaced by that of a loopback server."""

import base64

import numpy as np
import pytest
import soundfile
import yaml
from fake_endpoint import USAGE, FakeEndpoint, chat, delta, failure, stream
from paid_study import OnDisk, ask, questions
from PIL import Image
from pydantic import ValidationError

from helpers.conditions import find_condition
from helpers.errors import UserError
from helpers.models.calls import Call
from helpers.records import Media, assistant, user
from helpers.study import load_study
from helpers.study.model_spec import ModelSpec
from helpers.workspace import DATA

SETTINGS = {"temperature": 0.7, "max_tokens": 64, "seed": 1, "reasoning_effort": "low"}
PRICE = {"input_price": 1, "output_price": 1}


@pytest.fixture
def server():
    with FakeEndpoint() as server:
        yield server


@pytest.fixture
def image(tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "a.png")
    return Media.from_file("image", tmp_path / "a.png")


@pytest.fixture
def audio(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.sin(np.arange(1600)) / 2, 16_000)
    return Media.from_file("audio", tmp_path / "a.wav")


@pytest.mark.parametrize(
    ("provider", "model", "absent", "present", "json_output"),
    [
        ("openai", "gpt-4o", ["max_tokens"], ["max_completion_tokens"], "json_schema"),
        (
            "openai",
            "gpt-5",
            ["max_tokens", "temperature"],
            ["max_completion_tokens"],
            "json_schema",
        ),
        ("gemini", "gemini-3.8-flash", ["seed"], [], "json_schema"),
        ("azure", "ours", ["max_tokens"], ["max_completion_tokens"], "json_schema"),
        ("anthropic", "claude-sonnet-4-5", ["seed", "reasoning_effort"], [], None),
        ("deepseek", "deepseek-reasoner", [], [], "json_object"),
        ("xai", "grok-4", [], [], "json_schema"),
        ("dashscope", "qwen-omni-turbo", [], ["stream", "stream_options"], None),
        ("openrouter", "qwen/qwq-32b", [], ["provider"], "json_schema"),
        ("vllm", "m", [], [], "json_schema"),
        ("llama.cpp", "m", [], [], "json_schema"),
        ("ollama", "m", [], [], "json_schema"),
    ],
)
def test_each_provider_gets_what_it_takes(
    tmp_path, server, provider, model, absent, present, json_output
):
    entry = {"url": server.url, "provider": provider, "model": model}
    server.respond = lambda request: '{"answer": "A"}'
    [reply] = ask(tmp_path, calls=questions(1, json_answer=True), **entry, **SETTINGS, **PRICE)
    body = server.requests[0].body
    assert body.pop("response_format", {}).get("type") == json_output
    assert set(body) == {"model", "messages", *SETTINGS, *present} - set(absent)
    assert (reply.response, reply.output_tokens) == ('{"answer": "A"}', 10)
    noted = {note.split()[0] for note in reply.notes.split("; ") if note}
    assert noted == {*absent, *["response_format"] * (json_output != "json_schema")}


def test_xai_reasoning_models_are_sent_no_stop(tmp_path, server):
    entry = {"url": server.url, "provider": "xai", "model": "grok-4", **PRICE}
    [reply] = ask(tmp_path, **entry, extra_body={"stop": ["x"], "top_k": 3})
    assert set(server.requests[0].body) == {"model", "messages", "top_k"}
    assert reply.notes == "stop not sent: the endpoint refuses it"


def test_deepseek_notes_the_temperature_that_thinking_ignores(tmp_path, server):
    entry = {"url": server.url, "provider": "deepseek", **PRICE}
    server.respond = lambda request: chat("A", reasoning_content="hm")
    [reply] = ask(tmp_path, **entry, temperature=0.7)
    assert (reply.reasoning, reply.notes) == ("hm", "temperature is ignored while the model thinks")


def test_ollama_notes_a_conversation_that_it_may_cut(tmp_path, server):
    entry = {"url": server.url, "provider": "ollama"}
    short, long = ask(tmp_path, calls=[Call((user("a " * n),)) for n in (100, 10_000)], **entry)
    assert (short.notes, "4096 tokens" in long.notes) == ("", True)


def test_the_schema_is_strict_and_can_be_turned_off(tmp_path, server):
    [ignored] = ask(tmp_path, server.url, questions(1, json_answer=True))
    assert ignored.notes == "response_format was sent, but the reply is not JSON"
    ask(tmp_path, server.url, questions(1, json_answer=True), structured_output=False)
    schema = server.requests[0].body["response_format"]["json_schema"]["schema"]
    assert schema["required"] == list(schema["properties"]) == ["answer", "reasoning"]
    assert schema["additionalProperties"] is False
    assert "response_format" not in server.requests[1].body


def test_refused_settings_are_learnt_once_and_noted_on_every_reply(tmp_path, server):
    def respond(request):
        body = request.body
        if "max_tokens" in body:
            return failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        if "temperature" in body:
            return failure(400, "Unsupported value: 'temperature' does not support 0.7")
        if "seed" in body:
            raw = failure(400, 'Invalid JSON payload received. Unknown name "seed"')
            raw.body = [raw.body]
            return raw
        return failure(400, "response_format is unavailable") if "response_format" in body else "A"

    server.respond = respond
    replies = ask(tmp_path, server.url, questions(5, json_answer=True), **SETTINGS, concurrency=1)
    assert len(server.requests) == 4 + 5
    assert server.requests[-1].body["max_completion_tokens"] == 64
    for reply in replies:
        noted = {note.split()[0] for note in reply.notes.split("; ")}
        assert noted == {"max_tokens", "temperature", "seed", "response_format"}


@pytest.mark.parametrize(
    "message",
    ["Invalid 'temperature': above maximum value", "max_tokens is too large: not supported"],
)
def test_a_wrong_value_is_an_error_and_is_never_dropped(tmp_path, server, message):
    server.respond = lambda request: failure(400, message)
    [reply] = ask(tmp_path, server.url, **SETTINGS)
    assert (reply.error, len(server.requests)) == (f"HTTP 400: {message}", 1)


def test_text_image_audio_and_turns_arrive_whole(tmp_path, server, image, audio):
    ask(tmp_path, server.url, [Call((user("one"), assistant("two"), user(image, audio, "three")))])
    messages, (picture, sound, _) = server.requests[0].body["messages"], server.requests[0].parts
    assert [m["role"] for m in messages] == ["user", "assistant", "user"]
    assert (messages[0]["content"], server.requests[0].text) == ("one", "three")
    head, data = picture["image_url"]["url"].split(",")
    assert (head, base64.b64decode(data)) == ("data:image/png;base64", image.locate().read_bytes())
    assert base64.b64decode(sound["input_audio"]["data"]) == audio.locate().read_bytes()


@pytest.mark.parametrize(
    "settings",
    [
        {"provider": "anthropic", "modalities": ["text", "image", "audio"]},
        {"provider": "openrouter"},
        {"provider": "ollama"},
        {"provider": "openai", "model": "gpt-audio"},
        {"provider": "dashscope", "model": "qwen-omni-turbo"},
        {"model": "claude-sonnet-4-5"},
    ],
)
def test_media_is_never_sent_where_it_would_be_lost(tmp_path, server, image, audio, settings):
    entry = {"url": server.url, **settings}
    with pytest.raises(UserError, match="does not take"):
        ask(tmp_path, calls=[*questions(2), Call((user(image, audio, "?"),))], **entry)
    assert server.requests == []


def test_a_server_that_lacks_audio_stops_the_run_untried_again(tmp_path, server, audio):
    entry = {"url": server.url, "provider": "llama.cpp", "concurrency": 1}
    server.respond = lambda request: failure(500, "audio input is not supported - hint: mmproj")
    with pytest.raises(UserError, match=r"does not take audio input.*transcriber"):
        ask(tmp_path, calls=[Call((user(audio, str(n)),)) for n in range(5)], **entry)
    assert len(server.requests) == 1


def test_one_unfit_image_is_not_taken_for_a_blind_model(tmp_path, server, image):
    unfit = failure(400, "This image size is not supported")
    server.respond = lambda request: unfit if request.text == "0" else "A"
    calls = [Call((user(image, str(n)),)) for n in range(2)]
    assert [reply.response for reply in ask(tmp_path, server.url, calls, concurrency=1)] == [
        "",
        "A",
    ]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (chat(None, "length", reasoning="hm"), ("", "length", "hm", 10)),
        (chat(None, refusal="No."), ("No.", "refusal", "", 10)),
        (chat(None, "content_filter"), ("", "content_filter", "", 10)),
        (failure(400, code="content_policy_violation"), ("", "content_filter", "", None)),
        (chat("A", "eos", usage=None), ("A", "eos", "", None)),
        (chat([{"type": "text", "text": "A"}], None), ("A", "", "", 10)),
        (chat("A", usage=USAGE | {"total_tokens": 150}), ("A", "stop", "", 50)),
        (chat("half \ud83d"), ("half \ufffd", "stop", "", 10)),
        (stream(delta(reasoning="h"), delta(reasoning="m", content="A")), ("A", "", "hm", None)),
        (stream(delta("length", content="data: A"), done=False), ("data: A", "length", "", None)),
    ],
)
def test_replies_of_every_shape(tmp_path, server, answer, expected):
    server.respond = lambda request: answer
    ask(tmp_path, server.url)
    [reply] = ask(tmp_path, server.url)
    assert (reply.response, reply.finish_reason, reply.reasoning, reply.output_tokens) == expected
    assert (reply.error, len(server.requests)) == ("", 1)


def test_a_retired_model_is_named_and_its_stored_replies_stand(tmp_path, server, capsys):
    entry = {"url": server.url, "provider": "anthropic", "model": "claude-3-7-sonnet-20250219"}
    assert OnDisk(tmp_path).write(count=2, **entry, **PRICE, even_if_retired=True).ask() == 0
    assert (study := OnDisk(tmp_path).write(count=3, **entry)).ask() == 1
    assert "retired claude-3-7-sonnet-20250219 by 2026-02-19" in capsys.readouterr().err
    assert (len(server.requests), study.scores()) == (2, [("0", "correct"), ("1", "correct")])


@pytest.mark.parametrize("paper", ["logieval", "rebus", "mathall"])
def test_every_model_of_a_paper_can_be_asked(tmp_path, server, paper):
    content = yaml.safe_load((DATA / "studies" / f"paper-{paper}.yaml").read_text())
    content["models"] = [entry | {"base_url": server.url} for entry in content["models"]]
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(content))
    study = load_study(tmp_path / "study.yaml")
    assert all(find_condition(name) for run in study.runs for name in run.conditions)
    for spec in study.models:
        entry = spec.model_dump(exclude={"base_url"}) | PRICE
        [reply] = ask(tmp_path, server.url, **entry)
        assert reply.response == "Answer: A" or "retired" in reply.error
    if paper == "logieval":
        assert {(m.temperature or 0.7, m.max_tokens) for m in study.models} == {(0.7, 16384)}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"provider": "antropic"}, 'Did you mean "anthropic"'),
        ({"preset": "logeval", "model": "a/b"}, 'Did you mean "logieval"'),
        ({"provider": "gemini", "batch": True}, "gemini has no Batch API"),
        ({"provider": "vllm", "input_price": 1}, "both input_price and output_price"),
        ({"base_url": "localhost:8000"}, "must start with http"),
        ({"base_url": "http://127.0.0.1:port/v1"}, "Port"),
        ({"provider": "azure"}, "azure needs a base_url"),
        ({}, "needs a provider or a base_url"),
    ],
)
def test_a_faulty_entry_is_explained(entry, message):
    with pytest.raises(ValidationError, match=message):
        ModelSpec(**{"name": "m", "model": "m"} | entry)


NO_HOST = failure(404, "No endpoints found that can handle the requested parameters.")


@pytest.mark.parametrize(
    "lacking", [{"seed"}, {"reasoning_effort"}, {"response_format"}, {"temperature", "seed"}]
)
def test_openrouters_unnamed_refusal_costs_only_the_settings_at_fault(tmp_path, server, lacking):
    server.respond = lambda request: NO_HOST if lacking & set(request.body) else "{}"
    calls = questions(6, json_answer=True)
    replies = ask(tmp_path, server.url, calls, provider="openrouter", **SETTINGS, **PRICE)
    for reply in replies:
        assert (reply.response, {n.split()[0] for n in reply.notes.split("; ")}) == ("{}", lacking)


def test_a_setting_that_may_not_be_dropped_is_not_blamed_on_the_model(tmp_path, server):
    server.respond = lambda request: NO_HOST
    entry = {"provider": "openrouter", "extra_body": {"top_k": 3}, "temperature": 0, **PRICE}
    with pytest.raises(UserError, match=r"no host takes the settings.*extra_body") as raised:
        ask(tmp_path, server.url, **entry)
    assert (len(server.requests), "retired" in str(raised.value)) == (2, False)


def test_azure_gets_its_key_and_the_deployments_name(tmp_path, server, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "made-up-key")
    ask(tmp_path, server.url.replace("/v1", "/openai/v1/"), provider="azure", model="ours")
    [request] = server.requests
    assert (request.path, request.body["model"]) == ("/openai/v1/chat/completions", "ours")
    assert request.headers["authorization"] == "Bearer made-up-key"
