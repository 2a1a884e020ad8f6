"""How often the intervals hold the truth and the tests cry wolf: `python -m bench.coverage`."""

import pandas as pd

from tests.support.simulated_studies import DESIGNS, Simulation

RUNS, ALIKE = 1000, 0.3
CLOSE = [0.604, 0.603, 0.602, 0.601, 0.6]  # all but tied, which is the hardest case for ranks


def main() -> int:
    rows = {}
    for name, sizes in DESIGNS.items():
        study = Simulation(sizes, ALIKE, RUNS)
        rows[name] = {
            "accuracy 60%": study.accuracy_coverage(0.6),
            "accuracy 85%": study.accuracy_coverage(0.85),
            "bootstrap": study.accuracy_coverage(0.6, "bootstrap"),
            "difference": study.difference_coverage(0.7, 0.6),
            "ranks": study.rank_coverage(CLOSE),
        } | study.false_positives()
    print((100 * pd.DataFrame(rows).T).round(1).to_string())
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
