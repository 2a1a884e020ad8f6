"""The claims in data/claims.yaml, put to a study's comparisons."""

import math
import re
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

import pandas as pd
import yaml

from helpers.report.sentences import counted, listed, span, spelt
from helpers.study import Study
from helpers.study.entry import Entry
from helpers.workspace import DATA

HOLDS, FAILS, MIXED, UNTESTED = "holds", "does not hold", "mixed", "cannot be tested here"
COLUMNS = ["paper", "claim", "published", "ours", "low", "high", "benchmark", "models", "verdict"]
_ABOUT = ["measure", "benchmark", "model", "condition", "baseline", "grouping"]
COMPARISON = [*_ABOUT, "value", "low", "high", "p_holm", "survives", "unfit"]
_MEASURES = {  # how each is introduced, and its unit
    "spread": ("Best minus worst: ", "points"),
    "correlation": ("Rank correlation with people: ", ""),
    "hard subset": ("Hard subset minus all items: ", "signed points"),
    "against people": ("Model minus people: ", "signed points"),
    "retrieval": ("Ranked first: ", "%"),
}


class Claim(Entry):
    claim: str
    answers: str
    published: str
    rows: str
    above: float = -math.inf
    below: float = math.inf
    differs: dict[str, str] = {}


class Paper(Entry):
    name: str
    tables: str
    own: str
    related: str
    claims: list[Claim]


class Claims(Entry):
    small_models: str
    papers: list[Paper]


def papers_for(study: Study, asked: bool | None = None) -> list[Paper]:
    """Unless asked, those whose own benchmark the study has, or whose tables and a related one."""

    def has(pattern: str) -> bool:
        return any(re.fullmatch(pattern, spec.name) for spec in study.benchmarks)

    def applies(paper: Paper) -> bool:
        is_audited = (DATA / "published" / paper.tables) in {t.resolve() for t in study.tables}
        return has(paper.own) or (is_audited and has(paper.related))

    return [paper for paper in _claims().papers if (applies(paper) if asked is None else asked)]


@cache
def _claims() -> Claims:
    return Claims(**yaml.safe_load((DATA / "claims.yaml").read_bytes()))


def is_small(models: pd.Series) -> pd.Series:
    """Whether each is one of the small models that we recorded."""
    return models.astype("str").str.fullmatch(_claims().small_models)


def weigh(
    papers: Collection[Paper], comparisons: pd.DataFrame, *, alpha: float, with_own: bool = False
) -> pd.DataFrame:
    """Every comparison that bears on a claim, and whether it `speaks` for or against it.

    `unfit` says why a comparison can test no claim, or is empty. `with_own` takes in the
    benchmarks that belong to no paper.
    """
    comparisons = comparisons.astype(dict.fromkeys(_ABOUT, "str"))  # also a column with no value
    benchmark = comparisons["benchmark"].str
    is_users = ~benchmark.fullmatch("|".join(f"{p.own}|{p.related}" for p in _claims().papers))
    found = []
    for paper in papers:
        scope = benchmark.fullmatch(f"{paper.own}|{paper.related}") | (is_users & with_own)
        for claim in paper.claims:
            rows = comparisons[scope].query(claim.rows, engine="python").dropna(subset="value")
            strong = rows[~is_small(rows["model"])]
            rows = strong if (strong["unfit"] == "").any() else rows
            found.append(rows.assign(claim=claim.claim, speaks=_speaks(claim, rows, alpha)))
    return pd.concat(found, ignore_index=True)[["claim", *COMPARISON, "speaks"]]


def _speaks(claim: Claim, rows: pd.DataFrame, alpha: float) -> pd.Series:
    """A bound of zero is tested by the corrected p-value, and any other by the 95% interval."""
    value, is_shown = rows["value"], rows["p_holm"] < alpha
    is_inside = value.between(claim.above, claim.below, inclusive="neither")
    if 0 in (claim.above, claim.below):
        supports, refutes = is_shown & is_inside, is_shown & ~is_inside
    else:
        supports = (rows["low"] > claim.above) & (rows["high"] < claim.below)
        refutes = (rows["high"] < claim.above) | (rows["low"] > claim.below)
        refutes |= is_shown & (value > claim.below)
    speaks = pd.Series("undecided", rows.index).mask(supports, "for").mask(refutes, "against")
    return speaks.where(rows["unfit"] == "", "left out")


def verdict(supporting: int, against: int, comparisons: int) -> str:
    """Most comparisons must agree, and none may say the opposite."""
    if not against and 2 * supporting > comparisons:
        return HOLDS
    if not supporting and 2 * against > comparisons:
        return FAILS
    return MIXED if supporting or against else UNTESTED


def claims_table(
    papers: Collection[Paper], evidence: pd.DataFrame, names: Callable[[str], str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row a claim, for the CSV file and for readers. Our numbers are medians."""
    records, shown = [], []
    for paper in papers:
        for claim in paper.claims:
            bearing = evidence[evidence["claim"] == claim.claim]
            record = _record(paper, claim, rows := bearing[bearing["unfit"] == ""])
            records.append(record)
            shown.append(
                {
                    "paper": paper.name,
                    "Claim": claim.claim,
                    "The paper reports": f"{claim.published} ({claim.answers})",
                    "We measure": _measured(record, rows, names) if len(rows) else _lack(bearing),
                    "Models": listed(map(names, rows["model"]), 4) or "–",
                    "Verdict": record["verdict"],
                }
            )
    table = pd.DataFrame(records)
    return table[[*COLUMNS, *table.columns.drop(COLUMNS)]], pd.DataFrame(shown)


def _record(paper: Paper, claim: Claim, rows: pd.DataFrame) -> dict[str, Any]:
    benchmarks = rows["benchmark"].unique()
    notes = [text for on, text in claim.differs.items() if any(map(_is(on), benchmarks))]
    described = _is("|".join([paper.own, *claim.differs.keys() - {".*"}]))
    notes += ["Not the paper's items."] * (not all(map(described, benchmarks)))
    counts = [int((rows["speaks"] == side).sum()) for side in ("for", "against")]
    return {
        "paper": paper.name,
        **claim.model_dump(include={"claim", "published", "answers"}),
        **rows[["value", "low", "high"]].median().rename({"value": "ours"}),
        "benchmark": "; ".join(benchmarks),
        "models": "; ".join(rows["model"].unique()),
        "verdict": verdict(counts[0], counts[1], len(rows)),
        "measure": "; ".join(rows["measure"].unique()),
        "comparisons": len(rows),
        "supporting": counts[0],
        "against": counts[1],
        "scorer_dependent": int(rows["survives"].eq(False).sum()),
        "differs": " ".join(notes),
    }


def _is(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern).fullmatch


def _measured(record: dict[str, Any], rows: pd.DataFrame, names: Callable[[str], str]) -> str:
    opening, unit = _MEASURES.get(record["measure"], ("", "signed points"))
    text = opening + span(rows["value"], unit)
    if len(rows) > 2:
        text += f", median {span([record['ours']], unit).removesuffix(' points')},"
    elif len(rows) == 1 and pd.notna(record["low"]):
        text += f" ({span([record['low'], record['high']], unit).removesuffix(' points')})"
    counts = rows["speaks"].value_counts()
    sides = [f"{counts[side]} {side}" for side in ("for", "against", "undecided") if side in counts]
    if len(sides) == 1:
        sides = [{1: "", 2: "both "}.get(len(rows), "all ") + counts.index[0]]
    tally = f"{counted(len(rows), 'comparison').capitalize()}: {', '.join(sides)}"
    if dependent := record["scorer_dependent"]:
        tally += f"; another scorer changes {spelt(dependent)}"
    where = listed(map(names, rows["benchmark"]), 4)
    return f"{text} on {where}. {tally}. {record['differs']}".strip()


def _lack(bearing: pd.DataFrame) -> str:
    if bearing.empty:
        return "No run of this study bears on it."
    return (
        f"{counted(len(bearing), 'comparison').capitalize()} left out: {listed(bearing['unfit'])}."
    )
