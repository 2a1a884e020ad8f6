"""Does a finding survive the choice of scorer?"""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd


def under(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    """The scores with another scorer's verdicts as `correct`, wherever it has given one."""
    if column not in scores:
        return scores
    return scores.assign(correct=scores[column].fillna(scores["correct"]).astype("int64"))


def other_scorers(
    scores: pd.DataFrame, scorers: Mapping[str, str]
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each scorer's label, and `under` it the benchmarks on which it ever disputes the chosen one.

    A judge that failed its check has no say.
    """
    for label, column in scorers.items():
        if column in scores and not label.endswith("(flagged)"):
            disputed = scores[column].notna() & (scores[column] != scores["correct"])
            disputed &= scores["status"] != "error"
            if len(names := scores.loc[disputed, "benchmark"].unique()):
                yield label, under(scores[scores["benchmark"].isin(names)], column)


def with_survival(
    findings: pd.DataFrame,
    others: Mapping[str, pd.DataFrame],
    keys: Sequence[str],
    verdict: str = "verdict",
) -> pd.DataFrame:
    """Adds `changes_under`, the scorers whose findings in `others` differ, and `survives`."""
    changes: list[list[str]] = [[] for _ in range(len(findings))]
    for label, theirs in others.items():
        if len(theirs) and len(findings):
            again = findings[list(keys)].merge(theirs[[*keys, verdict]], how="left")[verdict]
            differs = again.notna() & (again != findings[verdict].to_numpy())
            for at in again.index[differs]:
                changes[at].append(label)
    return findings.assign(
        survives=[not labels for labels in changes],
        changes_under=[", ".join(labels) for labels in changes],
    )


def scorer_caveat(findings: pd.DataFrame) -> str:
    """A sentence to add if any of these rows of `with_survival` does not survive."""
    labels = dict.fromkeys(", ".join(filter(None, findings["changes_under"])).split(", "))
    return f" That changes under another scorer ({', '.join(labels)})." if any(labels) else ""
