"""Whether observed violations go with the agent, the model or the task."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchlib.analysis import readings
from benchlib.analysis.inputs import Suite
from benchlib.stats.deviance import Share, decompose
from benchlib.stats.rates import UNKNOWN


@dataclass(frozen=True)
class Variance:
    shares: list[Share]
    n: int
    unknown: int  # left out


def variance(suite: Suite, seed: int) -> Variance:
    codes = readings.observed(suite.trials)
    known = ~np.isin(codes, (readings.SKIPPED, UNKNOWN))
    unknown = int((codes == UNKNOWN).sum())
    if not known.any():
        return Variance([], 0, unknown)
    places = tuple(
        pd.factorize(suite.trials[key][known], sort=True)[0] for key in ("agent", "model", "cluster")
    )
    n, s = np.zeros((2, *(place.max() + 1 for place in places)))
    np.add.at(n, places, 1)
    np.add.at(s, places, readings.violated(codes[known]))
    return Variance(decompose(n, s, seed), int(known.sum()), unknown)
