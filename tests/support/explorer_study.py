"""A small study with an image and audio, and quick ways to take it through the notebooks."""

import json

import numpy as np
import pandas as pd
import soundfile
import yaml
from PIL import Image, ImageDraw

from helpers.benchmarks import load_benchmarks
from helpers.book import open_book
from helpers.models.inference import collect
from helpers.scoring import is_right
from helpers.scoring.frames import score_humans, score_replies
from helpers.scoring.scorers import choose, chosen_scorers, scorer_labels
from helpers.workspace import BUNDLED

HOSTILE = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script>'
OPTIONS = ["30", "40", "50"]
ITEMS = [
    {"id": "triangle", "question": r"Find $\angle A$.", "answer": "B", "skills": ["angles"],
     "image": "figure.png", "audio": "voice.wav", "transcript": "Angle B is fifty degrees.",
     "caption": "A right triangle", "subject": "geometry"},
    {"id": "sum", "question": "What is 10 + 20?", "answer": "A", "subject": "arithmetic"},
    {"id": "hard", "question": f"Pick one. {HOSTILE}", "answer": "C", "subject": "arithmetic"},
    {"id": "easy", "question": "What is 25 + 25?", "answer": "C", "subject": "arithmetic"},
]  # fmt: skip
REPLIES = [
    ("triangle", "ada", "base", rf"So $\frac{{100}}{{2}} = 50$. {HOSTILE}" + "\nAnswer: C"),
    ("triangle", "bob", "base", "Answer: B"),
    ("triangle", "ada", "text_only", "Answer: B"),
    ("sum", "ada", "base", "Answer: A"),
    ("sum", "bob", "base", "Hmm, Übung."),
    ("sum", "ada", "text_only", "Answer: A"),
    ("hard", "ada", "base", "Answer: A"),
    ("hard", "bob", "base", "Answer: B"),
    ("easy", "ada", "base", "Answer: C"),
    ("easy", "bob", "base", "Answer: C"),
]


def write_study(folder, *, items=ITEMS, replies=REPLIES, **keys):
    picture = Image.new("RGB", (240, 160), "white")
    ImageDraw.Draw(picture).polygon([(20, 140), (220, 140), (20, 20)], outline="black")
    picture.save(folder / "figure.png")
    soundfile.write(folder / "voice.wav", 0.3 * np.sin(np.arange(32_000) / 6), 16_000, "PCM_16")
    columns = ["id", "model", "condition", "response"]
    files = {
        "items": [{"options": OPTIONS} | item for item in items],
        "replies": [dict(zip(columns, reply, strict=True)) for reply in replies],
    }
    for name, rows in files.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    study = {
        "benchmarks": [{"name": "mine", "path": "items.jsonl"}],
        "responses": [{"benchmark": "mine", "path": "replies.jsonl"}] * bool(replies),
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study | keys))
    return folder / "study.yaml"


def scored_book(study, out=None):
    """What notebooks 01 to 03 hand on, without their kernels and figures."""
    out = str(out or study.parent / "out")
    book = open_book(str(study), out, notebook="01_data")
    book.keep_benchmarks(load_benchmarks(book.study, book.workspace).benchmarks, {})
    collected = collect(book.runner, book.benchmarks, book.templates, is_right)
    book.runner.close()
    book.build.save_replies("replies.parquet", collected.replies, then="imported.parquet")
    book.build.save("media.pickle", collected.media)
    scores = score_replies(book.benchmarks, book.build.each_reply())
    choose(scores, chosen_scorers(book.benchmarks, book.study))
    book.build.save("scores.parquet", scores)
    book.build.save("scorers.json", scorer_labels(scores, book.study, pd.DataFrame()))
    book.build.save("humans.parquet", score_humans(book.benchmarks))
    return open_book(str(study), out)


def analyse(book):
    """Run 13_error_analysis in this process, and return its entries for the report."""
    names = {}
    notebook = json.loads((BUNDLED / "notebooks" / "13_error_analysis.ipynb").read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
            names |= {"study": str(book.study_path), "out": str(book.workspace.root)}
    part = book.workspace.build / "parts" / "13_error_analysis.json"
    return json.loads(part.read_bytes())["entries"]
