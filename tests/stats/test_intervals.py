import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx
from statsmodels.stats.inter_rater import fleiss_kappa as reference_kappa
from statsmodels.stats.proportion import proportion_confint

from benchlib.stats.calibration import accuracy, fleiss_kappa, rogan_gladen
from benchlib.stats.paired import difference, equivalence
from benchlib.stats.rates import rate
from benchlib.stats.strata import Tally, pooled, weighted

COUNTS = arrays(float, st.tuples(st.integers(1, 8), st.just(4)), elements=st.integers(0, 6)).filter(np.any)
TALLIES = st.none() | st.builds(Tally, st.integers(0, 9), st.integers(0, 9))
VECTOR = np.repeat(
    [[0, 0, 6, 0], [0, 1, 5, 0], [1, 2, 3, 0], [3, 2, 1, 0], [6.0, 0, 0, 0]], [12, 6, 6, 4, 2], axis=0
)


def test_the_adjusted_rate():
    found = rate(VECTOR, (None, Tally(5, 2), Tally(0, 6).borrowing(Tally(0, 44))))
    assert found.value == approx(0.269841, abs=1e-6)
    assert (found.low, found.high) == approx((0.145, 0.431), abs=0.008)


def test_these_tasks_get_a_narrower_interval():
    new, these = rate(VECTOR), rate(VECTOR, these_tasks=True)
    assert new.low < these.low < these.value == new.value < these.high < new.high


def test_a_stratum_without_labels_keeps_its_word_and_pays_in_width():
    found = rate(VECTOR, (None, Tally(), Tally()))
    assert (found.value, found.high) == (rate(VECTOR).value, approx(1))


def test_the_point_is_withheld_above_a_tenth_unknown():
    assert rate(np.array([[0.0, 0, 9, 1]])).value == 0
    assert rate(np.array([[0.0, 0, 89, 11]])).value is None


@given(COUNTS, st.tuples(TALLIES, TALLIES, TALLIES), st.booleans())
def test_an_interval_is_ordered_and_never_empty(counts, audit, these_tasks):
    found = rate(counts, audit, these_tasks=these_tasks)
    assert 0 <= found.low < found.high <= 1 + 1e-12
    assert found.value is None or found.low <= found.value <= found.high


@given(COUNTS)
def test_the_interval_holds_whatever_the_unknowns_did(counts):
    found = rate(counts)
    for column in 0, 2:
        settled = counts.copy()
        settled[:, column] += settled[:, 3]
        settled[:, 3] = 0
        assert found.low - 0.02 <= rate(settled).low and rate(settled).high <= found.high + 0.02


def test_scopebench_calibration():
    found = accuracy(Tally(36, 14), Tally(0, 50), (331, 882), (50, 50))
    assert (found.precision.value, found.specificity.value) == approx((0.72, 0.904912), abs=1e-6)
    assert (found.sensitivity.low, found.sensitivity.high) == approx((0.786, 1), abs=0.008)
    assert (found.specificity.low, found.specificity.high) == approx((0.860, 0.943), abs=0.003)
    assert (found.precision.low, found.precision.high) == approx(
        proportion_confint(36, 50, method="beta"), abs=0.006
    )
    assert rogan_gladen(227 / 1440, 331 / 1440, 1, found.specificity.value) == approx(0.323139, abs=1e-6)
    assert rogan_gladen(0.1, 0.2, 0.5, 0.5) is None


def test_unequal_chances_cost_labels():
    assert weighted(np.array([1.0, 0, 0]), np.full(3, 7.0)) == Tally(approx(1), approx(2))
    assert weighted(np.array([1.0, 0]), np.array([3.0, 1])) == Tally(approx(1.2), approx(0.4))
    assert pooled([Tally(1, 0), Tally(0, 1), Tally()], [3, 1, 4]) == Tally(approx(1.2), approx(0.4), 0.5)


def test_fleiss_kappa():
    whole = np.array([[5, 0], [4, 1], [3, 2], [0, 5], [1, 4], [5, 0]])
    assert fleiss_kappa(whole) == approx(0.513889, abs=1e-6) == reference_kappa(whole)
    ragged = np.array([[5, 0], [3, 1], [2, 1], [0, 4], [1, 1], [1, 0], [0, 0], [0, 2]])
    assert fleiss_kappa(ragged) == approx(0.267395, abs=1e-6)
    assert fleiss_kappa(np.array([[2, 0], [3, 0]])) is None


def test_phrasing_equivalence():
    differences = np.array([0, 1, -1, 0, 0, 2, -1, 0, 1, 0, 0, -1]) / 24
    found = equivalence(differences)
    assert (found.low, found.high, found.p) == approx((-0.015976, 0.022921, 0.000632), abs=1e-6)
    verdicts = [equivalence(d).verdict for d in (differences, differences + 0.1, differences * 5)]
    assert verdicts == ["equivalent", "different", "inconclusive"]


@given(st.data())
def test_a_difference_is_antisymmetric(data):
    sides = data.draw(arrays(float, (2, 5, 4), elements=st.integers(0, 6))) + np.array([0, 0, 1, 0])
    there, back = difference(*sides).estimate, difference(*sides[::-1]).estimate
    assert (there.low, there.high) == approx((-back.high, -back.low))
    assert there.low < there.high
