"""figures/paper/paper.tex, which holds every exhibit under its caption, and build/paper.pdf."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from helpers.report.chapter import entries_of
from helpers.report.latex import UNDERSCORE, latex_file, latex_text
from helpers.report.table_description import BREAK
from helpers.report.venues import POINTS_AN_INCH, Page, page_of
from helpers.study import Study
from helpers.workspace import Workspace

_PREAMBLE = r"""\documentclass[%(size)dpt]{article}
\usepackage{booktabs,graphicx}
\extrafloats{500}
\IfFileExists{ptmr7t.tfm}{\renewcommand{\rmdefault}{ptm}}{}
\setlength{\textwidth}{%(width)gpt}\setlength{\textheight}{%(height)gpt}
\setlength{\oddsidemargin}{\dimexpr(\paperwidth-\textwidth)/2-1in}
\setlength{\topmargin}{\dimexpr(\paperheight-\textheight)/2-1in-\headheight-\headsep}
\setlength{\belowcaptionskip}{6pt}\setlength{\floatsep}{20pt}
\renewcommand{\topfraction}{1}\renewcommand{\bottomfraction}{1}\renewcommand{\textfraction}{0}
\setcounter{topnumber}{9}\setcounter{bottomnumber}{9}\setcounter{totalnumber}{9}
\makeatletter
\setlength{\@fptop}{0pt}\setlength{\@fpsep}{20pt}
\long\def\@makecaption#1#2{\vskip\abovecaptionskip
  {\small\raggedright #1: #2\par}\vskip\belowcaptionskip}
%% A table that is taller than a page cannot float, so its parts follow its caption.
\newenvironment{talltable}{\par\def\@captype{table}\centering}{\clearpage}
\makeatother
\InputIfFileExists{../numbers.tex}{}{}"""


def write_paper(
    workspace: Workspace, study: Study, parts: Mapping[str, Any], kept: Collection[str] = ()
) -> Path | None:
    """The PDF, if pdflatex is installed. The claims come first, and the rest in their order.

    With a source missing, the committed paper.tex stays, and is compiled with the committed files.
    """
    source, pdf = workspace.figures / "paper" / "paper.tex", workspace.build / "paper.pdf"
    pdf.unlink(missing_ok=True)
    is_kept = source.is_file() and any(name.startswith("paper/") for name in kept)
    exhibits = {
        e["name"]: e for e in entries_of(parts, "exhibit") if e["stem"].startswith("figures/")
    }
    if not is_kept and not exhibits:
        source.unlink(missing_ok=True)
        return None
    if not is_kept:
        text = paper_source(list(exhibits.values()), study.title or "", study.venue)
        source.write_text(text, encoding="utf-8", newline="\n")
    return _compiled(source, pdf)


def paper_source(exhibits: list[dict[str, Any]], title: str, venue: str) -> str:
    page = page_of(venue)
    sizes = {"size": page.type_size, "width": page.width, "height": page.height}
    lines = [_PREAMBLE % sizes, UNDERSCORE, r"\begin{document}"]
    lines += [rf"{{\centering\Large\bfseries {_prose(title)}\par}}"] * bool(title)
    for _, answering in groupby(exhibits, lambda entry: entry["answers"].partition(",")[0]):
        for at, entry in enumerate(answering):
            lines += [r"\clearpage"] * bool(at and entry.get("tall"))
            lines += [f"\n{block}" for block in _blocks(entry, page)]
        lines.append(r"\clearpage")
    comment = f"Every exhibit, on a page of the size that {venue} has. Compile it in this folder."
    return latex_file(comment, [*lines, "", r"\end{document}"])


def _blocks(entry: Mapping[str, Any], page: Page) -> Iterator[str]:
    """Each can be copied into a paper as it is: a starred float spans both columns."""
    name = entry["name"].removeprefix("paper/")
    answers = rf"\textbf{{Answers {_prose(entry['answers'])}.}} " * bool(entry["answers"])
    if ".tex" in entry["suffixes"]:
        kind = "talltable" if entry["tall"] else "table" + "*" * entry["wide"]
        caption = rf"\caption{{{answers}{_prose(entry['caption'])}}}\label{{tab:{name}}}"
        yield _float(kind, caption, rf"\input{{./{name}.tex}}")
    for part, figure in enumerate(entry["figures"], 1):
        width = min(page.width, round(figure["inches"] * POINTS_AN_INCH, 1))
        size = rf"width={width:g}pt,height=0.89\textheight,keepaspectratio"
        text = entry["title"] if part > 1 else entry["figure_caption"]
        count = len(entry["figures"])
        caption = answers + _prose(text + f" Part {part} of {count}." * (count > 1))
        stem = name + figure["suffix"]
        yield _float(
            "figure" + "*" * (width > page.column),
            rf"\includegraphics[{size}]{{./{stem}.pdf}}",
            rf"\caption{{{caption}}}\label{{fig:{stem}}}",
        )


def _float(kind: str, *lines: str) -> str:
    opening = rf"\begin{{{kind}}}" + "[!htp]\n\\centering" * (kind != "talltable")
    return "\n".join([opening, *lines, rf"\end{{{kind}}}"])


def _prose(text: str) -> str:
    """A name that is longer than any line may be broken; "n = 5" and a mark's meaning may not."""
    latex = latex_text(re.sub(r"[^\s-]{40}(?=[^\s-])", rf"\g<0>{BREAK}", text))
    return re.sub(
        r"\b[np] (=|\\textless\{\}) |(dagger|\*)\} ", lambda m: m[0].replace(" ", "~"), latex
    )


def _compiled(source: Path, pdf: Path) -> Path | None:
    if not (pdflatex := shutil.which("pdflatex")):
        return None
    folder = pdf.parent / "latex"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    command = [pdflatex, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape"]
    command += [f"-output-directory={os.path.relpath(folder, source.parent)}", source.name]
    done = subprocess.run(command, cwd=source.parent, capture_output=True, check=False)
    if done.returncode or not (folder / pdf.name).is_file():
        print(f"Warning: pdflatex failed on {source}. See {folder / 'paper.log'}.", file=sys.stderr)
        return None
    return (folder / pdf.name).replace(pdf)
