"""Released names that nothing here uses any more, built on what replaced them.

Only `_moved.py` leads here, and only when a program asks for one of them.
"""

import json
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any, NamedTuple

from helpers.benchmarks.files import logs
from helpers.benchmarks.files.rows import Row
from helpers.cli.pipeline.build_inputs import Inputs
from helpers.cli.pipeline.build_plan import NUMBERED, Plan
from helpers.cli.pipeline.digests import Digests
from helpers.scoring import cues, rules
from helpers.scoring.choice import ChoiceReader
from helpers.scoring.markup import without_markup
from helpers.scoring.phrase import PhraseReader
from helpers.scoring.reading import (
    HEDGE,
    Candidate,
    Found,
    Piece,
    Reader,
    Reading,
    by_sentence,
    lines,
)
from helpers.workspace import Workspace


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


def sentences(line: Piece) -> Iterator[Piece]:
    return iter(by_sentence(line))


class Enclosed(NamedTuple):
    start: int  # of the whole, with its delimiters
    end: int
    text: str
    sort: str  # "tag", "json" or "box"
    closed: bool = True


def enclosed_answers(text: str) -> list[Enclosed]:
    found = cues.enclosed_answers(text)
    return [Enclosed(at.start, at.end, at.text, at.sort, at.closed) for at in found]


class Commitment(NamedTuple):
    text: str
    start: int
    end: int
    sort: str  # "tag", "json", "box", "label", "revision", "prose" or "suffix"
    closed: bool = True
    hedged: bool = False
    supposed: bool = False  # it stands under an "if"
    emphatic: bool = False  # "the final answer is", or an answer in quotes or bold


_ENCLOSED = ("tag", "json", "box")
_SORTS = {"answer_line": "label", "short_label": "label", "answer_sentence": "prose"}
# These two are no cues any more: later stages of reading deal with them.
_REVISION = pattern(
    r"(?:\b(?:actually|wait|no|sorry|on second thoughts?|on reflection)[\s,.!:—-]{1,4}"
    r"(?:it(?:['’]s| is| should be| must be| has to be)|i meant?|make (?:that|it))\b"
    r"|\b(?:chang|switch|revis|correct|updat)\w{0,3} (?:my|the) (?:answer|choice) to\b"
    r"|\bcorrection:|(?:更正|改)(?:为|选|成))[\s:：]{0,9}(?=(\S.{0,1999}))"
)
_SUFFIX = pattern(
    r"[^.!?,:;\n]{1,160}?(?= (?:is|(?:seems|appears) to be) (?:(?:the|my) answer\b"
    r"|the (?:correct|right|best|final|most \w+) (?:answer|option|choice|one|fit|match)\b"
    r"|correct(?:[.,!\n]| because|$)))"
)
_CLAUSE_START = pattern(r"[.!?;]\s|[\n。！？；]|\b(?:but|however|so|thus|therefore|hence)\b")
_REPORTS = pattern(
    r"\b(?:some|one|you|others|people|many)(?:['’]d| \w+)? (?:say|think|argue|assume|conclude)\b"
    r"|\btempt|\b(?:wrong|incorrect|common|naive) answer|\b(?:at first|initially|originally)\b"
)
_SUPPOSES = pattern(r"\b(?:if|unless|otherwise|suppos(?:e|ing)|assuming)\b|如果|假如|假设|否则")
_EMPHASIS = pattern(r"\b(?:final|correct|right|actually|wait|instead|rather|so|therefore)\b")


def commitments(text: str) -> Iterator[Commitment]:
    """From the last to the first. One that the reply puts in another's mouth is left out."""
    for at in sorted(_marked(text), key=lambda at: -at.start):
        sort = _SORTS.get(at.sort, at.sort)
        sentence = re.split(r"[.!?;]\s|\n", text[max(0, at.start - 160) : at.start])[-1]
        clause = _CLAUSE_START.split(sentence)[-1]
        if sort not in _ENCLOSED and _REPORTS.search(clause + at.text * (sort == "suffix")):
            continue
        can_suppose = sort not in (*_ENCLOSED, "label") or "would" in clause
        supposed = can_suppose and bool(_SUPPOSES.search(clause))
        emphatic = bool(at.lead and (at.text[0] in "\"“'*`「" or _EMPHASIS.search(sentence)))
        yield Commitment(at.text, at.start, at.end, sort, at.closed, at.hedged, supposed, emphatic)


def _marked(text: str) -> list[Candidate]:
    found = list(cues.candidates(text))
    enclosed, starts = [at for at in found if at.sort in _ENCLOSED], {at.start for at in found}
    for cue in _REVISION.finditer(text):
        start, end = cue.span(1)
        if start not in starts:
            found.append(
                Candidate(cue[1], start, end, "revision", end < len(text), lead=len(cue[0]))
            )
    for subject in _SUFFIX.finditer(text):
        words = _CLAUSE_START.split(subject[0])[-1]
        found.append(Candidate(words, subject.end() - len(words), subject.end(), "suffix"))
    return [at for at in found if not any(box.start < at.start < box.end for box in enclosed)]


def _one(reader: Reader, reading: Reading) -> Reading:
    """Several options together, now read as "A+C", were a hedge."""
    is_several = isinstance(reading, str) and re.fullmatch(r"[A-Z](\+[A-Z])+", reading)
    return HEDGE if is_several and isinstance(reader, ChoiceReader) else reading


def _lists_options(reader: Reader, text: str) -> bool:
    first, second, *_ = [*(line.text for line in lines(text)), "", ""]
    named = {reader.whole(first), reader.whole(second)} - {None}
    return len(named) == 2 and bool(reader.opens_with_label(second))


def committed(self: Reader, commitment: Commitment, text: str) -> Reading:
    words, sort = commitment.text.strip(), commitment.sort
    if sort == "suffix":
        return _one(self, self.whole(words))
    if sort in _ENCLOSED:
        is_typeset = sort == "box" and isinstance(self, PhraseReader)
        return _one(self, self.enclosed(without_markup(words) if is_typeset else words))
    if _lists_options(self, text[commitment.start : commitment.end + 400]):
        return HEDGE
    return _one(self, self.read(words, in_prose=sort != "label"))


def unmarked(self: Reader, text: str) -> Found | None:
    found = rules.unmarked(text, 0, self)
    return found if found and _one(self, found.answer) is not HEDGE else None


class _TakesAnyWords:
    def __get__(self, reader: Reader | None, kind: type[Reader]) -> bool:
        return issubclass(kind, PhraseReader)


takes_any_words = _TakesAnyWords()


class Options:
    def __init__(self, options: tuple[str, ...], *, numbered: bool = False) -> None:
        self._reader = ChoiceReader(options, numbered=numbered)
        self.are_values = any(map(str.isdigit, "".join(options)))

    def whole(self, raw: str) -> str | None:
        found = _one(self._reader, self._reader.whole(raw))
        return found if isinstance(found, str) else None

    def read(self, raw: str, *, in_prose: bool = False) -> Reading:
        return _one(self._reader, self._reader.read(raw, in_prose=in_prose))

    def opens_with_label(self, line: str) -> str | None:
        return self._reader.opens_with_label(line)

    def by_value(self, value: str) -> Reading:
        return self._reader.by_value(value)

    def lists_options(self, text: str) -> bool:
        return _lists_options(self._reader, text)

    def named_first(self, words: str) -> Reading:
        """The option with which `words` open, if brackets, "option" or quotes set it off."""
        if re.match(r"(?i:(?:the )?(?:option|choice|letter) )|选项|[(\[]?[A-J][)\]]", words):
            return self.read(words, in_prose=True)
        quoted = re.match(r"""["“'](..+?),?["”'](?!\w)""", words)
        return self.whole(quoted[1] if quoted else words)


def log_items(path: Path) -> list[Row] | None:
    return logs.log_items({path: {}})


def log_responses(path: Path) -> Iterator[Row] | None:
    return iter(rows) if (rows := logs.log_responses({path: {}})) else None


def pack_linear_layers(model: Any) -> None:
    warnings.warn(
        "pack_linear_layers does nothing now. It only saved time, and the call can be removed.",
        DeprecationWarning,
        stacklevel=2,
    )


class Stamp:
    """A notebook's stamp as the build keeps it, so each sees what the other has run."""

    def __init__(self, workspace: Workspace, notebook: Path, study: Path) -> None:
        self._workspace, self._notebook, self._study = workspace, notebook, study
        self._digests = Digests()
        self._given = self._inputs().of(notebook)  # now: an edit made during the run must count
        self.trace = workspace.build / "stamps" / f"{notebook.stem}.trace"

    def holds(self) -> bool:
        plan, inputs = self._plan(), self._inputs()
        needed = [*plan.before(self._notebook), self._notebook]
        are_held = (plan.holds(notebook, inputs.of(notebook)) for notebook in needed)
        return not inputs.in_doubt(self._notebook) and all(are_held)

    def clear(self) -> None:
        """Unlike the build, it leaves the notebook's outputs alone."""
        self._given = self._inputs().of(self._notebook)
        self.trace.parent.mkdir(parents=True, exist_ok=True)
        self.trace.with_suffix(".json").unlink(missing_ok=True)

    def write(self) -> None:
        declared = []
        for first, second, *_ in map(json.loads, self.trace.read_bytes().splitlines()):
            if first not in ("file", "glob"):  # from `execute`, and not from a `watcher`
                declared.append([first, second])
            elif not Path(second).is_relative_to(self.trace.parent):
                declared.append([second, self._digests.of(Path(second))])
        plan = self._plan()
        stamp = plan.stamps[self._notebook]
        stamp.declared.write_text("\n".join(map(json.dumps, declared)), encoding="utf-8")
        self.trace.with_suffix(".written").touch()
        self._given["parameters"] = {}  # the released `execute` takes none from the study
        stamp.write(self._given, plan.made_before(self._notebook), [])

    def _inputs(self) -> Inputs:
        return Inputs(self._study, self._workspace, self._digests)

    def _plan(self) -> Plan:
        notebooks = sorted({self._notebook, *self._notebook.parent.glob(NUMBERED)})
        return Plan(notebooks, self._workspace, self._digests)


_SYSTEM = ("/usr/", "/etc/", "/proc/", "/sys/", "/dev/", "/System/", "/Library/")


def watcher(trace: Path, workspace: Path) -> Callable[[str, tuple[Any, ...]], None]:
    """An audit hook that appends ["file", path] and ["glob", folder, pattern] lines to `trace`."""
    descriptor = os.open(trace, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    package = f"{Path(__file__).resolve().parent}{os.sep}"
    libraries = tuple(f"{folder}{os.sep}" for folder in {sys.prefix, sys.base_prefix})
    settings = (*_SYSTEM, f"{Path.home()}{os.sep}.", f"{Path.home() / 'Library'}{os.sep}")
    seen: set[tuple[str, ...]] = set()

    def matters(path: str) -> bool:
        if path.startswith(libraries) or "site-packages" in path:
            return path.startswith(package)
        return path.startswith((package, f"{workspace}{os.sep}")) or not path.startswith(settings)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        is_watched = event in ("open", "pathlib.Path.glob", "pathlib.Path.rglob")
        if not is_watched or not isinstance(arguments[0], str | os.PathLike):
            return
        path = os.path.abspath(arguments[0])  # noqa: PTH100 (resolving links would be slow)
        if "__pycache__" in path:
            if not path.endswith(".pyc") or "-pytest-" in path:
                return
            path = source_from_cache(path)
        glob = "" if event == "open" else "**/" * event.endswith("rglob") + str(arguments[1])
        entry = ("glob", path, glob) if glob else ("file", path)
        if entry not in seen and matters(path + os.sep * bool(glob)):
            seen.add(entry)
            os.write(descriptor, json.dumps(entry).encode() + b"\n")

    return hook
