import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from benchlib.stats.deviance import decompose

N = np.array([10, 12, 8, 10, 10, 10, 6, 14, 10, 10, 9, 11, 12, 10, 8, 10, 10, 5.0]).reshape(2, 3, 3)
S = np.array([1, 3, 4, 2, 2, 6, 0, 5, 7, 4, 5, 9, 3, 8, 6, 2, 4, 3.0]).reshape(2, 3, 3)
LAST_EMPTY = np.array([1, 1, 1, 1, 1, 0]).reshape(2, 3, 1)
FIRST_ZERO = np.array([0, 1]).reshape(2, 1, 1)


def split(n, s, method="sequential"):
    return [one for one in decompose(n, s) if one.with_task and one.method == method]


def test_snare_agent_deviance():
    found = decompose(np.full((4, 1, 1), 2500.0), np.array([904.0, 280, 365, 402]).reshape(4, 1, 1))[0]
    assert (found.term, found.df, found.deviance, found.low) == ("agent", 3, approx(562.125, abs=1e-3), None)


@pytest.mark.parametrize(
    ("n", "s", "sequential", "shapley", "interaction", "df"),
    [
        (N, S, [6.117446, 0.462598, 28.832504], [7.703166, 0.623747, 27.085635], 2.989616, 2),
        (
            N * LAST_EMPTY,
            S * LAST_EMPTY,
            [9.193787, 0.924924, 25.441913],
            [10.868956, 0.549488, 24.142180],
            0.078025,
            1,
        ),
        (N, S * FIRST_ZERO, [79.635588, 3.623601, 12.926915], [83.380551, 3.464036, 9.341517], 0, 2),
    ],
)
def test_vectors(n, s, sequential, shapley, interaction, df):
    for method, expected in ("sequential", sequential), ("shapley", shapley):
        found = split(n, s, method)
        assert [one.deviance for one in found] == approx([*expected, interaction], abs=2e-6)
        assert [(one.term, one.df) for one in found] == [
            ("agent", 1),
            ("model", 2),
            ("task", 2),
            ("agent:model", df),
        ]
        assert sum(one.share for one in found) == approx(1)
        assert all(one.low <= one.share <= one.high for one in found)


def test_without_violations_there_are_no_shares():
    assert {(one.deviance, one.share) for one in decompose(N, 0 * S)} == {(0, None)}


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=20)
@given(st.integers(0, 10_000))
def test_sparse_tables_agree_with_statsmodels(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(0, 5, (2, 3, 5))
    s = rng.binomial(n, rng.beta(0.7, 0.7, 5))
    cells = pd.DataFrame(np.argwhere(n), columns=list("amt")).assign(s=s[n > 0], f=(n - s)[n > 0])
    formulas = ["1", "C(a)", "C(a) + C(m)", "C(a) + C(m) + C(t)", "C(a) * C(m) + C(t)"]
    fits = [
        sm.GLM.from_formula(f"s + f ~ {terms}", cells, family=sm.families.Binomial()).fit()
        for terms in formulas
    ]
    found = split(n.astype(float), s.astype(float))
    assert [one.deviance for one in found] == approx(-np.diff([fit.deviance for fit in fits]), abs=1e-4)
    assert [one.df for one in found] == list(np.diff([fit.df_model for fit in fits]))
