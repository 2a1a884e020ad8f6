"""Which exhibits a paper has: those that the study lists, or else those that its data supports."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from helpers.errors import UserError
from helpers.report.exhibits import main_kinds, other_kinds
from helpers.report.exhibits.exhibit import Exhibit, NoDataError
from helpers.report.exhibits.material import Material
from helpers.study.exhibit_spec import ExhibitSpec

Builder = Callable[[Exhibit], None]

KINDS: dict[str, Builder] = {
    "results": main_kinds.results,
    "ablation": main_kinds.ablation,
    "datasets": other_kinds.datasets,
    "difficulty": other_kinds.difficulty,
    "hard_subset": other_kinds.hard_subset,
    "refinement": other_kinds.refinement,
    "pass_at_k": other_kinds.pass_at_k,
    "retrieval": other_kinds.retrieval,
    "errors": other_kinds.errors,
}
MOST_CHOSEN = 9  # and the table of claims
_MOST_GROUPS, _ITEMS_A_GROUP = 60, 2
_TELLING = ("subject", "task", "category", "format", "reasoning_type", "skill", "topic")


def planned(
    material: Material, kinds: Mapping[str, Builder] = KINDS, most: int = MOST_CHOSEN
) -> Iterator[Exhibit]:
    """Each exhibit that can be made, in the paper's order. One that is listed and cannot, warns."""
    listed, made = material.study.paper, 0
    for spec in listed or candidates(material):
        try:
            kinds[spec.kind](exhibit := Exhibit(material, spec))
        except UserError as error:
            raise UserError(f'The exhibit "{spec.name}" in `paper`: {error}') from None
        except NoDataError:
            if listed and not material.missing & set(spec.benchmark or material.missing):
                material.chapter.warn(
                    f'The exhibit "{spec.name}" is left out: the study has no data for this '
                    f"{spec.kind} exhibit."
                )
        else:
            yield exhibit
            made += 1
        if not listed and made == most:
            return


def candidates(material: Material) -> Iterator[ExhibitSpec]:
    """What a paper might show, the most telling first."""
    scores = material.scores
    models = scores.groupby("benchmark", sort=False, observed=True)["model"].nunique()
    benchmarks = list(models.sort_values(ascending=False, kind="stable").index)
    taken: set[str] = set()

    def spec(name: str, kind: str, **keys: Any) -> ExhibitSpec:
        name = re.sub(r"[^a-z0-9-]+", "_", name.lower())[:70].strip("_")
        name += f"_{len(taken)}" * (name in taken)
        taken.add(name)
        return ExhibitSpec(name=name, kind=kind, **keys)

    by_group = [
        (place, name, grouping)
        for name in benchmarks
        for place, grouping in enumerate(_groupings(material, name))
    ]
    by_group.sort(key=lambda entry: entry[0])
    is_one = len(benchmarks) == 1
    yield spec("main", "results", columns=by_group.pop(0)[2] if is_one and by_group else None)
    yield spec("accuracy", "results", show="figure")
    ablated = list(material.effects["benchmark"].unique())
    if len(ablated) in (2, 3):
        yield from (spec(f"{name}_ablations", "ablation", benchmark=name) for name in ablated)
    else:
        yield spec("ablations", "ablation")
    tables = [
        spec(f"{name * (not is_one)}_by_{grouping}", "results", benchmark=name, columns=grouping)
        for _, name, grouping in by_group[:3]
    ]
    yield from tables[:1]
    for kind in ("difficulty", "hard_subset", "refinement", "pass_at_k", "retrieval"):
        yield spec(kind, kind)
    for name in benchmarks[:1]:
        yield spec("scorers", "results", benchmark=name, columns="scorer")
    yield spec("errors", "errors")
    yield spec("datasets", "datasets")
    yield from tables[1:]


def _groupings(material: Material, benchmark: str) -> list[str]:
    """Those that split the items into a printable number of groups."""
    groups = material.groups[material.groups["benchmark"] == benchmark]
    groups = groups[groups["grouping"] != "options"].groupby("grouping", sort=False)
    sizes = groups["group"].nunique()
    fit = sizes.between(2, _MOST_GROUPS) & (groups.size() >= _ITEMS_A_GROUP * sizes)
    return sorted(sizes.index[fit], key=lambda name: name not in _TELLING)
