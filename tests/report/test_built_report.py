"""One small study, built once: its report in Chromium, `check` and `diff`."""

import json
import os
import re
import shutil
import subprocess
from urllib.parse import parse_qsl

import pandas as pd
import pytest
from crowded_study import compiled
from fake_endpoint import FakeEndpoint, failure
from playwright.sync_api import expect, sync_playwright
from rebus_support import write_study

from helpers.cli.check import check, compare
from helpers.cli.diff import changes, diff
from helpers.cli.pipeline.build_paper import make_paper
from helpers.errors import UserError
from helpers.report import report_page
from helpers.report.chapter import Chapter, read_parts
from helpers.workspace import BUNDLED, Workspace

HOSTILE = "</script><img src=x onerror='window.hacked=1'>"
ITEMS = [
    {
        "id": f"q{n}",
        "question": f"Number {n}. {HOSTILE}",
        "options": ["w", "x", "y", "z"],
        "answer": "A",
        "subject": ["algebra", HOSTILE][n % 2],
    }
    for n in range(40)
]


def respond(request):
    """Ada gets 20 right, or 35 with chain of thought, and Bo 30. Bo's call on one item fails."""
    n, model = int(re.search(r"Number (\d+)", request.text)[1]), request.body["model"]
    if (model, n) == ("bo", 39):
        return failure(400)
    is_right = (n < 30) if model == "bo" else (0 < n < 36) if "step" in request.text else n < 20
    return f"{HOSTILE}\nAnswer: {'A' if is_right else 'B'}"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (notebooks := folder / "out" / "notebooks").mkdir(parents=True)
    for pattern in ("0[123]_*", "15_*"):
        for notebook in (BUNDLED / "notebooks").glob(pattern):
            shutil.copy(notebook, notebooks)
    with FakeEndpoint(respond) as server:
        study = write_study(
            folder,
            ITEMS,
            server,
            ["base", "cot"],
            models=[{"name": n, "base_url": server.url, "retries": 0} for n in ("ada", "bo")],
            names={"ada": "Ada 2", "bo": "Bo <XL>", "mine": "My Test"},
            parameters={"15_report": {"claims": True}},
            paper=[
                {"name": "main", "kind": "results", "benchmark": "mine", "columns": "subject"},
                {"name": "prompts", "kind": "ablation", "benchmark": "mine"},
            ],
        )
        make_paper(study, workspace := Workspace(folder / "out"))
        yield study, workspace, server


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        options = ["--no-sandbox", "--disable-gpu", "--disable-background-networking"]
        options.append("--host-resolver-rules=MAP * ~NOTFOUND")
        expect.set_options(timeout=120_000)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)
        yield browser
        browser.close()


def opened(browser, workspace):
    page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
    page.goto((workspace.build / "report.html").as_uri())
    return page


def scrolls_sideways(page):
    return page.evaluate(
        """[document.documentElement, ...document.querySelectorAll(".tall, dialog")]
        .some((box) => box.scrollWidth > box.clientWidth)"""
    )


@pytest.mark.program("chromium")
def test_findings_and_every_claim_are_on_the_first_screen(built, browser):
    _, workspace, _ = built
    page = opened(browser, workspace)
    claims = pd.read_csv(workspace.figures / "paper" / "claims.csv")
    assert page.locator("#claims .verdict").all_inner_texts() == list(claims["verdict"])
    for section in ("#findings", "#claims"):
        expect(page.locator(section)).to_be_in_viewport(ratio=1)
    findings = page.locator("#findings").inner_text()
    assert "Bo <XL> leads on My Test with 76.9% (39 items); Ada 2 scores 50.0%." in findings
    assert "rises by 37.5 points for Ada 2; no change is shown for the other model." in findings
    assert "People" not in findings
    assert not scrolls_sideways(page)


@pytest.mark.program("chromium")
def test_a_cell_lists_exactly_its_replies(built, browser):
    _, workspace, _ = built
    page = opened(browser, workspace)
    rows, listed = page.locator("#replies tbody tr"), []
    for cell in page.locator('[id="paper/main"] td[data-cell]').all():
        cell.click()
        expect(page.locator("#replies")).to_be_visible()
        query = dict(parse_qsl(page.locator("#replies code").inner_text().split("'")[-2]))
        right = page.locator("#replies tr.correct").count()
        listed.append([query["model"], query.get("group", "all"), rows.count(), right])
        assert f"{100 * right / rows.count():.1f}" in cell.inner_text()
        assert HOSTILE in rows.first.inner_text() and not scrolls_sideways(page)
        page.keyboard.press("Escape")
    table = pd.read_csv(workspace.figures / "paper" / "main.csv")
    table = table.loc[table["model"].isin(["ada", "bo"]), ["model", "column", "n", "correct"]]
    assert sorted(listed) == sorted(table.to_numpy().tolist())
    assert ["bo", "all", 39, 30] in listed

    page.locator('[id="paper/prompts"] td[data-cell]', has_text="+37.5").press("Enter")
    expect(page.locator("#replies-count")).to_have_text(
        "Of 40 items, 17 flipped: 16 gained and 1 lost."
    )
    page.get_by_label("Which replies").select_option("Lost")
    assert [row.split()[0] for row in rows.all_inner_texts()] == ["q0", "q0"]
    assert page.evaluate("window.hacked") is None


@pytest.mark.program("chromium")
def test_a_wide_table_fits_and_is_found_though_it_loads_later(tmp_path, browser, monkeypatch):
    monkeypatch.setattr(report_page, "INLINE_BYTES", 0)
    models = {"model": ["x" * 60, "needle", HOSTILE]}
    wide = pd.DataFrame(models | {f"group number {at}": [0.5, 1.25, 3] for at in range(40)})
    Chapter(workspace := Workspace(tmp_path), "04_wide", "Wide").table(wide, "wide", "Groups.")
    Chapter(workspace, "05_other", "Other").say("Something else.")
    assert "needle" not in report_page.write_report(
        workspace, "Study", read_parts(workspace), []
    ).read_text(encoding="utf-8")

    page = opened(browser, workspace)
    expect(page.get_by_text("Something else.")).to_be_hidden()
    page.get_by_role("searchbox").fill("needle")
    expect(page.locator("#found")).to_have_text("1 entry found")
    assert set(page.locator("tbody tr:visible th").all_inner_texts()) == {"needle"}
    assert page.locator("tbody tr:visible td.number").count() == 40
    page.get_by_role("searchbox").fill("groups")
    expect(page.get_by_text("x" * 60).first).to_be_visible()
    assert not scrolls_sideways(page) and page.evaluate("window.hacked") is None


@pytest.mark.program("pdflatex")
@pytest.mark.program("pdftotext")
def test_a_number_is_printed_by_its_key(built, tmp_path):
    numbers = (built[1].figures / "numbers.tex").read_text(encoding="utf-8")
    keys = ["bo/accuracy", "bo/n", "ada/cot/delta", "ada/subject=algebra/accuracy", "items"]
    body = " ".join(rf"\rb{{mine/{key}}}" for key in keys)
    compiled(tmp_path, rf"\section{{{body} \rbItems}}", numbers)
    text = subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=tmp_path, text=True)
    assert "76.9 39 +37.5 50.0 40 40" in text
    with pytest.raises(AssertionError, match="No number has the key mine/nobody/accuracy"):
        compiled(tmp_path, r"\rb{mine/nobody/accuracy}", numbers)


def test_check_passes_and_then_names_the_exhibit_of_a_changed_digit(built, capsys):
    study, workspace, server = built
    asked = len(server.requests)
    assert check(study, workspace) == 0
    assert len(server.requests) == asked  # not even the call that failed
    assert re.search(r"^same +paper/main$", capsys.readouterr().out, re.MULTILINE)

    fresh = Workspace(workspace.build / "check")
    assert diff(workspace.root, fresh.root) == 0
    for name, old, new in [
        ("paper/main.csv", ",39,30,", ",39,31,"),
        ("paper/main.tex", "76.9", "76.8"),
        ("tables/accuracy.csv", ",39,30,", ",38,30,"),
    ]:
        text = (path := workspace.figures / name).read_bytes()
        path.write_bytes(text.replace(old.encode(), new.encode(), 1))
        try:
            assert compare(workspace, fresh) == diff(workspace.root, fresh.root) == 1
        finally:
            path.write_bytes(text)
        assert re.findall(r"DIFFERS +(\S+)", capsys.readouterr().out) == [name[:-4]]

    (stray := fresh.figures / "paper" / "typed.tex").write_text("1 & 2")
    shutil.copy(stray, workspace.figures / "paper")
    os.utime(stray, (0, 0))
    assert compare(workspace, fresh) == 0
    assert "not rebuilt paper/typed" in capsys.readouterr().out


def test_a_changed_reply_fails_check_and_diff_names_its_item(built, capsys):
    study, workspace, _ = built
    stored = {path: path.read_bytes() for path in workspace.replies.glob("*.jsonl")}
    for path, content in stored.items():
        lines = [json.loads(line) for line in content.splitlines()]
        for line in lines:
            if (line["model"], line["id"], line["condition"]) == ("ada", "q3", "base"):
                line["response"] = "Answer: C"
        path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    try:
        assert check(study, workspace) == 1
    finally:
        for path, content in stored.items():
            path.write_bytes(content)
    said = capsys.readouterr().out
    assert re.search(r"DIFFERS +paper/main\n +mine: the replies of ada changed", said)
    assert "ada, all: correct 20 -> 19" in said

    assert diff(workspace.root, workspace.build / "check") == 1
    said = capsys.readouterr().out
    assert "mine, ada, base: 1 became wrong (q3)" in said
    assert "Items: the same\nReplies: changed" in said and "Scorer: the same" in said


def test_cells_are_matched_by_their_row_and_not_by_position(tmp_path):
    (old := tmp_path / "old.csv").write_text("model,n,accuracy\na,10,0.5\nb,10,0.7\n")
    (new := tmp_path / "new.csv").write_text("model,n,accuracy\nc,10,0.1\nb,10,0.8\na,10,0.5\n")
    assert changes(old, new) == ["b: accuracy 0.7 -> 0.8", "c: row added"]
    new.write_text("model,n,accuracy\nb,10,0.7\na,10,0.5\n")
    assert changes(old, new) and not changes(old, new, numbers_only=True)


def test_a_folder_that_is_no_workspace_is_named(tmp_path):
    with pytest.raises(UserError, match=r"manifest\.json does not exist"):
        diff(tmp_path, tmp_path)
