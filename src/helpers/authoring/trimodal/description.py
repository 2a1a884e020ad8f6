"""MathAll's description of its data: Table 4, and the lengths of Figures 7 and 8."""

import re
from collections import Counter
from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from helpers.records import Item
from helpers.report.style import INK, PAGE, PALETTE


def word_count(text: str) -> int:
    """A Chinese character counts as a word."""
    return len(re.findall(r"[\u4e00-\u9fff]|[^\s\u3000-\u9fff\uff00-\uffef]+", text))


def data_statistics(items: Sequence[Item]) -> pd.DataFrame:
    """Items by subject, as shares of all; then keys by letter, as shares of the multiple choice."""
    subjects = Counter(item.groups["subject"] for item in items if item.groups.get("subject"))
    keys = [item.answer for item in items if item.options]
    letters = Counter(key if key in tuple("ABCD") else "other" for key in keys)
    rows = [("all questions", len(items), len(items))]
    rows += [(f"subject: {name}", count, len(items)) for name, count in subjects.most_common()]
    rows += [("multiple choice", len(keys), len(items))]
    rows += [(f"answer {name}", letters[name], len(keys)) for name in [*"ABCD", "other"]]
    shares = [(name, count, count / among) for name, count, among in rows if among]
    return pd.DataFrame(shares, columns=["statistic", "items", "share"])


def length_figure(items: Sequence[Item]) -> Figure:
    lengths = {
        "Problem text": [word_count(f"{item.context} {item.question}") for item in items],
        "Speech": [word_count(item.transcript) for item in items if item.transcript],
    }
    figure, axes = plt.subplots(1, 2, figsize=(PAGE, 1.8))
    for ax, (name, words) in zip(axes, lengths.items(), strict=True):
        ax.set(title=f"{name} (n={len(words):,})", xlabel="Words", ylabel="Items")
        if words:
            width = 1 + max(words) // 40
            edges = np.arange(0, max(words) + width + 1, width) - 0.5
            ax.hist(words, edges.tolist(), color=PALETTE[5], edgecolor="white", linewidth=0.4)
            ax.axvline(mean := float(np.mean(words)), color=INK, linestyle="--", linewidth=0.9)
            ax.set_title(f"mean {mean:.1f} (dashed)", loc="right", fontweight="normal")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(6, integer=True))
    return figure
