"""Every condition against its baseline: the one estimate and corrected p-value of each effect.

A family for Holm's correction is one ablation on one benchmark, over all its models. So a p-value
stays the same whichever notebook asks for it, and whichever other benchmarks could be had.
"""

from collections.abc import Iterator, Mapping
from typing import get_args

import numpy as np
import pandas as pd

from helpers.benchmarks.comparisons import Ablation, Comparison
from helpers.conditions import CONDITIONS, baseline_of
from helpers.conditions.ablations import SHOTS
from helpers.conditions.modality import FACTS_SHOWN
from helpers.errors import UserError, suggest
from helpers.records import Benchmark
from helpers.report.results import Results
from helpers.stats import accuracy, against_baseline, holm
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
_BY_RULES = {"rules", "strict", "lenient"}
_FULL_OPINION = 0.9  # of an effect's items; a scorer with verdicts on fewer is not heard


def all_effects(results: Results, *ablations: Ablation, alpha: float = 0.05) -> pd.DataFrame:
    """One row an effect, of the ablations named or of all. Those of local models come last.

    Beside the columns of `against_baseline`:
    - `ablation`, `origin` of the replies, and a `note` on how the source differs from the paper;
    - `oracle`: the answer key decided on retries, so accuracy could only rise;
    - `above_chance`: under either condition; an effect without it tests no claim;
    - `survives`: every other scorer gives the same verdict at `alpha`, else `disputed_by` them.
    """
    table = effects_by_scorer(results, *ablations)
    table["verdict"] = np.sign(table["delta"]) * (table["p_holm"] < alpha)
    chosen = table[table["chosen"]]
    others = table[~table["chosen"] & ~table["flagged"]].merge(
        chosen[[*EFFECT, "verdict"]], on=EFFECT
    )
    disputes = others[others["verdict_x"] != others["verdict_y"]].groupby(EFFECT)["scorer"]
    effects = chosen.join(disputes.agg(", ".join).rename("disputed_by"), on=EFFECT)
    effects = effects.assign(survives=effects["disputed_by"].isna()).fillna({"disputed_by": ""})
    return effects.drop(columns=["chosen", "flagged", "verdict"]).reset_index(drop=True)


def effects_by_scorer(results: Results, *ablations: Ablation) -> pd.DataFrame:
    """Each effect under the `chosen` scorer, and under any other that differs on its benchmark."""
    for name in ablations:
        if name not in ABLATIONS:
            raise UserError(f'There is no ablation "{name}". {suggest(name, ABLATIONS)}')
    # A family takes in every model, also where `results` is narrowed to a few.
    scores = Results(results.study, results.build, list(results.benchmarks)).scores()
    nothing = against_baseline(scores.head(0), {}).assign(
        ablation="", origin="", note="", oracle=False, above_chance=False, scorer=""
    )
    tables = [
        table
        for name, rows in scores.groupby("benchmark", sort=False)
        for table in _of_benchmark(results, str(name), rows, ablations or ABLATIONS)
    ]
    table = pd.concat(tables or [nothing.assign(chosen=True, flagged=False)], ignore_index=True)
    table = table[table["model"].isin(results.scores()["model"].unique())]
    place = table["benchmark"].map(list(results.benchmarks).index)
    return table.iloc[np.lexsort((place, table["origin"] == "local"))].reset_index(drop=True)


def comparisons(benchmark: Benchmark, turns: Mapping[str, int], study: Study) -> list[Comparison]:
    """What is compared on a benchmark. `turns` gives the last turn of each condition run on it."""
    declared = [Comparison(*entry) for entry in benchmark.extras.get("comparisons", ())]
    found = {comparison[:2]: comparison for comparison in declared}
    for name, turn in turns.items():
        baseline = benchmark.extras.get("baselines", {}).get(name) or baseline_of(name, study)
        if baseline == study.baseline and baseline not in turns:
            baseline = "base"  # the study's word for it is not this benchmark's
        is_settled = any(name in entry[:2] for entry in declared) and not any(
            spec.name == name and spec.baseline for spec in study.own_conditions
        )
        if name != baseline and not is_settled:
            ablation = getattr(CONDITIONS.get(name), "ablation", "") or _BELONGS.get(name)
            ablation = ablation or ("refinement" if turn else "prompt")
            found.setdefault((name, baseline), Comparison(name, baseline, ablation))
    for control in _CONTROLS:
        if (control.baseline, control.condition) not in found:
            found.setdefault(control[:2], control)
    return [c for c in found.values() if c.condition in turns and c.baseline in turns]


def _of_benchmark(
    results: Results, name: str, scores: pd.DataFrame, ablations: tuple[Ablation, ...]
) -> Iterator[pd.DataFrame]:
    benchmark = results.benchmarks[name]
    turns = scores.groupby("condition", sort=False)["turn"].max().to_dict()
    wanted = [c for c in comparisons(benchmark, turns, results.study) if c.ablation in ablations]
    pairs = [comparison[:2] for comparison in wanted]
    scores = scores[scores["condition"].isin({condition for pair in pairs for condition in pair})]
    if not pairs or (ours := against_baseline(scores, pairs)).empty:
        return
    about = ours[EFFECT].merge(pd.DataFrame(wanted), how="left")
    runs = scores.groupby(["model", "condition"])["origin"].first()
    about.insert(
        5, "origin", runs[list(zip(about["model"], about["condition"], strict=True))].values
    )
    about["note"] = about["note"].where(about["origin"] == "imported", "")
    about["oracle"] = (about["ablation"] == "refinement") | (about["condition"].map(turns) > 0)
    cells = accuracy(scores, ["model", "condition"]).query("low > chance")
    able = set(zip(cells["model"], cells["condition"], strict=True))
    about["above_chance"] = [
        (row.model, row.condition) in able or (row.model, row.baseline) in able
        for row in about.itertuples()
    ]

    chosen = results.scorer_of(name)
    opinions = {chosen: ours}
    for label, column in results.scorers.items():
        cannot_grade = chosen == benchmark.scorer and column in _BY_RULES
        verdicts = scores[column].where(scores["status"] != "error").dropna()
        if not cannot_grade and (verdicts != scores["correct"][verdicts.index]).any():
            opinions[label] = against_baseline(scores, pairs, verdict=column)
    for label, table in opinions.items():
        table = about[EFFECT].merge(table, how="left").join(about.drop(columns=EFFECT))
        is_heard = table["n"] >= _FULL_OPINION * ours["n"]
        # The family keeps its size where a scorer has no opinion on some of its members.
        p = table["p"].where(is_heard, ours["p"])
        table["p_holm"] = p.groupby(table["ablation"]).transform(holm)
        table = table[is_heard].astype(dict.fromkeys(["n", "gained", "lost"], "int64"))
        scorer = results.scorers[label]
        yield table.assign(scorer=scorer, chosen=label == chosen, flagged="(flagged)" in label)
