import asyncio

import pytest
from fake_endpoint import FakeEndpoint, Raw, chat, failure
from paid_study import OnDisk, ask, number

from helpers.errors import UserError
from helpers.study.api_keys import find_key
from helpers.study.endpoint_client import open_async_client, open_client
from helpers.study.model_spec import ModelSpec

KEY = "sk-made-up-4f9a1c7e52b8d036"


@pytest.fixture(autouse=True)
def _no_keys_of_the_user(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ["MY_KEY", "OPENAI_API_KEY", "REASONBOOK_DOTENV_FOLDERS"]:
        monkeypatch.setenv(name, "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_key_comes_from_the_dotenv_beside_the_study(tmp_path, monkeypatch, encoding):
    with FakeEndpoint() as server:
        study = OnDisk(tmp_path / "study").write(server.url, 1, api_key_env="MY_KEY")
        (study.folder / ".env").write_bytes(f'MY_KEY="{KEY}"\r\n'.encode(encoding))
        study.ask()
        monkeypatch.setenv("MY_KEY", " from-the-environment\n")
        study.write(server.url, 2, api_key_env="MY_KEY").ask()
    sent = [request.headers["authorization"] for request in server.requests]
    assert sent == [f"Bearer {KEY}", "Bearer from-the-environment"]


@pytest.mark.parametrize("provider", [None, "openai"])
def test_nothing_meant_for_openai_goes_to_another_address(tmp_path, monkeypatch, provider):
    with FakeEndpoint() as server:
        entry = {"url": server.url, "provider": provider, "input_price": 0, "output_price": 0}
        for name in ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]:
            monkeypatch.setenv(f"OPENAI_{name}", KEY)
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Token: {KEY}\nauthorization: {KEY}")
        assert ask(tmp_path, **entry)[0].response
        spec = ModelSpec(name="m", model="m", base_url=server.url, provider=provider)
        open_client(spec).chat.completions.create(model="m", messages=[])
        asyncio.run(open_async_client(spec, "").chat.completions.create(model="m", messages=[]))
    assert [KEY in str(request.headers) for request in server.requests] == [False] * 3


def test_every_call_on_a_connection_carries_the_key_and_its_own_body(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    with FakeEndpoint() as server:
        ask(tmp_path, server.url, 11, api_key_env="MY_KEY", concurrency=1)
    assert [number(request) for request in server.requests] == list(range(11))
    assert {request.headers["authorization"] for request in server.requests} == {f"Bearer {KEY}"}


def test_a_redirect_is_not_followed(tmp_path):
    with FakeEndpoint() as other:
        redirect = Raw("", 307, {"location": f"{other.url}/chat/completions"})
        with FakeEndpoint(lambda r: redirect) as server, pytest.raises(UserError, match="base_url"):
            ask(tmp_path, server.url)
    assert other.requests == []


def test_a_key_that_is_echoed_is_neither_stored_nor_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MY_KEY", KEY)
    answers = [chat(KEY, reasoning=KEY), failure(400, "x" * 290 + KEY), Raw(KEY, 500)]
    with FakeEndpoint(lambda r: [*answers, failure(402, KEY)][number(r)]) as server:
        for count in (3, 4):
            assert OnDisk(tmp_path).write(server.url, count, api_key_env="MY_KEY", retries=0).ask()
    kept = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert "[key]" in kept
    assert KEY[:8] not in kept + "".join(capsys.readouterr())


@pytest.mark.parametrize(
    "entry",
    [
        {"api_key_env": KEY},
        {"api_key_env": "AIzaMadeUp4f9a1c7e52b8d036"},
        {"api_key": KEY},
        {"base_url": f"http://me:{KEY}@127.0.0.1:1/v1"},
        {"base_url": f"http://127.0.0.1:1/v1?key={KEY}"},
    ],
)
def test_a_key_typed_into_the_study_is_refused_unquoted(tmp_path, capsys, entry):
    with FakeEndpoint() as server:
        assert OnDisk(tmp_path).write(server.url, 1, **entry).ask() == 1
    message = capsys.readouterr().err
    assert ("api_key_env" in message, "4f9a1c7e" in message, server.requests) == (True, False, [])


def test_a_missing_key_is_named(tmp_path, capsys):
    with pytest.raises(UserError, match=r"set OPENAI_API_KEY in the environment or in \.env"):
        find_key(ModelSpec(name="m", model="m", provider="openai"))  # a look-up; nothing is sent
    with FakeEndpoint(lambda request: failure(401)) as server:
        assert OnDisk(tmp_path).write(server.url, 1, api_key_env="MY_KEY").ask() == 1
    assert 'Error: Model "m" needs an API key: set MY_KEY' in capsys.readouterr().err


def test_a_proxy_carries_calls_to_other_machines_only(tmp_path, monkeypatch):
    with FakeEndpoint() as proxy, FakeEndpoint() as server:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        ask(tmp_path / "near", server.url)
        monkeypatch.setattr("helpers.models.endpoint.sender.is_loopback", lambda url: False)
        ask(tmp_path / "far", server.url)
    assert [request.path for request in proxy.requests] == [f"{server.url}/chat/completions"]
    assert len(server.requests) == 1
