"""`reasonbook explore` as a user meets it: real JupyterLab, in headless Chromium."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pandas as pd
import pytest
from explorer_study import HOSTILE, write_study
from playwright.sync_api import expect, sync_playwright

from helpers.workspace import BUNDLED

pytestmark = pytest.mark.program("chromium")

REASONBOOK = [sys.executable, "-m", "helpers"]
PATIENCE = 600  # seconds; a step takes a few, but the machine may be busy


@contextmanager
def chromium():
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[
                "--no-sandbox",
                "--disable-gpu",
                "--disable-background-networking",
                only_loopback,
            ],
        )
        page = browser.new_page(viewport={"width": 1500, "height": 1100})
        page.set_default_timeout(1000 * PATIENCE)
        expect.set_options(timeout=1000 * PATIENCE)
        yield page
        browser.close()


@contextmanager
def jupyterlab(command, home):
    """Run `command` with Jupyter settings of its own, and give the address that it serves."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        server = {"ip": "127.0.0.1", "port": free.getsockname()[1], "open_browser": False}
    # The user's own "python3" kernel is another Python, as it often is.
    (kernel := home / "kernels" / "python3").mkdir(parents=True)
    (kernel / "kernel.json").write_text('{"argv": ["false"], "display_name": "Another"}')
    settings = {"ServerApp": server, "LabApp": {"open_browser": False}}
    (home / "jupyter_server_config.json").write_text(json.dumps(settings))
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | dict.fromkeys(folders, str(home))
    environment["JUPYTER_PREFER_ENV_PATH"] = "0"
    with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL) as process:
        try:
            yield _address(process, home)
        finally:
            process.terminate()
            process.wait(PATIENCE)
    assert process.returncode == 0


def _address(process, home):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        for path in home.glob("jpserver-*.json"):
            with suppress(ValueError, OSError):
                server = json.loads(path.read_bytes())
                socket.create_connection(("127.0.0.1", server["port"])).close()
                return f"{server['url']}?token={server['token']}"
        time.sleep(0.2)
    pytest.fail("JupyterLab did not start")


def run_all(page, address):
    page.goto(address)
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Python 3 (reasonbook) | Idle")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    page.locator(".rb-card, .widget-text, .jp-RenderedText:has-text('Traceback')").first.wait_for()
    assert "Traceback" not in page.inner_text("#jp-main-dock-panel")


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def test_a_label_made_in_jupyterlab_outlives_it_and_reaches_the_report(tmp_path):
    study, out = write_study(tmp_path), tmp_path / "out"
    on_study = [str(study), "--out", str(out)]
    notebook = BUNDLED / "notebooks" / "interactive" / "explore_failures.ipynb"
    committed = notebook.read_bytes()

    with chromium() as page:
        explorer = page.locator(".rb-explorer")
        with jupyterlab([*REASONBOOK, "explore", *on_study], tmp_path / "first") as address:
            run_all(page, address)
            expect(explorer).to_contain_text("Reply 1 of 4")
            explorer.get_by_label("Pattern").select_option("all models wrong")
            expect(explorer).to_contain_text("Reply 1 of 2")
            expect(explorer).to_contain_text(f"Pick one. {HOSTILE}")
            explorer.get_by_label("Pattern").select_option("any")
            explorer.get_by_label("Model", exact=True).select_option("ada")
            enter(page, "Text", "fifty degrees")
            expect(explorer.locator("option", has_text="triangle")).to_have_count(2)
            explorer.locator("option", has_text="✓ triangle").click()
            expect(explorer).to_contain_text("Reply 2 of 2")
            explorer.get_by_role("button", name="Previous").click()
            expect(explorer.locator(".rb-reply")).to_contain_text(HOSTILE)

            expect(explorer.locator("mark")).to_have_text("C")
            expect(explorer.locator("img")).to_have_js_property("naturalWidth", 240)
            above, below = (n.bounding_box() for n in explorer.locator("mfrac mn").all())
            assert above["y"] < below["y"]
            audio = explorer.locator("audio")
            audio.evaluate("sound => sound.play()")
            expect(audio).to_have_js_property("duration", 2)
            expect(audio).not_to_have_js_property("currentTime", 0)

            enter(page, "Your name", "Ann")
            explorer.get_by_role("button", name="calculation").click()
            explorer.get_by_label("Verdict").select_option("overrule: right")
            enter(page, "Note", "halved too late")
            line = "Ann: calculation · verdict: right · halved too late"
            expect(explorer.locator(".rb-label")).to_have_text(line)
            assert page.evaluate("window.hacked") is None
            page.goto("about:blank")

        with jupyterlab([*REASONBOOK, "explore", *on_study], tmp_path / "second") as address:
            run_all(page, address)
            explorer.get_by_label("Labels").select_option("labelled by me")
            expect(explorer).to_contain_text("Reply 1 of 1")
            expect(explorer.locator(".rb-label")).to_have_text(line)
            expect(explorer.get_by_label("Note")).to_have_value("halved too late")
            page.goto("about:blank")

        subprocess.run([*REASONBOOK, "paper", *on_study, "--only", "13"], check=True)
        page.goto((out / "build" / "report.html").as_uri())
        expect(page.locator("body")).to_contain_text("People gave a type to 1 failure(s): calc")
        page.get_by_text("Cases from mine").click()
        expect(page.locator(".rb-label")).to_have_text(line)
        assert page.evaluate("window.hacked") is None

    types = pd.read_csv(out / "figures" / "tables" / "error_types.csv")
    counted = types[["source", "model", "error_type", "count"]].to_numpy().tolist()
    assert counted == [["people", "ada", "calculation", 1]]
    scored = pd.read_csv(out / "figures" / "tables" / "accuracy.csv")
    ada = scored.query("model == 'ada' and condition == 'base'").set_index("scorer")["correct"]
    assert (ada["rules"], ada["reviewed"]) == (2, 3)
    assert notebook.read_bytes() == committed
