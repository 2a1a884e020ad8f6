"""A real dask scheduler and two workers, all bound to 127.0.0.1."""

import os
import socket
import subprocess
import sys
import threading
from collections import Counter

import pytest
from fake_endpoint import FakeEndpoint
from paid_study import OnDisk, by_number, number, wait_until

from helpers.errors import UserError
from helpers.models.calls import Call
from helpers.models.runner import Runner
from helpers.records import Media, user
from helpers.study import Study
from helpers.workspace import Workspace

distributed = pytest.importorskip("distributed", reason='needs the "cluster" extra')

# Workers stand in a model that only says who answered, and notes each time that it is loaded.
PRELOAD = """
import os, time
from helpers.models import local_loader
from helpers.models.calls import Completion

class Model:
    def __init__(self, spec):
        with open("loads", "a") as file:
            print(os.getpid(), file=file)

    def complete(self, calls, deliver):
        time.sleep(0.1)
        for key, call in calls:
            deliver(key, Completion(f"{call.id} {os.getpid()}"))

local_loader.load_local = Model
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    (folder / "stand_in.py").write_text(PRELOAD)
    environment = os.environ | {"REASONBOOK_CACHE": str(folder)}
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50
    ) as local:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
        command += ["--host", "127.0.0.1", "--nthreads", "2", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--preload", "stand_in.py"]
        workers = [
            subprocess.Popen(command, cwd=folder, env=environment | {"MY_KEY": f"worker-{n}-key"})
            for n in range(2)
        ]
        try:
            wait_until(lambda: len(local.scheduler.workers) == 2)
            yield local.scheduler_address, workers, folder
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def ask_local(folder, address, calls):
    model = {"name": "m", "model": "owner/model", "batch_size": 2}
    study = Study.model_validate({"models": [model], "scheduler": address, "use_recordings": False})
    runner = Runner(study, Workspace(folder))
    try:
        return [completion.response.split() for _, completion in runner.ask(study.models[0], calls)]
    finally:
        runner.close()


def test_media_is_made_on_the_workers_and_each_loads_its_model_once(tmp_path, cluster):
    address, workers, folder = cluster

    def draw(path):
        from PIL import Image

        Image.new("RGB", (4, 4)).save(path)

    image = Media.derived("image", "square", "a square", draw)
    for count in (20, 40):
        calls = [Call((user(image, str(n)),), id=str(n)) for n in range(count)]
        ids, answerers = zip(*ask_local(tmp_path, address, calls), strict=True)
    assert ids == tuple(map(str, range(40)))
    loads = (folder / "loads").read_text().split()
    assert sorted(loads) == sorted(set(answerers)) == sorted(str(w.pid) for w in workers)
    assert (folder / "media" / f"{image.key}.png").is_file()


def test_a_fault_on_a_worker_is_one_message(tmp_path, cluster):
    (tmp_path / "a.png").write_text("no picture")
    call = Call((user(Media.from_file("image", tmp_path / "a.png")),))
    with pytest.raises(UserError, match=r"On a dask worker: .*a\.png"):
        ask_local(tmp_path, cluster[0], [call])


def test_a_worker_killed_midway_changes_no_score(tmp_path, cluster):
    address, workers, _ = cluster
    sent_by, lock = Counter(), threading.Lock()

    def respond(request):
        with lock:
            sent_by[request.headers["authorization"]] += 1
            if sent_by["Bearer worker-0-key"] >= 10:  # while this call of its is in flight
                workers[0].kill()
        return by_number(request)

    with FakeEndpoint(by_number) as server:
        assert (clean := OnDisk(tmp_path / "clean").write(server.url, 90)).ask() == 0
    with FakeEndpoint(respond, delay=0.05) as server:
        study = OnDisk(tmp_path / "cluster")
        assert study.write(server.url, 90, {"scheduler": address}, api_key_env="MY_KEY").ask() == 0
    assert (workers[0].wait(10), len(sent_by)) == (-9, 2)
    assert sorted(int(reply["id"]) for reply in study.replies()) == list(range(90))
    assert study.scores() == clean.scores()
    assert set(map(number, server.requests)) == set(range(90))
    assert 90 < len(server.requests) <= 90 + 8  # the default concurrency


def test_an_absent_scheduler_is_one_message(tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.models.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed, pytest.raises(UserError, match="cannot be reached"):
        closed.bind(("127.0.0.1", 0))
        ask_local(tmp_path, f"tcp://127.0.0.1:{closed.getsockname()[1]}", [Call((user("?"),))])
