"""`reasonbook explore` as a user meets it: the real server, in headless Chromium.

One server and a few pages serve all the tests. Each test works under a name of its own.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

import nbformat
import pandas as pd
import pytest
from explorer_study import HOSTILE, ITEMS, REPLIES, write_study
from playwright.sync_api import expect, sync_playwright

from helpers.benchmarks import load_benchmarks
from helpers.study import load_study
from helpers.workspace import Workspace

pytestmark = pytest.mark.program("chromium")

REASONBOOK = [sys.executable, "-P", "-m", "helpers"]
PATIENCE = int(os.environ.get("BROWSER_PATIENCE", 300))  # seconds; the machine may be busy
DIAGRAM = "A: ──┬──│&&\nB: ──┴──│&&── OUT"
QUIZ = [
    {"id": f"q{n}", "question": f"Question {n}?", "options": [*"wxyz"], "answer": "B"}
    for n in range(6)
]
PLUGIN = """
from helpers.records import Benchmark, Item, Reply
from helpers.scoring.scorers import scorer
from helpers.study.registry import benchmark

@scorer("official")
def official(item, response):
    return response.endswith(item.answer)

@benchmark("unseen")
def unseen(raw):
    item = Item("u", "cat", "phrase", "What is drawn?", extras={"image_missing": True})
    return Benchmark("unseen", [item], published=[Reply("unseen", "u", "eve", "dog")])
"""


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def make_study(folder):
    write_lines(folder / "quiz.jsonl", QUIZ)
    write_lines(folder / "open.jsonl", [{"id": n, "question": n, "answer": n} for n in "xyz"])
    (folder / "plugin.py").write_text(PLUGIN)
    (folder / "helpers.py").write_text("raise SystemExit('the user has a helpers.py')")
    files = {"mine": "items.jsonl", "quiz": "quiz.jsonl", "open": "open.jsonl"}
    return write_study(
        folder,
        items=[ITEMS[0], ITEMS[1] | {"context": f"A circuit:\n{DIAGRAM}"}, *ITEMS[2:]],
        replies=[*REPLIES, ("triangle", "cy", "cot", "Answer: A")],
        benchmarks=[*({"name": name, "path": path} for name, path in files.items()), "unseen"],
        plugins=["plugin.py"],
        names={"bob": "Bob XL"},
    )


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The command, run in the study's folder with Jupyter settings of its own."""
    folder, home = tmp_path_factory.mktemp("study"), tmp_path_factory.mktemp("jupyter")
    study, out = make_study(folder), folder / "out"
    # The user's own "python3" kernel is another Python, as it often is.
    (kernel := home / "kernels" / "python3").mkdir(parents=True)
    (kernel / "kernel.json").write_text('{"argv": ["false"], "display_name": "Another"}')
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | dict.fromkeys(folders, str(home))
    environment["JUPYTER_PREFER_ENV_PATH"] = "0"
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [*REASONBOOK, "explore", str(study), "--out", str(out), "--filter", "model=ada"]
    command += ["--", "--no-browser", "--port", str(port), "--ip=127.0.0.1"]
    with subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL) as run:
        try:
            token, url = _token(run, home, port), f"http://127.0.0.1:{port}/"
            yield SimpleNamespace(study=study, out=out, url=url, token=token, process=run)
        finally:
            run.terminate()
    assert run.returncode == 0


def _token(process, home, port):
    deadline = time.monotonic() + PATIENCE + 300
    while process.poll() is None and time.monotonic() < deadline:
        for path in home.glob("jpserver-*.json"):
            with suppress(ValueError, OSError):
                socket.create_connection(("127.0.0.1", port)).close()
                return json.loads(path.read_bytes())["token"]
        time.sleep(0.2)
    pytest.fail("The server did not start")


@pytest.fixture(scope="module")
def browser(served):
    flags = ["--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        context = chromium.new_context(viewport={"width": 1280, "height": 900})
        context.set_default_timeout(1000 * PATIENCE)
        expect.set_options(timeout=1000 * PATIENCE)
        yield context
        chromium.close()


def open_page(browser, served, path=""):
    page = browser.new_page()
    page.goto(f"{served.url}{path}{'&' if '?' in path else '?'}token={served.token}")
    return page


@pytest.fixture(scope="module")
def explorer(browser, served):
    page = open_page(browser, served)
    expect(page.locator("body")).to_contain_text("Reply 1 of 6")  # all of ada's, by --filter
    return page


@pytest.fixture(scope="module")
def annotation(browser, served, explorer):
    address = explorer.get_by_role("link", name="Annotation").get_attribute("href")
    return open_page(browser, served, address.lstrip("/"))


def field(page, label):
    return page.get_by_label(label, exact=True).locator("visible=true").first


def enter(page, label, text):
    field(page, label).fill(text)
    page.keyboard.press("Enter")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def show(explorer, query, count):
    enter(explorer, "Filter", query)
    expect(explorer.locator("body")).to_contain_text(f"Reply 1 of {count},")


def start(page, name, benchmark="quiz"):
    enter(page, "Your name", "")
    form = page.locator(".rb-answering")
    expect(form).to_contain_text("Type your name")
    field(page, "Benchmark").select_option(benchmark)
    enter(page, "Your name", name)
    expect(form).not_to_contain_text("Type your name")
    return form


def settle(page):
    """Until the controls of an item that has just come up take clicks."""
    button(page, "I cannot answer").click(trial=True)


def slow_click(page, target):
    """With time between press and release for the kernel to answer what the press set off."""
    target.click(delay=700)
    page.wait_for_timeout(700)


def stored(served, *place):
    paths = sorted(served.out.joinpath("data", "labels", *place).glob("*.jsonl"))
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def answers_by(served, *people, benchmark="quiz"):
    lines = stored(served, "humans", benchmark)
    return [(line["id"], line["response"]) for line in lines if line["person"] in people]


def kernels(browser, served):
    return len(browser.request.get(f"{served.url}api/kernels?token={served.token}").json())


def on_show(form):
    return "q" + re.search(r"Question (\d)", form.inner_text())[1]


def test_the_pages_have_no_cells_and_need_the_token(explorer, served, browser):
    assert "/voila/render/explore_failures.ipynb" in explorer.url
    assert explorer.locator(".cm-editor, .jp-InputArea-editor").count() == 0
    asked = explorer.evaluate(
        "[...document.querySelectorAll('[src], link')].map(e => e.src || e.href)"
    )
    assert all(address.startswith(served.url) for address in asked if address.startswith("http"))
    stranger = browser.browser.new_page()
    stranger.goto(f"{served.url}voila/render/annotate.ipynb")
    assert "/login" in stranger.url
    stranger.close()


def test_a_reply_is_shown_with_its_image_maths_and_audio_that_plays(explorer):
    show(explorer, "model=ada&status=wrong&text=fifty+degrees", 1)
    expect(explorer.locator(".rb-reply")).to_contain_text(HOSTILE)
    expect(explorer.locator("mark")).to_have_text("C")
    expect(explorer.locator(".rb-card img")).to_have_js_property("naturalWidth", 240)
    expect(explorer.locator(".rb-small")).to_contain_text("official")
    above, below = (n.bounding_box() for n in explorer.locator("mfrac mn").all())
    assert above["y"] < below["y"]
    audio = explorer.locator("audio")
    audio.evaluate("sound => sound.play()")
    expect(audio).to_have_js_property("duration", 2)
    expect(audio).not_to_have_js_property("currentTime", 0)
    assert explorer.evaluate("window.hacked") is None


def test_comparisons_lie_side_by_side_across_conditions(explorer):
    show(explorer, "id=triangle", 4)
    for view, count in [("Models", 3), ("All runs", 4), ("Conditions", 2)]:
        button(explorer, view).click()
        expect(explorer.locator(".rb-row > .rb-card")).to_have_count(count)
        boxes = [card.bounding_box() for card in explorer.locator(".rb-row > .rb-card").all()]
        assert len({box["y"] for box in boxes}) == 1
        assert all(box["width"] > 200 and box["x"] + box["width"] <= 1280 for box in boxes)
    button(explorer, "Reply").click()


def test_a_text_diagram_keeps_its_columns(explorer):
    show(explorer, "id=sum", 3)
    expect(explorer.locator(".rb-diagram")).to_have_text(DIAGRAM)
    expect(explorer.locator(".rb-diagram")).to_have_css("font-family", re.compile("monospace"))


def test_menus_offer_what_the_benchmark_has(explorer):
    show(explorer, "model=bob", 4)
    field(explorer, "Benchmark").select_option("unseen")
    expect(field(explorer, "Model").locator("option")).to_have_text(["any", "eve"])
    expect(explorer.get_by_label("Skill")).to_be_hidden()
    field(explorer, "Benchmark").select_option("mine")
    expect(field(explorer, "Model").locator("option")).to_have_text(["any", "ada", "Bob XL", "cy"])


def test_an_item_without_its_image_is_said_to_lack_it_and_is_not_offered(explorer, annotation):
    show(explorer, "benchmark=unseen", 1)
    expect(explorer.locator(".rb-item")).to_contain_text("The image is missing")
    form = start(annotation, "Una", "unseen")
    expect(form).to_contain_text("not offered: 1")
    expect(form.get_by_role("button", name="I cannot answer")).to_have_count(0)


@pytest.mark.parametrize("click", [lambda page, target: target.click(), slow_click])
def test_a_label_after_a_search_never_reaches_an_unseen_reply(explorer, served, click):
    show(explorer, "model=bob&condition=base", 4)
    enter(explorer, "Your name", "Sam")
    expect(button(explorer, "planning")).to_be_enabled()
    field(explorer, "Text").fill("Übung")
    click(explorer, button(explorer, "planning"))
    expect(explorer.locator(".rb-item")).to_contain_text("Item sum")
    enter(explorer, "Note", note := str(time.time()))  # after which all before it has been done
    expect(explorer.locator(".rb-label")).to_have_text(f"Sam: {note}")
    assert not [own for own in stored(served, "errors") if own["error_type"] == "planning"]
    enter(explorer, "Note", "")
    expect(explorer.locator(".rb-label")).to_have_count(0)


def test_a_note_left_by_a_click_is_saved_and_so_is_the_click(explorer):
    show(explorer, "id=triangle&model=ada&condition=base", 1)
    enter(explorer, "Your name", "Ann")
    expect(button(explorer, "calculation")).to_be_enabled()
    explorer.wait_for_timeout(500)
    field(explorer, "Note").fill("halved too late")
    button(explorer, "calculation").click()
    field(explorer, "Verdict").select_option("overrule: right")
    line = "Ann: calculation · verdict: right · halved too late"
    expect(explorer.locator(".rb-label")).to_have_text(line)
    expect(explorer.locator(".rb-feedback")).to_have_text("Saved.")
    expect(explorer.locator(".rb-status")).to_have_text("overruled: correct")
    expect(explorer.locator("option", has_text="triangle")).to_contain_text("✗→✓")


@pytest.mark.parametrize("click", [lambda page, target: target.click(), slow_click])
def test_a_click_after_typing_another_name_answers_no_unseen_item(annotation, served, click):
    one, other = (f"{name} {click.__name__}" for name in ("Ida", "Ivo"))
    form = start(annotation, one)
    button(annotation, "A").click()
    expect(form).to_contain_text("Item 2. Done: 1")
    settle(annotation)
    field(annotation, "Your name").fill(other)
    click(annotation, button(annotation, "B"))
    expect(form).to_contain_text("Item 1. Done: 0")
    button(annotation, "Next").click()
    expect(form).to_contain_text("Item 2. Done: 0")
    assert [response for _, response in answers_by(served, one, other)] == ["A"]


@pytest.mark.parametrize("gap", [0, 250])
def test_a_double_click_is_one_answer(annotation, served, gap):
    form = start(annotation, f"Dot {gap}")
    settle(annotation)
    seen, box = on_show(form), button(annotation, "B").bounding_box()
    annotation.mouse.click(box["x"] + 9, box["y"] + 9)
    annotation.wait_for_timeout(gap)
    annotation.mouse.click(box["x"] + 9, box["y"] + 9)
    expect(form).to_contain_text("Item 2. Done: 1")
    button(annotation, "Previous").click()
    expect(form).to_contain_text("Item 1. Done: 1")
    assert answers_by(served, f"Dot {gap}") == [(seen, "B")]


def test_letter_keys_answer(annotation, served):
    form = start(annotation, "Kay")
    for done, key in enumerate("bD", 1):
        settle(annotation)
        annotation.keyboard.press("x")
        annotation.keyboard.press(key)
        expect(form).to_contain_text(f"Done: {done}")
    assert [response for _, response in answers_by(served, "Kay")] == ["B", "D"]


def test_clearing_a_typed_answer_withdraws_it(annotation, served):
    form = start(annotation, "Tim", "open")
    settle(annotation)
    annotation.keyboard.type("a guess\n")
    expect(form).to_contain_text("Item 2. Done: 1")
    button(annotation, "Previous").click()
    expect(field(annotation, "Answer")).to_have_value("a guess")
    enter(annotation, "Answer", "")
    expect(form).to_contain_text("Item 1. Done: 0")
    expect(form).to_contain_text("Withdrawn.")
    loaded = load_benchmarks(load_study(served.study), Workspace(served.out))
    assert len(answers_by(served, "Tim", benchmark="open")) == 2
    assert loaded.benchmarks["open"].humans == []


def test_answers_follow_moved_options_and_a_removed_item_is_set_aside(annotation, served, tmp_path):
    form, seen = start(annotation, "Rae"), []
    for done, letter in enumerate("BBA", 1):
        settle(annotation)
        seen.append(on_show(form))
        button(annotation, letter).click()
        expect(form).to_contain_text(f"Done: {done}")
    study = make_study(tmp_path)
    moved = [item | {"options": [*"xyzw"], "answer": "A"} for item in QUIZ if item["id"] != seen[0]]
    write_lines(tmp_path / "quiz.jsonl", moved)
    loaded = load_benchmarks(load_study(study), Workspace(served.out))
    hers = {a.id: a.response for a in loaded.benchmarks["quiz"].humans if a.person == "Rae"}
    assert hers == {seen[1]: "A", seen[2]: "D"}
    assert "set aside, as the item is no longer in the benchmark" in " ".join(loaded.complaints())


def test_a_second_person_starts_with_no_name_and_a_page_has_one(annotation, browser, served):
    start(annotation, "Pia")
    button(annotation, "C").click()
    expect(annotation.locator(".rb-answering")).to_contain_text("Done: 1")
    page, opened = open_page(browser, served, "voila/render/annotate.ipynb"), time.monotonic()
    expect(page.locator(".rb-answering")).to_contain_text("Type your name")
    expect(page.get_by_label("Your name")).to_have_value("")
    assert page.locator(".rb-card").count() == 0
    expect(start(page, "PIA")).to_contain_text("Item 2. Done: 1")
    assert "Key" not in page.locator(".rb-card").all_text_contents()[-1]
    page.get_by_role("tab", name="Tag items").click()
    button(page, "deductive").click()
    expect(page.locator(".rb-form:not(.rb-answering) .rb-feedback")).to_have_text("Saved.")
    assert [line["labeller"] for line in stored(served, "tags", "mine")] == ["PIA"]
    running = kernels(browser, served)
    page.goto("about:blank")
    while kernels(browser, served) == running:  # a page that is left ends its kernel
        assert time.monotonic() < opened + PATIENCE
        page.wait_for_timeout(200)


def test_in_jupyterlab_keys_break_no_cell_and_work_lands_with_the_data(browser, served):
    copies = served.out / "build" / "interactive"
    cells = [  # the first three as in the released annotate.ipynb
        "from helpers.book import open_book\nfrom helpers.widgets import Answering, Tagging\n"
        "book = open_book(None, None)",
        "Answering(book)",
        "import ipywidgets\nipywidgets.Accordion([Tagging(book).widget], titles=['Tag items'])",
        f"%%capture\n%run '{copies / 'curate_items.ipynb'}'",
        "from pathlib import Path\nprint('Working in', Path.cwd(), end='.')",
    ]
    notebook = nbformat.read(copies / "annotate.ipynb", 4)
    notebook.cells = list(map(nbformat.v4.new_code_cell, cells))
    nbformat.write(notebook, copies / "old.ipynb")
    page = open_page(browser, served, "lab/tree/old.ipynb")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Python 3 (reasonbook) | Idle")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    # The released build_trimodal starts its paths at the kernel's folder.
    expect(page.locator(".jp-Notebook")).to_contain_text(f"Working in {served.study.parent}.")
    assert (served.out / "data" / "curated" / "builtin-logic" / "test.jsonl").is_file()
    assert not list(served.out.glob("build/**/test.jsonl"))

    form, before = start(page, "Lab"), page.locator(".jp-Cell").count()
    page.locator(".jp-InputPrompt").nth(1).click()
    for done, key in enumerate("bdd", 1):
        settle(page)
        page.keyboard.press(key)
        expect(form).to_contain_text(f"Done: {done}")
    assert page.locator(".jp-Cell").count() == before
    page.close()


def test_with_the_server_stopped_nothing_looks_saved(explorer, annotation, served):
    form = start(annotation, "Off")
    settle(annotation)
    show(explorer, "id=hard", 2)
    enter(explorer, "Your name", "Ann")
    button(explorer, "contradiction").click()
    expect(explorer.locator(".rb-feedback")).to_have_text("Saved.")
    served.process.terminate()
    served.process.wait(PATIENCE)

    button(explorer, "wrong key").click()
    button(annotation, "A").click()
    expect(explorer.get_by_role("alert")).to_contain_text("Not saved")
    expect(form.get_by_role("alert")).to_contain_text("Not saved")
    expect(explorer.locator(".rb-label")).to_have_text("Ann: contradiction")
    looks = [button(explorer, name) for name in ("wrong key", "planning")]
    assert len({b.evaluate("b => getComputedStyle(b).backgroundColor") for b in looks}) == 1

    # What was saved outlives the server, and reaches the next build.
    on_study = [str(served.study), "--out", str(served.out), "--only", "13"]
    subprocess.run([*REASONBOOK, "paper", *on_study], check=True)
    types = pd.read_csv(served.out / "figures" / "tables" / "error_types.csv").set_index(
        "error_type"
    )
    assert types.loc["contradiction", ["source", "model", "count"]].tolist() == ["people", "ada", 1]
    assert "wrong key" not in types.index
