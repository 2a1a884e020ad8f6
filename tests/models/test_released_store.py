"""A store that the first release wrote is found whole. These are dry runs: nothing is contacted."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
import yaml

from helpers.benchmarks import load_benchmarks
from helpers.conditions.templates import Templates
from helpers.models.calls import Call, call_key
from helpers.models.inference import collect
from helpers.models.released_conversations import ended_there
from helpers.models.runner import Runner
from helpers.records import user
from helpers.study import load_study
from helpers.study.model_spec import ModelSpec
from helpers.workspace import Workspace


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(Path(__file__).parent / "released", tmp_path, dirs_exist_ok=True)
    (replies := Workspace(tmp_path).replies).mkdir(parents=True)
    shutil.move(tmp_path / "replies.jsonl", replies)
    return tmp_path


def as_released(item, reply):
    return reply.response == "Answer: A"


def dry_run(folder, is_right=as_released):
    study, workspace = load_study(folder / "study.yaml"), Workspace(folder)
    runner = Runner(study, workspace, dry_run=True)
    collected = collect(runner, load_benchmarks(study, workspace).benchmarks, Templates(), is_right)
    return runner, collected


def turns(collected):
    return Counter(reply.id for reply in collected.replies if reply.condition == "refinement")


@pytest.mark.parametrize("name", ["drawn", "renamed"])
def test_every_reply_is_found_and_none_is_missing(folder, name):
    (path := folder / "study.yaml").write_text(path.read_text().replace("drawn", name))
    runner, collected = dry_run(folder)
    assert (runner.asked, collected.retired, collected.warnings) == ({}, [], [])
    assert len({reply.key for reply in collected.replies}) == len(runner.store) == 30
    assert not any(reply.error for reply in collected.replies)


def test_a_released_study_may_choose_the_stable_draw(folder):
    study = yaml.safe_load((path := folder / "study.yaml").read_text())
    study["benchmarks"][0]["draw"] = "stable"
    path.write_text(yaml.safe_dump(study))
    assert dry_run(folder)[0].asked == {"m": 12}


def test_an_azure_address_keeps_its_keys_now_that_it_has_a_preset():
    address = "https://made-up.openai.azure.com/openai/v1"
    spec = ModelSpec(name="m", model="mine", base_url=address, max_tokens=9)
    key = call_key(spec.identity(), Call((user("?"),)))
    assert (spec.provider, key) == ("azure", "4002d68bcb0b9600580bcebf3c9b208f")


@pytest.mark.parametrize("now_wrong", [{"0"}, {"3"}, {"1", "4"}, {"5"}, {"0", "2", "5"}])
def test_a_finished_conversation_is_not_continued_when_its_verdict_changes(folder, now_wrong):
    runner, collected = dry_run(folder, lambda i, r: as_released(i, r) and i.id not in now_wrong)
    assert (runner.asked, turns(collected)) == ({}, {str(n): 1 + n % 3 for n in range(6)})
    assert collected.skipped[0].startswith(f"{len(now_wrong)} of m's conversations on closed end")


def test_a_conversation_ends_sooner_when_a_wrong_reply_is_now_right(folder):
    runner, collected = dry_run(folder, lambda item, reply: True)
    assert (runner.asked, set(turns(collected).values()), collected.skipped) == ({}, {1}, [])


def test_a_conversation_that_the_release_left_unfinished_goes_on(folder):
    lines = (path := folder / "data/replies/replies.jsonl").read_text().splitlines(keepends=True)
    lost = '"id":"1","condition":"refinement"'
    path.write_text("".join(line for line in lines if lost not in line))
    assert dry_run(folder)[0].asked == {"m": 1}


def test_a_long_run_of_missing_turns_was_cut_off_and_not_passed_over():
    states = ["missing", "released", "missing", "later", "missing"]
    assert ended_there(dict(enumerate(states)), is_first_turn=True) == [0]
    assert ended_there(dict(enumerate(states[:4])), is_first_turn=True) == [0, 2]
    assert ended_there({0: "missing"}, is_first_turn=True) == []
