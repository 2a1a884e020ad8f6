"""Running the notebooks on scores, people and hard items alone, in this process."""

import io
import json
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from helpers.benchmarks import load_benchmarks
from helpers.book import open_book
from helpers.models.inference import collect
from helpers.report.chapter import Chapter, read_parts
from helpers.scoring import is_right
from helpers.scoring.frames import score_humans, score_replies
from helpers.workspace import BUNDLED


@dataclass
class Outcome:
    out: Path
    text: str = ""
    figures: list = field(default_factory=list)

    def table(self, name):
        return pd.read_csv(self.out / "figures" / "tables" / f"{name}.csv")


def run_study(study, out, numbers=("04", "05"), **parameters):
    book = open_book(str(study), str(out), notebook="01_data")
    benchmarks = load_benchmarks(book.study, book.workspace).benchmarks
    replies = [reply for benchmark in benchmarks.values() for reply in benchmark.published]
    if book.study.models:
        replies += collect(book.runner, benchmarks, book.templates, is_right).replies
        book.runner.close()
    book.keep_benchmarks(benchmarks, {})
    book.build.save("scores.parquet", score_replies(benchmarks, replies))
    book.build.save("humans.parquet", score_humans(benchmarks))
    book.build.save_replies("replies.parquet", replies)
    book.build.save("models.json", sorted({reply.model for reply in replies}))

    outcome = Outcome(out)

    def inspect(self, figure, name, caption, **_):
        outcome.figures.append(name)
        assert_no_nan(figure)
        plt.close(figure)

    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()):
        patch.setattr(Chapter, "figure", inspect)  # saving one takes a second or more
        for number in numbers:
            (notebook,) = (BUNDLED / "notebooks").glob(f"{number}_*.ipynb")
            scope = {}
            for cell in json.loads(notebook.read_bytes())["cells"]:
                if cell["cell_type"] == "code":
                    exec(compile("".join(cell["source"]), notebook.name, "exec"), scope)
                if cell["metadata"].get("tags"):
                    scope |= {"study": str(study), "out": str(out), **parameters}
    entries = [entry for part in read_parts(book.workspace).values() for entry in part["entries"]]
    outcome.text = "\n".join(entry["text"] for entry in entries if "text" in entry)
    return outcome


def assert_no_nan(figure):
    for ax in figure.axes:
        points = [line.get_xydata() for line in ax.lines]
        for marks in ax.collections:
            points += [np.ma.filled(marks.get_offsets(), np.nan)]
            points += [path.vertices for path in marks.get_paths()]
        assert all(np.isfinite(each).all() for each in points)
        labels = [ax.get_title("left"), *(text.get_text() for text in ax.texts)]
        assert not any("nan" in label.lower() for label in labels)
