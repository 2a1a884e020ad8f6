"""Public data: pinned to a commit, checked against a checksum, fetched only when it is read."""

import csv
import hashlib
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

from pydantic import TypeAdapter

from helpers.errors import SourceUnavailable, UserError
from helpers.records import Media, file_digest
from helpers.workspace import DATA

PINNED = "https://raw.githubusercontent.com"
CONNECT_SECONDS, READ_SECONDS, ATTEMPTS = 3, 10, 4

_from_json = TypeAdapter[Any](Any).validate_json  # faster than json, and unlike orjson it reads NaN
_unreachable: dict[str, str] = {}  # a host that is down is waited for once


@cache
def _listing(name: str) -> tuple[str, dict[str, str]]:
    """data/sources/NAME.sha256: "# OWNER/REPO/COMMIT", then `sha256sum` lines."""
    header, *lines = (DATA / "sources" / f"{name}.sha256").read_text(encoding="utf-8").splitlines()
    return header.removeprefix("# "), {line[66:]: line[:64] for line in lines}


def cluster_of(shared: str) -> str:
    """A short name for the passage or phrase that items share, whatever its case and spacing."""
    plain = "".join(shared.casefold().split())
    return plain and hashlib.sha256(plain.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Source:
    name: str
    raw: Path  # where downloads are kept

    @property
    def files(self) -> dict[str, str]:
        """Each file's checksum, by its path in the repository."""
        return _listing(self.name)[1]

    def image(self, path: str) -> Media:
        """The checksum is the key, so re-scoring stored replies downloads no image."""
        return Media("image", self.files[path], f"{self.name}: {path}", partial(self.fetch, path))

    def read(self, path: str) -> Any:
        """What a JSON file holds, or the records of a JSON Lines or CSV file."""
        return _parsed(self.fetch(path))

    json = json_lines = read

    def each(self, paths: Iterable[str]) -> Iterator[tuple[Path, Any]]:
        """Each file, with what it holds. They are downloaded together, and read one at a time."""
        return ((file, _parsed(file)) for file in self.fetch_all(paths))

    def fetch_all(self, paths: Iterable[str]) -> list[Path]:
        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(self.fetch, paths))

    def fetch(self, path: str) -> Path:
        relative, checksum = f"{_listing(self.name)[0]}/{path}", self.files[path]
        kept = self.raw / relative
        if kept.is_file() and file_digest(kept) == checksum:
            return kept
        mirror = os.environ.get("REASONBOOK_MIRROR") or PINNED
        if mirror.startswith(("http://", "https://")):
            self._download(f"{mirror.rstrip('/')}/{quote(relative)}", checksum, kept)
            return kept
        folder = url2pathname(urlsplit(mirror).path) if mirror.startswith("file:") else mirror
        copy = Path(folder).expanduser().resolve() / relative
        if not copy.is_file():
            raise SourceUnavailable(f"{self._repository} is not in the mirror {mirror}", str(copy))
        if file_digest(copy) != checksum:
            raise _bad_checksum(str(copy), checksum)
        return copy

    @property
    def _repository(self) -> str:
        return _listing(self.name)[0].rpartition("/")[0]

    def _download(self, url: str, checksum: str, target: Path) -> None:
        import requests

        host, part = urlsplit(url).netloc, target.with_name(f"{target.name}.part")
        try:
            if host not in _unreachable:
                _resume(url, part)
        except requests.HTTPError as error:
            status = error.response.status_code if error.response is not None else "error"
            cause = f"{self._repository}: {host} answered HTTP {status}"
            raise SourceUnavailable(cause, url) from None
        except requests.RequestException:
            _unreachable[host] = f"{host} cannot be reached"
        if host in _unreachable:
            raise SourceUnavailable(f"{self._repository}: {_unreachable[host]}", url)
        if file_digest(part) != checksum:
            part.unlink()
            raise _bad_checksum(url, checksum)
        part.replace(target)


def _parsed(file: Path) -> Any:
    if file.suffix == ".csv":
        with file.open(encoding="utf-8-sig", newline="") as text:
            return list(csv.DictReader(text))
    if file.suffix == ".jsonl":
        with file.open("rb") as lines:
            return [_from_json(line) for line in lines if not line.isspace()]
    return _from_json(file.read_bytes())


def _resume(url: str, partial_file: Path) -> None:
    """Keep what has come when the line drops, and ask for the rest."""
    import requests

    partial_file.parent.mkdir(parents=True, exist_ok=True)
    for attempt in range(1, ATTEMPTS + 1):
        have = partial_file.stat().st_size if partial_file.exists() else 0
        headers = {"Range": f"bytes={have}-", "Accept-Encoding": "identity"} if have else {}
        connected = False
        try:
            with requests.get(
                url, headers=headers, stream=True, timeout=(CONNECT_SECONDS, READ_SECONDS)
            ) as reply:
                connected = True
                if reply.status_code != 416:  # 416: we have it all already
                    reply.raise_for_status()
                    with partial_file.open("ab" if reply.status_code == 206 else "wb") as file:
                        file.writelines(reply.iter_content(1 << 14))
            return
        except requests.RequestException as error:
            refused = error.response is not None and error.response.status_code < 500
            if attempt == ATTEMPTS or refused or not connected:
                raise


def _bad_checksum(location: str, checksum: str) -> UserError:
    return UserError(
        f"{location} does not match its checksum (sha256 {checksum[:12]}...), so it is not used. "
        "Replace that copy, or point REASONBOOK_MIRROR at a sound one."
    )
