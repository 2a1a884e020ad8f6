"""Studies of any size with long names, and a check that their exhibits fit every venue."""

import re
import subprocess

import numpy as np
import pandas as pd
import yaml
from explorer_study import scored_book

from helpers.book import open_book
from helpers.report.chapter import Chapter, read_parts
from helpers.report.exhibits.exhibit import Exhibit
from helpers.report.exhibits.material import Material
from helpers.report.exhibits.paper_plan import KINDS, planned
from helpers.report.exhibits.paper_tex import write_paper
from helpers.report.venues import VENUES
from helpers.workspace import Workspace


def long_name(stem, at):
    """Sixty characters, which differ only in the middle: with hyphens, spaces or neither."""
    join = "-_ W"[at % 4]
    return (
        join.join([stem, "Organisation/Wide", "Model", f"{at:02}B", *["Instruct"] * 4])[:59] + "x"
    )


def write_study(folder, models, groups, **keys):
    """Two conditions, people's rates, and two items a group."""
    rng, size = np.random.default_rng(0), 2 * groups
    items = pd.DataFrame({"id": range(size), "question": [f"{at} + 0?" for at in range(size)]})
    items = items.assign(A="w", B="x", C="y", D="z", answer=rng.choice(list("ABCD"), size))
    items["subject"] = [long_name("Group", at % groups) for at in range(size)]
    items["human_accuracy"] = rng.random(size).round(2)
    runs = [
        items[["id"]].assign(
            model=long_name("Model", at),
            condition=condition,
            response=items["answer"].where(rng.random(size) < (at + gain) / (models + 1), "B"),
        )
        for at in range(models)
        for condition, gain in [("base", 0.5), (long_name("If", 1), 1), (long_name("If", 3), 0)]
    ]
    folder.mkdir(parents=True, exist_ok=True)
    items.to_csv(folder / "items.csv", index=False)
    pd.concat(runs).to_csv(folder / "replies.csv", index=False)
    study = {
        "benchmarks": [{"name": "mine", "path": "items.csv"}],
        "responses": [{"benchmark": "mine", "path": "replies.csv"}],
        "names": {"mine": long_name("Benchmark", 3)},
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study | keys), encoding="utf-8")
    return folder / "study.yaml"


def scored(study):
    book = scored_book(study)
    book.build.save("models.json", list(book.scores()["model"].unique()))


def overflows(log):
    return re.findall(r"Overfull \\[hv]box.*|Float too large.*", log.read_text("latin-1"))


def is_clipped(figure):
    drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    return max(-drawn.x0, -drawn.y0, drawn.x1 - width, drawn.y1 - height) > 0.02  # inches


def assert_fits_every_venue(study, out, scratch):
    """Lay out the exhibits of a built workspace for each size of page, and compile them."""
    book = open_book(str(study), str(out))
    book.study.paper = [spec for spec in book.study.paper if spec.kind != "cases"]
    exhibits = []
    for venue in {page: venue for venue, page in VENUES.items()}.values():
        chapter = Chapter(Workspace(scratch / venue), "15_figures", "")
        chapter.use_names(book.names, venue)
        chapter.covered, book.study.venue = book.covered, venue
        material = Material(book, chapter)
        exhibits = exhibits or list(planned(material))
        for exhibit in exhibits:
            exhibit.material = material
            if exhibit.figures:  # only a figure is made for its venue
                KINDS[exhibit.spec.kind](exhibit := Exhibit(material, exhibit.spec))
            exhibit.write()
            assert not any(map(is_clipped, exhibit.figures)), (venue, exhibit.spec.name)
        assert write_paper(chapter.workspace, book.study, read_parts(chapter.workspace)), venue
        assert overflows(chapter.workspace.build / "latex" / "paper.log") == [], venue
        for table in (chapter.workspace.figures / "paper").glob("*.tex"):
            text = table.read_text(encoding="utf-8")
            assert min(map(int, re.findall(r"\\fontsize\{(\d+)", text)), default=7) >= 7
            assert not re.search(r"\\(resizebox|scalebox|rotatebox|tiny)", text)


def compiled(folder, body, preamble=""):
    """pdfLaTeX's log. The document loads nothing but booktabs."""
    source = rf"\documentclass{{article}}\usepackage{{booktabs}}{preamble}\begin{{document}}{body}"
    (folder / "paper.tex").write_text(source + "\n\\end{document}\n", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-1500:]
    return log
