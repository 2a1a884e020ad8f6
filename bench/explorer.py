"""How long a step of the explorer takes at 100,000 replies.

A step is timed in Python, from a control's change until every widget holds its new content. The
replies are made up, since only their size matters: about 1,200 characters with 16 formulas each.
"""

import random
import statistics
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import soundfile
from PIL import Image, ImageDraw

from helpers.book import open_book
from helpers.records import Benchmark, Item, Media, Reply
from helpers.review.widgets import Explorer
from helpers.review.widgets.explorer import COMPARISONS
from helpers.scoring.frames import score_humans, score_replies

ITEMS, ROUNDS, LIMIT_MS = 2500, 9, 200
MODELS = [f"model-{number}" for number in range(10)]
CONDITIONS = ["base", "cot", "text_only", "caption_only"]
WORDS = ["the", "angle", "so", "we", "find", "that", "side", "equals", "then", "triangle", "is"]


def make_workspace(folder, draw):
    picture = Image.new("RGB", (640, 480), "white")
    ImageDraw.Draw(picture).polygon([(40, 440), (600, 440), (40, 40)], outline="black", width=3)
    picture.save(folder / "figure.png")
    soundfile.write(folder / "voice.wav", np.sin(np.arange(160_000) / 6) / 3, 16_000, "PCM_16")
    items = [
        Item(
            str(number),
            draw.choice("ABCD"),
            "choice",
            question=rf"Find $\angle A$ in figure {number}.",
            options=("30", "40", "50", "60"),
            # A key of its own, so that no step finds its media in a cache.
            image=Media("image", str(number), "figure", (folder / "figure.png").resolve),
            audio=Media("audio", str(number), "voice", (folder / "voice.wav").resolve),
            skills=(f"skill-{number % 8}",),
            human_accuracy=draw.random(),
        )
        for number in range(ITEMS)
    ]
    answers = [
        Reply("bench", item.id, model, f"Answer: {draw.choice('ABCD')}", condition)
        for item in items
        for model in MODELS
        for condition in CONDITIONS
    ]
    steps = [
        rf"{' '.join(draw.choices(WORDS, k=10))} $x_1 = \frac{{{number}}}{{7}}$."
        for number in range(100_000)
    ]
    replies = [
        replace(reply, response="\n".join([*draw.choices(steps, k=16), reply.response]))
        for reply in answers
    ]
    (study := folder / "study.yaml").write_text("benchmarks: [bench]")
    book = open_book(str(study), str(folder), notebook="01_data")
    book.keep_benchmarks({"bench": Benchmark("bench", items)}, {})
    book.build.save_replies("replies.parquet", replies)
    book.build.save("scores.parquet", score_replies(book.benchmarks, answers))
    book.build.save("humans.parquet", score_humans(book.benchmarks))
    book.build.save("media.pickle", {})
    return open_book(str(study), str(folder))


def timed(step):
    """The median and the slowest of ROUNDS steps, and the median CPU time, in milliseconds."""
    walls, cpus = [], []
    for turn in range(ROUNDS):
        wall, cpu = time.perf_counter(), time.process_time()
        step(turn)
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (time.process_time() - cpu))
    return statistics.median(walls), max(walls), statistics.median(cpus)


def measure(explorer):
    def cycling(control, values):
        before = control.value
        times = timed(lambda turn: setattr(control, "value", values[turn % len(values)]))
        control.value = before
        return times

    def next_reply(turn):
        explorer.moves["+50"].click()  # far enough for another item and another page

    filters, form = explorer.filters, explorer.form
    form.name.value = "bench"
    texts = [" ".join(pair) for pair in pairwise(WORDS)]
    yield "open a reply", timed(next_reply)
    yield "filter by model", cycling(filters["model"], MODELS)
    yield "choose a benchmark", cycling(filters["benchmark"], ["bench", ""])
    yield "filter by skill", cycling(filters["skill"], explorer.finder.choices["skill"])
    yield "filter by pattern", cycling(filters["pattern"], list(explorer.finder.patterns))
    yield "search, many hits", cycling(filters["text"], texts)
    yield "search, no hit", cycling(filters["text"], [f"{text} square" for text in texts])
    filters["status"].value = "not correct"
    yield "save a label", cycling(form.error_type, form.error_type.options[1:])
    for view in list(COMPARISONS)[:2]:
        explorer.view.value = view
        yield f"compare {view.lower()}", timed(next_reply)


def main():
    with tempfile.TemporaryDirectory() as folder:
        book = make_workspace(Path(folder), random.Random(0))
        started = time.process_time()
        explorer = Explorer(book)
        opening = time.process_time() - started
        size = explorer.casebook.replies["response"].str.len().sum() / 1e6
        print(f"{len(explorer.casebook.scores):,} replies, {size:.0f} MB")
        print(f"Opening takes {opening:.1f} CPU-s. Steps, in ms:")
        print(f"{'':<26}{'median':>8}{'slowest':>9}{'CPU':>6}{f'median / {LIMIT_MS}':>14}")
        missed = False
        for name, (median, slowest, cpu) in measure(explorer):
            missed |= median > LIMIT_MS
            print(f"{name:<26}{median:8.0f}{slowest:9.0f}{cpu:6.0f}{median / LIMIT_MS:14.2f}")
    return int(missed)
