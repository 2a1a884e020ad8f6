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
from helpers.stats.survival import other_scorers, with_survival
from helpers.study import Study

ABLATIONS: tuple[Ablation, ...] = get_args(Ablation)
RUN = ["benchmark", "model"]
EFFECT = [*RUN, "condition", "baseline"]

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
    # A family takes in every model, also where `results` is narrowed to a few.
    scores = Results(results.study, results.build).scores(all_turns=True)
    wanted = _comparisons(results, scores, ablations)
    scores = scores[scores["final"] & scores["benchmark"].isin(wanted["benchmark"])]
    standings = run_standings(scores).set_index([*RUN, "condition"])
    runs = scores.groupby([*RUN, "condition"], observed=True)[["origin", "scorer"]].first()
    scores = scores[scores["condition"].isin({*wanted["condition"], *wanted["baseline"]})]
    pairs = list(dict.fromkeys(zip(wanted["condition"], wanted["baseline"], strict=True)))

    def measured(verdicts: pd.DataFrame) -> pd.DataFrame:
        found = against_baseline(verdicts, pairs).astype(dict.fromkeys(EFFECT, "str"))
        found = wanted.merge(found)[[*found.columns, "ablation", "note", "oracle"]]
        found["p_holm"] = found.groupby(["benchmark", "ablation"])["p"].transform(holm)
        return found[found["model"].isin(models)].join(runs, on=[*RUN, "condition"])

    models = results.scores()["model"].unique()
    ours = measured(scores)
    this, that = (standings.loc[_keys(ours, side)] for side in ("condition", "baseline"))
    ours["testable"] = (this["covered"].to_numpy(bool) & that["covered"].to_numpy(bool)) & (
        this["beats_chance"].to_numpy(bool) | that["beats_chance"].to_numpy(bool)
    )
    ours["note"] = ours["note"].where(ours["origin"] == "imported", "")
    ours = ours.sort_values("origin", key=lambda origin: origin == "local", kind="stable")
    others = {label: measured(again) for label, again in other_scorers(scores, results.scorers)}
    return {"": ours.reset_index(drop=True), **others}


def replies_for(results: Results, ablation: Ablation, *, all_turns: bool = False) -> pd.DataFrame:
    """The scores under an ablation's conditions, which are `varied`, and under their baselines."""
    scores = results.scores(all_turns=all_turns)
    wanted = _comparisons(results, scores, [ablation])
    run = scores[[*RUN, "condition"]].drop_duplicates().astype("str").merge(wanted)
    keys = pd.MultiIndex.from_frame(scores[[*RUN, "condition"]])
    varied = keys.isin(_keys(run, "condition"))
    return scores.assign(varied=varied)[varied | keys.isin(_keys(run, "baseline"))]


def _keys(runs: pd.DataFrame, side: str) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(runs[[*RUN, side]], names=[*RUN, "condition"])


def _comparisons(
    results: Results, scores: pd.DataFrame, ablations: Collection[Ablation]
) -> pd.DataFrame:
    by = ["benchmark", "condition"]
    turns = scores.groupby(by, sort=False, observed=True)["turn"].max()
    # Where most right answers were followed by another turn too, no answer key was consulted.
    stopped = scores[scores["correct"] == 1].query("turn == 0").groupby(by)["final"].mean()
    oracle = (turns > 0) & (stopped.reindex(turns.index, fill_value=1) > 0.5)
    rows = [
        (name, *found, oracle[name, found.condition])
        for name, benchmark in results.benchmarks.items()
        if name in turns
        for found in comparisons_on(benchmark, turns[name].to_dict(), results.study)
    ]
    columns = dict.fromkeys(["benchmark", *Comparison._fields], "str") | {"oracle": "bool"}
    every = pd.DataFrame(rows, columns=list(columns)).astype(columns)
    for name in {*ablations, *every["ablation"]}.difference(ABLATIONS):  # a plug-in's, too
        raise UserError(f'There is no ablation "{name}". {suggest(name, ABLATIONS)}')
    return every[every["ablation"].isin(ablations or ABLATIONS)]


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
