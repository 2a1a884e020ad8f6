"""API keys: from the environment or .env, and out of all that is kept or shown."""

import io
import os
from collections.abc import Sequence
from pathlib import Path

from dotenv import dotenv_values

from helpers.errors import UserError
from helpers.study.model_spec import ModelSpec
from helpers.study.providers import find_provider, is_loopback
from helpers.study.run_context import dotenv_folders

SHORTEST_SECRET = 8  # placeholders such as EMPTY also occur in replies


def find_key(spec: ModelSpec, folders: Sequence[Path] | None = None) -> str:
    """The key for this model's endpoint, or "" where it can do without."""
    if variable := spec.api_key_env:
        key = os.environ.get(variable, "").strip()
        for folder in dotenv_folders() if folders is None else folders:
            key = key or (_read_dotenv(folder / ".env").get(variable) or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise UserError(f"{variable} holds characters that no API key has. Copy it again.")
        if key:
            return key
    if is_loopback(spec.base_url or "") or (spec.quirks.self_hosted and not variable):
        return ""
    raise UserError(needs_key(spec))


def needs_key(spec: ModelSpec) -> str:
    remedy = (
        f"set {spec.api_key_env} in the environment or in .env"
        if spec.api_key_env
        else "name its variable in api_key_env"
    )
    return f'Model "{spec.name}" needs an API key: {remedy}.'


def account_headers() -> dict[str, str]:
    """What the SDK takes from the environment. It is meant for OpenAI alone."""
    named = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
    lines = [line.partition(":") for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").split("\n")]
    headers = {name: os.getenv(variable, "") for name, variable in named.items()}
    headers |= {name.strip(): value.strip() for name, colon, value in lines if colon}
    return {name: value for name, value in headers.items() if name.lower() != "authorization"}


def request_headers(spec: ModelSpec, key: str) -> dict[str, str]:
    own = account_headers() if find_provider("openai").owns(spec.base_url or "") else {}
    headers = {"User-Agent": "reasonbook"} | own | {"Authorization": f"Bearer {key or 'no-key'}"}
    return {name: value for name, value in headers.items() if value}


def without_key(text: str, key: str) -> str:
    return text.replace(key, "[key]") if len(key) >= SHORTEST_SECRET else text


def _read_dotenv(path: Path) -> dict[str, str | None]:
    try:
        content = path.read_bytes()
    except (FileNotFoundError, IsADirectoryError):  # a virtual environment may be named .env
        return {}
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return dotenv_values(stream=io.StringIO(content.decode(encoding, "replace")), interpolate=False)
