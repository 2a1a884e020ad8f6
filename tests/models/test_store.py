import errno
import hashlib
import json
import os
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.errors import UserError
from helpers.models.calls import Call, Completion, call_key, call_keys
from helpers.models.store import Store
from helpers.records import Media, assistant, user
from helpers.study.model_spec import ModelSpec

PICTURE = Media("image", "f00d", "a.png", lambda: None)
CALL = Call((user(PICTURE, "Wer? 谁"),), repeat=2, max_tokens=24, opening="Answer:")
SPEC = {"name": "a", "model": "owner/model", "revision": "abc", "max_tokens": 96}
FORMAT_1 = (
    b'{"format":1,"key":"k","benchmark":"b","id":"7","model":"m","condition":"base","repeat":0,'
    b'"turn":0,"origin":"api","response":"B","finish_reason":"stop","reasoning":"hm",'
    b'"input_tokens":9,"output_tokens":1,"notes":"n","cost_usd":0.5}\n'
)


def key(call=CALL, **settings):
    return call_key(ModelSpec(**SPEC | settings).identity(), call)


def test_the_key_is_pinned():
    hashed = (
        '{"max_tokens":24,"model":"owner/model","opening":"Answer:","repeat":2,"revision":"abc"}'
        '[["user",[{"image":"f00d"},"Wer? 谁"]]]'
    )
    assert (
        key()
        == hashlib.sha256(hashed.encode()).hexdigest()[:32]
        == "405b0acf825e8213c687aeb6b93db3ff"
    )


def test_all_that_could_change_a_reply_changes_the_key():
    calls = [
        replace(CALL, **change)
        for change in [
            {},
            {"repeat": 1},
            {"turn": 1},
            {"temperature": 0.0},
            {"max_tokens": 25},
            {"json_answer": True},
            {"opening": ""},
            {"stop_at": "x"},
            {"messages": (user(replace(PICTURE, key="beef"), "Wer? 谁"),)},
            {"messages": (user("Wer? 谁", PICTURE),)},
            {"messages": (*CALL.messages, assistant("x"))},
        ]
    ]
    settings = {
        "model": "owner/other", "revision": "def", "base_url": "http://127.0.0.1:1/v1",
        "temperature": 0.5, "top_p": 0.5, "seed": 0, "reasoning_effort": "low",
        "extra_body": {"top_k": 1}, "processor": {"a": 1}, "structured_output": False,
    }  # fmt: skip
    keys = [key(call) for call in calls] + [key(**{name: v}) for name, v in settings.items()]
    assert len(set(keys)) == len(keys)
    assert call_keys(ModelSpec(**SPEC).identity(), calls) == keys[: len(calls)]


def test_nothing_else_changes_the_key():
    url = "http://127.0.0.1:1/v1"
    practical = {"concurrency": 1, "timeout": 1, "retries": 0, "api_key_env": "K", "batch": True}
    practical |= {"name": "b", "stream": True, "input_price": 1, "output_price": 1}
    assert key(base_url=url) == key(base_url=f"{url}/", **practical)
    assert key() == key(replace(CALL, benchmark="x", id="y", condition="z"), batch_size=1)


def test_a_format_1_line_is_read_and_written_alike(tmp_path):
    (tmp_path / "old.jsonl").write_bytes(FORMAT_1)
    completion = Store(tmp_path).get("k")
    assert completion == Completion("B", "stop", "hm", "", 9, 1, "n", 0.5)
    labels = {"benchmark": "b", "id": "7", "model": "m", "condition": "base", "repeat": 0}
    Store(tmp_path / "new").add("k", completion, **labels, turn=0, origin="api")
    assert next((tmp_path / "new").iterdir()).read_bytes() == FORMAT_1


@given(st.text())
def test_any_text_comes_back(tmp_path_factory, text):
    store = Store(folder := tmp_path_factory.mktemp("store"))
    store.add("k", Completion(text, reasoning=text))
    store.close()
    assert Store(folder).get("k") == Completion(text, reasoning=text)


def test_a_file_cut_anywhere_keeps_its_whole_lines(tmp_path):
    second = FORMAT_1.replace(b'"k"', b'"l"')
    for cut in range(len(second)):
        (tmp_path / "a.jsonl").write_bytes(FORMAT_1 + second[:cut])
        store = Store(tmp_path)
        assert (len(store), store.damaged) == (1 + (cut == len(second) - 1), [])


def test_damaged_lines_are_named_and_passed_over(tmp_path):
    junk = [b"<<<<<<< HEAD", b"[]", b'{"format":1,"key":"x","response":null}', b"\0\0", b""]
    (tmp_path / "a.jsonl").write_bytes(b"\r\n".join([*junk, FORMAT_1]))
    store = Store(tmp_path)
    assert len(store) == 1
    assert store.damaged == [f"a.jsonl line {n}" for n in (1, 2, 3, 4)]


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(FORMAT_1.replace(b'"format":1', b'"format":2'))
    with pytest.raises(UserError, match="line 1 has format 2"):
        Store(tmp_path)


def test_an_error_is_no_reply_and_the_first_reply_stands(tmp_path):
    store = Store(tmp_path)
    for completion in [Completion(error="down"), Completion("first"), Completion("second")]:
        store.add("k", completion)
    assert store.get("k").response == Store(tmp_path).get("k").response == "first"


def test_refresh_waits_for_the_rest_of_a_line(tmp_path):
    (path := tmp_path / "other.jsonl").write_bytes(FORMAT_1[:50])
    store = Store(tmp_path)
    assert store.get("k") is None
    path.write_bytes(FORMAT_1)
    store.refresh()
    assert (store.get("k").response, store.damaged) == ("B", [])


def test_after_a_full_disk_no_line_continues_a_torn_one(tmp_path, monkeypatch):
    store, write = Store(tmp_path), os.write
    store.add("a", Completion("A"))

    def fill_up(descriptor, line):
        write(descriptor, line[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(UserError, match="No space left"):
        patch.setattr(os, "write", fill_up)
        store.add("b", Completion("B"))
    store.add("c", Completion("C"))
    assert [bool(Store(tmp_path).get(name)) for name in "abc"] == [True, False, True]


def test_a_file_copied_in_displaces_no_reply_in_use(tmp_path):
    def write(folder, name, **responses):
        folder.mkdir(exist_ok=True)
        with (folder / name).open("a") as file:
            for key, response in responses.items():
                print(json.dumps({"format": 1, "key": key, "response": response}), file=file)

    def in_use():
        store = Store(own, [shipped])
        return [store.get(key).response for key in "abc" if store.get(key)]

    own, shipped = tmp_path / "replies", tmp_path / "shipped"
    write(shipped, "recorded.jsonl", a="recorded")
    write(own, "5.jsonl", z="theirs")
    write(own, "7.jsonl", b="ours")
    assert in_use() == ["recorded", "ours"]
    write(own, "0.jsonl", a="theirs", b="theirs", c="theirs")
    write(own, "5.jsonl", b="theirs")  # copied in again, having grown
    assert in_use() == in_use() == ["recorded", "ours", "theirs"]
