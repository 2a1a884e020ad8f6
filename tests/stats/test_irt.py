import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import expit

from helpers.stats.irt import fit_irt


def simulate(rng, ability, items, *, slope=1.5, trials=1, missing=0.0):
    z = rng.normal(size=items)
    chances = expit(np.asarray(ability) - np.outer(z, np.broadcast_to(slope, len(ability))))
    sizes = np.broadcast_to(trials, chances.shape)
    rates = pd.DataFrame(rng.binomial(sizes, chances) / sizes)
    return rates.mask(rng.random(rates.shape) < missing), pd.DataFrame(sizes), z


def test_abilities_difficulties_and_their_spread_are_recovered():
    ability = np.linspace(-2, 2, 41)
    rates, trials, z = simulate(np.random.default_rng(0), ability, 600, missing=0.3)
    fit = fit_irt(rates, trials)
    found = fit.against(dict.fromkeys(range(41), 1))["ability"]
    assert np.sqrt(np.mean((found - ability) ** 2)) < 0.16
    assert np.polyfit(ability, found, 1)[0] == pytest.approx(1, abs=0.05)
    assert np.corrcoef(fit.difficulty, z)[0, 1] > 0.93
    assert fit.slope[0] == pytest.approx(1.5 * z.std(), abs=0.08)


def test_three_respondents_are_enough_for_an_unbiased_scale():
    rates, _, _ = simulate(np.random.default_rng(1), [-1, 0, 1], 20_000)
    assert fit_irt(rates).against({1: 1})["ability"].tolist() == pytest.approx([-1, 0, 1], abs=0.08)


def test_own_slopes_are_recovered():
    slopes = [0.3, 0.8, 1.2, 1.6, 2.0, 1.0, 1.5]
    rates, _, _ = simulate(np.random.default_rng(2), np.linspace(-1, 1, 7), 8000, slope=slopes)
    assert fit_irt(rates, own_slopes=True).slope.tolist() == pytest.approx(slopes, abs=0.17)


@pytest.mark.parametrize("crowd", [1, 100])
def test_intervals_against_people_cover_the_truth(crowd):
    rng, ability = np.random.default_rng(3), np.array([0.5, -1.5, -0.5, 0, 1, 1.5])
    covered = []
    for _ in range(40):
        rates, trials, _ = simulate(rng, ability, 120, trials=[crowd, 1, 1, 1, 1, 3])
        placed, truth = fit_irt(rates, trials).against({0: 1})[1:], ability[1:] - ability[0]
        covered += list((placed["low"] < truth) & (truth < placed["high"]))
    assert 0.9 <= np.mean(covered) <= 0.99


def test_a_respondent_who_met_only_hard_items_is_not_marked_down():
    rates, _, z = simulate(np.random.default_rng(4), [0] * 30, 2000)
    rates.loc[z < 0.5, 0] = np.nan
    assert rates[0].mean() < 0.25
    assert fit_irt(rates).against(dict.fromkeys(range(1, 30), 1))["ability"][0] == pytest.approx(
        0, abs=0.3
    )


@settings(max_examples=30)
@given(
    arrays(
        float,
        st.tuples(st.integers(1, 12), st.integers(1, 4)),
        elements=st.sampled_from([0, 1, 0.5, np.nan]),
    ),
    st.sampled_from([1, 3, 10_000]),
    st.booleans(),
)
def test_any_table_gives_finite_results(values, trials, own_slopes):
    rates = pd.DataFrame(values)
    fit = fit_irt(rates, rates.fillna(0) * 0 + trials, own_slopes=own_slopes)
    assert np.isfinite(fit.against({0: 1})).all(axis=None)
    assert np.isfinite(fit.difficulty).all()
