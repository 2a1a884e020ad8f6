"""Several labellers' tags made into one: controls first, then the majority, with Fleiss' kappa."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from statsmodels.stats.inter_rater import cohens_kappa

from helpers.errors import UserError
from helpers.records import Item

PASS_MARK = 0.8
RESAMPLES = 1000
_LABELLERS = ["field", "labeller", "tags", "controls", "controls_right", "kept"]
_AGREEMENT = ["field", "labellers", "excluded", "items", "no_majority", "compared"]
_AGREEMENT += ["kappa", "kappa_low", "kappa_high"]


@dataclass(frozen=True)
class Merged:
    labels: dict[str, dict[str, str]]  # field -> id -> value; an item with no majority is absent
    labellers: pd.DataFrame
    agreement: pd.DataFrame

    def applied_to(self, items: Sequence[Item]) -> list[Item]:
        """The items with these labels in place of their own."""
        types, skills = (self.labels.get(field, {}) for field in ("reasoning_type", "skills"))

        def tagged(item: Item) -> Item:
            if item.id in types:
                item = replace(item, groups={**item.groups, "reasoning_type": types[item.id]})
            if item.id in skills:
                item = replace(item, skills=tuple(skills[item.id].split(";")))
            return item

        return list(map(tagged, items))


def merge_tags(
    tags: pd.DataFrame, controls: pd.DataFrame | None = None, *, pass_mark: float = PASS_MARK
) -> Merged:
    """Both frames are as `read_tags` gives them; `controls` holds the verified answers.

    A labeller who is right on less than `pass_mark` of the controls they saw is left out of that
    field. A label needs more than half of an item's votes. Controls do not count towards kappa.
    """
    if not isinstance(pass_mark, int | float) or not 0 <= pass_mark <= 1:
        raise UserError(
            f'pass_mark "{pass_mark}" is not a share from 0 to 1. The usual one is 0.8.'
        )
    controls = tags[:0] if controls is None else controls
    tags, controls = _in_one_spelling(tags, controls)
    labels, labellers, agreement = {}, [], []
    for field, said in tags.groupby("field"):
        verified = _verified(controls[controls["field"] == field])
        is_control = said["id"].isin(list(verified))
        marks = said.assign(control=is_control, right=said["id"].map(verified) == said["value"])
        people = marks.groupby("labeller").agg(
            tags=("id", "size"), controls=("control", "sum"), controls_right=("right", "sum")
        )
        people["kept"] = people["controls_right"] >= pass_mark * people["controls"] - 1e-9
        labellers += [(field, *row) for row in people.itertuples()]

        votes = said[~is_control & said["labeller"].isin(people.index[people["kept"]])]
        voters = votes.groupby("id").size()
        single = votes.assign(value=votes["value"].str.split(";")).explode("value")
        counts = single.groupby(["id", "value"]).size().unstack(fill_value=0).reindex(voters.index)
        won = counts.to_numpy() * 2 > voters.to_numpy()[:, None]
        names = counts.columns.to_numpy()
        chosen = {id_: ";".join(names[row]) for id_, row in zip(counts.index, won, strict=True)}
        labels[field] = {id_: value for id_, value in chosen.items() if value} | verified

        table = counts.to_numpy(float)[:, None, :]
        if field == "skills":  # each skill is a question of its own: needed or not
            table = np.stack([table[:, 0], voters.to_numpy()[:, None] - table[:, 0]], axis=-1)
        kept, undecided = int(people["kept"].sum()), int((~won.any(axis=1)).sum())
        sizes = (kept, len(people) - kept, len(voters), undecided, int((voters > 1).sum()))
        agreement.append((field, *sizes, *fleiss_kappa(table)))
    return Merged(
        labels,
        pd.DataFrame(labellers, columns=_LABELLERS),
        pd.DataFrame(agreement, columns=_AGREEMENT),
    )


def fleiss_kappa(counts: ArrayLike) -> tuple[float, float, float]:
    """Kappa and its 95% bootstrap interval, from votes by item, question and category.

    Fleiss' kappa is Cohen's on the table of all pairs of votes, in which the number of labellers
    may vary by item. Several questions an item are pooled. NaN where kappa has no meaning.
    """
    table = np.asarray(counts, float)
    table = table[table.sum(axis=2).max(axis=1, initial=0) > 1]
    if not (np.count_nonzero(table.sum(axis=0), axis=1) > 1).any():  # one label throughout
        return np.nan, np.nan, np.nan
    kinds, sizes = np.unique(table, axis=0, return_counts=True)  # keeps large sets quick
    pairs = kinds[..., None] * (kinds[..., None, :] - np.eye(table.shape[2]))
    pairs /= pairs.sum(axis=(2, 3), keepdims=True)
    drawn = np.random.default_rng(0).multinomial(len(table), sizes / len(table), RESAMPLES)
    kappas = []
    for tables in np.tensordot(np.vstack([sizes, drawn]) / len(table), pairs, 1):
        room = 1 - (tables.sum(axis=2) ** 2).sum(axis=1)  # to agree more than by chance
        if each := [cohens_kappa(one, return_results=False) for one in tables[room > 1e-12]]:
            kappas.append(np.average(each, weights=room[room > 1e-12]))
    kappa, low, high = np.round([kappas[0], *np.quantile(kappas, [0.025, 0.975])], 6).tolist()
    return kappa, low, high


def _verified(controls: pd.DataFrame) -> dict[str, str]:
    distinct = controls.drop_duplicates(["id", "value"])
    if len(twice := distinct["id"][distinct["id"].duplicated()]):
        raise UserError(f'Control item "{twice.iloc[0]}" has two verified answers. Keep one.')
    return dict(zip(distinct["id"], distinct["value"], strict=True))


def _in_one_spelling(*frames: pd.DataFrame) -> list[pd.DataFrame]:
    """ "Algebra" and "algebra" are one vote, under the spelling that came first."""
    spellings: dict[str, str] = {}

    def respelt(value: str) -> str:
        names = {spellings.setdefault(name.casefold(), name) for name in value.split(";")}
        return ";".join(sorted(names))

    return [frame.assign(value=frame["value"].map(respelt).astype("str")) for frame in frames]
