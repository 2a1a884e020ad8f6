"""What one notebook gives to the paper: sentences, figures, tables and headline numbers."""

import html
import json
import re
import sys
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from IPython.display import HTML, Image, display
from matplotlib import rc_context

from helpers.report.names import Names
from helpers.report.sentences import first_of
from helpers.report.style import LABELS, lay_out, make_room, pdf_fonts
from helpers.report.table_description import Heading, Table, html_table
from helpers.report.table_fitting import as_html, fit
from helpers.report.tables import for_readers, gathered, to_latex, write_csv
from helpers.report.venues import page_of
from helpers.study.exhibit_spec import check_name
from helpers.workspace import Workspace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROWS_IN_NOTEBOOK, ROWS_IN_REPORT = 30, 400
_QUICK = {"compress_level": 3}  # half the time, for a file 3% larger


def file_name(*words: object) -> str:
    """Words joined into a name that is safe as a file's, and stays apart from other names."""
    text = "_".join(map(str, words))
    plain = re.sub(r"[^\w.-]+", "-", text).strip(".-")[:100]
    return plain if plain == text else f"{plain}-{zlib.crc32(text.encode()):08x}"


def _draw(figure: "Figure", stem: Path, caption: str, dpi: int = 170) -> None:
    import matplotlib.pyplot as plt

    figure.set_dpi(dpi)
    lay_out(figure)
    with rc_context({"figure.constrained_layout.use": False}), pdf_fonts(figure):
        figure.savefig(f"{stem}.png", dpi=dpi, metadata={"Software": None}, pil_kwargs=_QUICK)
        figure.savefig(
            f"{stem}.pdf", metadata=dict.fromkeys(["CreationDate", "Producer", "Creator"])
        )
    plt.close(figure)
    display(Image(f"{stem}.png", width=int(figure.get_figwidth() * 120)))
    _show("", caption)


def _show(table: str, caption: str) -> None:
    display(HTML(f'{table}<p class="tex2jax_ignore"><i>{html.escape(caption)}</i></p>'))


class Chapter:
    """Everything is shown in the notebook, and listed in build/parts/NOTEBOOK.json for the report.

    An output in `kept` needs a source that is missing. The committed file stays as it is, and
    what could be made without the source goes to build/partial/.
    """

    def __init__(self, workspace: Workspace, notebook: str, title: str) -> None:
        self.workspace = workspace
        self.notebook = notebook
        self.kept: Collection[str] = ()
        self.known: Collection[str] | None = None  # with a source missing, what a full run made
        self.names, self.venue = Names(), "acl"
        self.covered: Sequence[str] = ()  # the benchmarks of an output that does not name its own
        self._about: dict[str, Any] = {"title": title, "incomplete": False}
        self._entries: dict[object, str] = {}  # as JSON, since the file is written again with each
        self._save()

    def use_names(self, names: Names, venue: str) -> None:
        """How ids are printed from now on, in figures too, and the page that exhibits must fit."""
        self.names, self.venue = names, venue
        LABELS.names = names

    def say(self, text: str) -> None:
        """A paragraph of plain text."""
        display(HTML(f'<p class="tex2jax_ignore mathjax_ignore">{html.escape(text)}</p>'))
        self._add(kind="text", text=text)

    def warn(self, text: str) -> None:
        """A sentence for the terminal and for the top of the report."""
        print(f"Warning: {text}", file=sys.stderr)
        self._add(kind="warning", text=text)

    def markup(self, fragment: str) -> None:
        """HTML that the caller has escaped. It goes to the report, and never into figures/."""
        display(HTML(fragment))
        self._add(kind="markup", html=fragment)

    def number(
        self, name: str, value: str | Mapping[str, str], *, benchmarks: Iterable[str] | None = None
    ) -> None:
        """A headline number as it should be printed, or numbers by their keys for `\\rb`."""
        self._add(kind="number", name=name, value=value, benchmarks=self._covers(benchmarks))

    def figure(
        self, figure: "Figure", name: str, caption: str, *, benchmarks: Iterable[str] | None = None
    ) -> None:
        """Write NAME.pdf and NAME.png. `benchmarks` are those that the figure needs."""
        name = file_name(name)
        make_room(figure)
        _draw(figure, self._place(name), caption)
        self._output("figure", name, caption, benchmarks, inches=figure.get_figwidth())

    def table(
        self,
        frame: pd.DataFrame,
        name: str,
        caption: str,
        *,
        shown: pd.DataFrame | None = None,
        percent: Iterable[str] = (),
        benchmarks: Iterable[str] | None = None,
    ) -> None:
        """Write tables/NAME.csv from `frame`, and NAME.tex from `shown` if readers need less.

        Columns named like accuracy, and those in `percent`, are fractions shown in percent.
        """
        name = f"tables/{file_name(name)}"
        stem = self._place(name)
        readable = self._readable(frame, shown, percent)
        write_csv(frame, Path(f"{stem}.csv"))
        Path(f"{stem}.tex").write_text(to_latex(readable, caption), encoding="utf-8", newline="\n")
        rows = readable.head(ROWS_IN_REPORT).to_numpy().tolist()
        preview = html_table(Table.of(readable.columns, rows[:ROWS_IN_NOTEBOOK]).grid(), [])
        _show(preview, caption + first_of(ROWS_IN_NOTEBOOK, len(readable), "rows", "shown"))
        if benchmarks is None and "benchmark" in frame:
            benchmarks = frame["benchmark"].unique()
        content = {"columns": list(readable.columns), "rows": rows, "length": len(readable)}
        self._output("table", name, caption, benchmarks, **content)

    def exhibit(
        self,
        frame: pd.DataFrame,
        name: str,
        caption: str,
        *,
        title: str = "",
        shown: pd.DataFrame | Table | None = None,
        groups: str | None = None,
        percent: Iterable[str] = (),
        figure: "Figure | Sequence[Figure] | None" = None,
        figure_caption: str = "",
        answers: str = "",
        width: str | None = None,
        benchmarks: Iterable[str] | None = None,
    ) -> None:
        """Add a table or a figure to the paper, as figures/paper/NAME with `frame` as its CSV.

        The table is `shown`, or `frame` if there is no figure, fitted to the venue. Its column
        `groups` gathers rows under headings. Several figures are the parts of one.
        """
        check_name(name)
        name = f"paper/{name}"
        stem, page = self._place(name), page_of(self.venue)
        write_csv(frame, Path(f"{stem}.csv"))
        figures = list(figure) if isinstance(figure, Sequence) else [figure] if figure else []
        caption, figure_caption = (
            text if text.startswith(title) else f"{title.rstrip('.')}. {text}"
            for text in (caption, figure_caption or caption)
        )
        entry: dict[str, Any] = {"suffixes": [".csv"], "html": "", "cells": [], "figures": []}
        if shown is not None or not figures:
            if not isinstance(shown, Table):
                text = self._readable(frame, shown, percent)
                heading = groups and groups.replace("_", " ")
                text = gathered(text, heading) if heading else text
                sections = text.pop(heading) if heading else [""] * len(text)
                rows = zip(text.to_numpy(), sections, strict=True)
                shown = Table.of(text, ([Heading(row[0], group), *row[1:]] for row, group in rows))
            layout = fit(shown, page, width)
            about = f"Answers {answers}. " * bool(answers) + caption
            Path(f"{stem}.tex").write_text(layout.latex(about), encoding="utf-8", newline="\n")
            entry["suffixes"].append(".tex")
            entry["html"] = "\n".join(as_html(shown, entry["cells"]))
            entry |= {"wide": layout.wide, "tall": layout.is_taller_than(page)}
            _show(entry["html"], caption)
        for part, drawing in enumerate(figures, 1):
            suffix = f".part{part}" * (part > 1)
            _draw(drawing, Path(f"{stem}{suffix}"), figure_caption, dpi=240)
            entry["suffixes"] += [f"{suffix}.pdf", f"{suffix}.png"]
            entry["figures"].append({"suffix": suffix, "inches": float(drawing.get_figwidth())})
        if benchmarks is None and "benchmark" in frame:
            benchmarks = set(frame["benchmark"]) & set(self.covered) or None
        entry |= {"title": title, "answers": answers, "figure_caption": figure_caption}
        self._output("exhibit", name, caption, benchmarks, **entry)

    def _readable(
        self, frame: pd.DataFrame, shown: pd.DataFrame | None, percent: Iterable[str]
    ) -> pd.DataFrame:
        ids = set(self.names.models)
        if shown is not None:  # a pivoted table's headings are values of the long one
            for column in frame.columns.intersection(["model", "condition", "group", "label"]):
                ids.update(set(map(str, frame[column].unique())) - set(frame.columns))
        return for_readers(frame if shown is None else shown, percent, self.names, ids)

    def ablations(self, differences: pd.DataFrame) -> None:
        """Hand rows of `against_baseline` to 15_figures, which gathers them in ablations.csv."""
        self._add(kind="ablations", rows=differences.to_dict("records"))

    def run_again_next_time(self) -> None:
        """Some call failed, so this notebook is not up to date even if nothing changes."""
        self._about["incomplete"] = True
        self._save()

    def hand_over(self) -> None:
        """All that later notebooks read is saved, so they may start while this one goes on."""
        self._about["handed_over"] = True
        self._save()

    def _place(self, name: str) -> Path:
        is_partial = name in self.kept or (self.known is not None and name not in self.known)
        folder = self.workspace.build / "partial" if is_partial else self.workspace.figures
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        return folder / name

    def _covers(self, benchmarks: Iterable[str] | None) -> list[str]:
        return sorted(set(self.covered if benchmarks is None else benchmarks))

    def _output(
        self, kind: str, name: str, caption: str, benchmarks: Iterable[str] | None, **content: Any
    ) -> None:
        stem = self._place(name).relative_to(self.workspace.root).as_posix()
        covers = self._covers(benchmarks)
        self._add(kind=kind, name=name, caption=caption, stem=stem, benchmarks=covers, **content)

    def _add(self, **entry: Any) -> None:
        text = json.dumps(entry, ensure_ascii=False)
        # A cell that is run again replaces its output.
        self._entries[(entry["kind"], entry["name"]) if "name" in entry else text] = text
        self._save()

    def _save(self) -> None:
        if self.notebook:  # an interactive notebook has no chapter in the report
            path = self.workspace.build / "parts" / f"{self.notebook}.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            opening, entries = json.dumps(self._about)[:-1], ", ".join(self._entries.values())
            path.write_text(f'{opening}, "entries": [{entries}]}}', encoding="utf-8")


def read_parts(workspace: Workspace) -> dict[str, dict[str, Any]]:
    """Every notebook's chapter, in reading order."""
    paths = sorted((workspace.build / "parts").glob("*.json"))
    return {path.stem: json.loads(path.read_bytes()) for path in paths}


def entries_of(parts: Mapping[str, Any], kind: str) -> list[dict[str, Any]]:
    """Those of one kind, such as "table": in reading order, except that the claims come first."""
    found = [entry for part in parts.values() for entry in part["entries"] if entry["kind"] == kind]
    return sorted(found, key=lambda entry: entry.get("name") != "paper/claims")
