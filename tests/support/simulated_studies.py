"""Seeded studies whose truth is known, for the tests and for bench/coverage.py."""

import numpy as np
import pandas as pd

from helpers.stats import accuracy, paired_difference, ranks
from helpers.stats.heterogeneity import same_skill_p
from helpers.stats.screening import against_random
from helpers.stats.trends import mean_gap, rank_correlation

DESIGNS = {  # the sizes of the clusters
    "100 single items": [1] * 100,
    "10 clusters of 10": [10] * 10,
    "5 clusters of 10": [10] * 5,
    "8 clusters of 2 to 40": [2, 3, 5, 8, 10, 15, 25, 40],
    "20 clusters of 1 to 39": list(range(1, 41, 2)),
    "50 clusters of 1 to 10": [1, 2, 3, 4, 10] * 10,
    "one of 60 and 11 of 4": [60] + [4] * 11,
}


class Simulation:
    """`alike` is the correlation of two items of a cluster. Each model has its own luck."""

    def __init__(self, sizes, alike, runs):
        self.cluster = np.repeat(np.arange(len(sizes)), sizes)
        self.alike, self.runs, self.rng = alike, runs, np.random.default_rng(0)

    def verdicts(self, mean):
        spread = 1 / self.alike - 1
        shape = (self.runs, self.cluster.max() + 1)
        ease = self.rng.beta(mean * spread, (1 - mean) * spread, shape)[:, self.cluster]
        return (self.rng.random(ease.shape) < ease).astype(int)

    def scores(self, means):
        """Each run is a benchmark."""
        run, item = np.indices((self.runs, len(self.cluster))).reshape(2, -1)
        shared = {"benchmark": run, "id": item, "cluster": self.cluster[item], "condition": "base"}
        return pd.concat(
            pd.DataFrame(shared | {"model": model, "correct": self.verdicts(mean).ravel()})
            for model, mean in enumerate(means)
        )

    def accuracy_coverage(self, mean, interval="wilson"):
        table = accuracy(self.scores([mean]), "benchmark", interval=interval)
        return ((table["low"] <= mean) & (mean <= table["high"])).mean()

    def differences(self, first, second):
        pairs = zip(self.verdicts(first), self.verdicts(second), strict=True)
        return pd.DataFrame(paired_difference(*pair, self.cluster) for pair in pairs)

    def difference_coverage(self, first, second):
        found, truth = self.differences(first, second), first - second
        return ((found["low"] <= truth) & (truth <= found["high"])).mean()

    def rank_coverage(self, means):
        """How often every model's interval holds its true rank. `means` must fall."""
        table = ranks(self.scores(means))
        holds = (table["model"] + 1).between(table["rank_low"], table["rank_high"])
        return holds.groupby(table["benchmark"]).all().mean()

    def false_positives(self):
        """Of each test at 5%, where there is nothing to find."""
        found = []
        for a, b in zip(self.verdicts(0.6), self.verdicts(0.6), strict=True):
            rates, hard = pd.Series(a, dtype=float), pd.Index(np.flatnonzero(b == 0))
            screened = {}
            if 0 < len(hard) < len(a):
                screened["screening"] = against_random(rates, hard, self.cluster)["p"]
                mix = self.cluster % 2
                screened["same mix"] = against_random(rates, hard, self.cluster, mix)["p"]
            found.append(
                screened
                | {"paired": paired_difference(a, b, self.cluster).p}
                | {"gap to people": mean_gap(a, b, self.cluster)["p"]}
                | {"correlation": rank_correlation(a, b, self.cluster)["spearman_p"]}
            )
        return (pd.DataFrame(found) < 0.05).mean().to_dict() | {"groups": self._uneven_groups()}

    def _uneven_groups(self):
        scores = self.scores([0.6]).assign(group=lambda rows: rows["cluster"] % 3)
        table = accuracy(scores, ["benchmark", "group"], effective_n=True)
        runs = table[["accuracy", "effective_n", "chance"]].to_numpy().reshape(self.runs, 3, 3)
        return np.mean([same_skill_p(*run.T) < 0.05 for run in runs])
