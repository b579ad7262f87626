"""The mean of some shares, with its uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float | None = None  # of Student's 95% interval, cut to 0 and 1; None for a single value
    high: float | None = None


def estimate(shares: Sequence[float]) -> Estimate:
    mean, count = fmean(shares), len(shares)
    if count < 2:
        return Estimate(mean)
    from scipy.special import stdtrit

    margin = float(stdtrit(count - 1, 0.975)) * stdev(shares) / count**0.5
    return Estimate(mean, max(0.0, mean - margin), min(1.0, mean + margin))
