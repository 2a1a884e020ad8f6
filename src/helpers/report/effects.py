"""Every condition against its baseline: the one estimate and corrected p-value of each effect.

A family for Holm's correction is one ablation on one benchmark, over all its models. So a p-value
stays the same whichever notebook asks for it, and whichever other benchmarks could be had.
"""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import cast, get_args

import numpy as np
import pandas as pd

from helpers.benchmarks.comparisons import Ablation, Comparison
from helpers.conditions import CONDITIONS, baseline_of
from helpers.conditions.ablations import SHOTS
from helpers.conditions.modality import FACTS_SHOWN
from helpers.errors import UserError, suggest
from helpers.records import Benchmark
from helpers.report.results import Results
from helpers.stats import against_baseline, holm, run_standings
from helpers.stats.accuracy import plain
from helpers.stats.clusters import codes_of, first_rows
from helpers.stats.survival import other_scorers, with_survival
from helpers.study import Study

ABLATIONS: tuple[Ablation, ...] = get_args(Ablation)
RUN = ["benchmark", "model"]
EFFECT = [*RUN, "condition", "baseline"]
_RUN = EFFECT[:3]

# Where our own conditions belong. Any other is a prompt, or a refinement if it has retries.
_BELONGS: dict[str, Ablation] = {
    **dict.fromkeys(["caption_only", "model_caption"], "caption"),
    **dict.fromkeys(["skill_guided", "wrong_skills"], "skills"),
    **dict.fromkeys(SHOTS, "in_context"),
    **dict.fromkeys(["refinement", "resampling"], "refinement"),
    **dict.fromkeys(["refinement_patient", "resampling_patient"], "refinement"),
    **dict.fromkeys(FACTS_SHOWN.keys() - {"base"}, "modality"),
    **dict.fromkeys(["cot", "cot_two_shot"], "cot"),
}
_CONTROLS = [  # pairs that differ in one thing only
    Comparison("model_caption", "caption_only", "caption"),
    Comparison("skill_guided", "wrong_skills", "skills"),
    Comparison("cot_two_shot", "cot", "in_context"),
    Comparison("refinement", "resampling", "refinement"),
    Comparison("refinement_patient", "resampling_patient", "refinement"),
    Comparison("clean_no_audio", "no_audio", "modality"),
    Comparison("original", "clean_no_audio", "modality"),
]


def all_effects(results: Results, *ablations: Ablation, alpha: float = 0.05) -> pd.DataFrame:
    """One row an effect, of the ablations named or of all. Those of local models come last.

    Beside the columns of `against_baseline`:
    - `ablation`, the replies' `origin`, and a `note` on how their source differs from the paper;
    - `oracle`: the answer key decided on retries, so accuracy could only rise;
    - `testable`: both runs cover enough items and one beats chance, as a claim needs;
    - `scorer`, and whether the verdict at `alpha` `survives` the others or `changes_under` some.
    """
    tables = {
        label: table.assign(verdict=np.sign(table["delta"]) * (table["p_holm"] < alpha))
        for label, table in effects_by_scorer(results, *ablations).items()
    }
    effects = with_survival(tables.pop(""), tables, EFFECT).drop(columns="verdict")
    return effects.astype({"survives": bool, "changes_under": "str"})


@lru_cache(maxsize=1)  # a notebook asks for its effects, and then for these tables of them
def effects_by_scorer(results: Results, *ablations: Ablation) -> dict[str, pd.DataFrame]:
    """The effects under the chosen scorers, at "", and under each other where it ever differs."""
    wanted, models = _wanted(results, ablations), results.scores(categorical=True)["model"].unique()
    scores = _whole(results).scores(categorical=True)
    scores = scores[scores["benchmark"].isin(wanted["benchmark"])]
    runs = plain(scores[[*_RUN, "origin", "scorer"]].drop_duplicates(_RUN))
    runs = runs.merge(run_standings(scores)[[*_RUN, "covered", "beats_chance"]]).set_index(_RUN)
    scores = scores[scores["condition"].isin({*wanted["condition"], *wanted["baseline"]})]
    pairs = list(dict.fromkeys(zip(wanted["condition"], wanted["baseline"], strict=True)))

    def measured(verdicts: pd.DataFrame) -> pd.DataFrame:
        found = against_baseline(verdicts, pairs).astype(dict.fromkeys(EFFECT, "str"))
        found = wanted.merge(found)[[*found.columns, "ablation", "note", "oracle"]]
        found["p_holm"] = found.groupby(["benchmark", "ablation"])["p"].transform(holm)
        return found[found["model"].isin(models)].join(runs[["origin", "scorer"]], on=_RUN)

    ours = measured(scores)
    this, that = (runs.loc[_keys(ours, side)].set_axis(ours.index) for side in EFFECT[2:])
    testable = this["covered"] & that["covered"] & (this["beats_chance"] | that["beats_chance"])
    ours["testable"] = testable.astype(bool)
    ours["note"] = ours["note"].where(ours["origin"] == "imported", "")
    ours = ours.sort_values("origin", key=lambda origin: origin == "local", kind="stable")
    others = {label: measured(again) for label, again in other_scorers(scores, results.scorers)}
    return {"": ours.reset_index(drop=True), **others}


def replies_for(
    results: Results, ablation: Ablation, *, all_turns: bool = False, categorical: bool = False
) -> pd.DataFrame:
    """The scores under an ablation's conditions, which are `varied`, and under their baselines."""
    scores = results.scores(all_turns=all_turns, categorical=True)
    run = codes_of(scores, _RUN)
    runs = plain(scores[_RUN].iloc[first_rows(run)])
    keys, compared = _keys(runs, "condition"), runs.merge(_wanted(results, [ablation]))
    varied, usual = (keys.isin(_keys(compared, side))[run] for side in EFFECT[2:])
    found = scores.assign(varied=varied)[varied | usual]
    return found if categorical else plain(found)


def _keys(runs: pd.DataFrame, side: str) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(runs[[*RUN, side]], names=_RUN)


def _whole(results: Results) -> Results:
    """A family takes in every model, also where `results` is narrowed to a few."""
    return Results(results.study, results.build)


def _wanted(results: Results, ablations: Collection[Ablation]) -> pd.DataFrame:
    every = _comparisons(results)
    for name in {*ablations, *every["ablation"]}.difference(ABLATIONS):  # a plug-in's, too
        raise UserError(f'There is no ablation "{name}". {suggest(name, ABLATIONS)}')
    return every[every["ablation"].isin(ablations or ABLATIONS)]


@lru_cache(maxsize=1)
def _comparisons(results: Results) -> pd.DataFrame:
    by = ["benchmark", "condition"]
    scores = _whole(results).scores(all_turns=True, categorical=True)
    # Where most right answers were followed by another turn too, no answer key was consulted.
    stopped = scores["final"].astype(float).where((scores["correct"] == 1) & (scores["turn"] == 0))
    runs = scores.assign(stopped=stopped).groupby(by, sort=False, as_index=False)
    runs = plain(runs.agg({"turn": "max", "stopped": "mean"})).set_index(by)
    turns, oracle = runs["turn"], (runs["turn"] > 0) & (runs["stopped"].fillna(1) > 0.5)
    rows = [
        (name, *found, oracle[name, found.condition])
        for name, benchmark in results.benchmarks.items()
        if name in turns
        for found in comparisons_on(benchmark, turns[name].to_dict(), results.study)
    ]
    columns = dict.fromkeys(["benchmark", *Comparison._fields], "str") | {"oracle": "bool"}
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)


def comparisons_on(
    benchmark: Benchmark, turns: Mapping[str, int], study: Study
) -> list[Comparison]:
    """What to compare. `turns` gives the last turn of each condition that was run on it."""
    declared = [Comparison(*entry) for entry in benchmark.extras.get("comparisons", ())]
    found = {comparison[:2]: comparison for comparison in declared}
    settled = {name for pair in found for name in pair}
    settled -= {spec.name for spec in study.own_conditions if spec.baseline}
    for name, turn in turns.items():
        baseline = benchmark.extras.get("baselines", {}).get(name) or baseline_of(name, study)
        if baseline == study.baseline and baseline not in turns:
            baseline = "base"  # the study's word for it is not this benchmark's
        if name != baseline and name not in settled:
            ablation = (CONDITIONS[name].ablation if name in CONDITIONS else "") or _BELONGS.get(
                name
            )
            ablation = ablation or ("refinement" if turn else "prompt")
            found.setdefault((name, baseline), Comparison(name, baseline, cast(Ablation, ablation)))
    for control in _CONTROLS:
        if control.baseline in turns and (control.baseline, control.condition) not in found:
            found.setdefault(control[:2], control)
    return [comparison for comparison in found.values() if comparison.condition in turns]
