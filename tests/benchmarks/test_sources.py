import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from helpers.benchmarks import load_benchmarks, sources
from helpers.benchmarks.sources import Source
from helpers.cli.pipeline.missing_sources import any_is_back
from helpers.errors import SourceUnavailable, UserError
from helpers.study import Study
from helpers.workspace import Workspace

CONTENT = bytes(range(256)) * 400
PLACE = "owner/repo/commit/a file.bin"


@pytest.fixture
def source(tmp_path, monkeypatch):
    listing = "owner/repo/commit", {"a file.bin": hashlib.sha256(CONTENT).hexdigest()}
    monkeypatch.setattr(sources, "_listing", lambda name: listing)
    monkeypatch.setattr(sources, "_unreachable", {})
    return Source("test", tmp_path / "raw")


@pytest.fixture
def server(monkeypatch):
    """A mirror that drops the line after 40,000 bytes of each request."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            mirror.starts.append(start)
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(mirror.content) - start))
            self.end_headers()
            self.wfile.write(mirror.content[start : start + 40_000])

        def do_HEAD(self):
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    mirror = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    mirror.starts, mirror.content, mirror.url = (
        [],
        CONTENT,
        f"http://127.0.0.1:{mirror.server_port}",
    )
    threading.Thread(target=mirror.serve_forever, args=[0.05], daemon=True).start()
    monkeypatch.setenv("REASONBOOK_MIRROR", mirror.url)
    yield mirror
    mirror.shutdown()
    mirror.server_close()


def test_a_dropped_download_resumes_and_is_kept(source, server):
    assert source.fetch("a file.bin").read_bytes() == CONTENT
    assert server.starts == sorted(set(server.starts)) and len(server.starts) > 1
    server.starts.clear()
    source.fetch("a file.bin")
    assert server.starts == []


def test_a_download_with_a_bad_checksum_is_not_kept(source, server):
    server.content = b"something else"
    with pytest.raises(UserError, match="does not match its checksum"):
        source.fetch("a file.bin")
    server.content = CONTENT
    assert source.fetch("a file.bin").read_bytes() == CONTENT


def test_a_mirror_folder_is_checked_too(source, tmp_path, monkeypatch):
    monkeypatch.setenv("REASONBOOK_MIRROR", str(tmp_path))
    with pytest.raises(SourceUnavailable, match="owner/repo is not in the mirror") as missing:
        source.fetch("a file.bin")
    assert not any_is_back([missing.value.location])
    (tmp_path / PLACE).parent.mkdir(parents=True)
    (tmp_path / PLACE).write_bytes(b"something else")
    assert any_is_back([missing.value.location])
    with pytest.raises(UserError, match="does not match its checksum"):
        source.fetch("a file.bin")


def test_an_unreachable_source_is_named_once_and_the_rest_loads(tmp_path, monkeypatch, server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("REASONBOOK_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        study = Study(benchmarks=["lsat-ar", "lsat-lr", {"name": "builtin-logic", "size": 20}])
        loaded = load_benchmarks(study, Workspace(tmp_path))
        assert not any_is_back(error.location for error in loaded.unavailable.values())
    assert list(loaded.benchmarks) == ["builtin-logic"]
    (complaint,) = loaded.complaints()
    assert "cannot be reached. Left out: lsat-ar, lsat-lr." in complaint
    assert any_is_back([f"{server.url}/file"])
