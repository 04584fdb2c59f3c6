"""Calibration errors over bins, and the two yardsticks that they are read against."""

import math
from typing import Literal

import numpy as np

from calibreport.stats.bins import Bins, equal_count_edges
from calibreport.stats.proportions import Z95, effective_size
from calibreport.stats.resample import TINY, Resampled
from calibreport.stats.sample import Floats, Integers, Interval, Sample

VersusRandom = Literal["better", "worse", "indistinguishable"]


def bins_of(sample: Sample) -> Bins:
    return Bins.of(sample.count, equal_count_edges(sample.rows, sample.questions))


def excess(sample: Sample, bins: Bins) -> Floats:
    """Each bin's total confidence, less its right answers."""
    return bins.totals(sample.levels * sample.count - sample.right)


def calibration_error(sample: Sample, bins: Bins) -> float:
    """sqrt(Σ (n_b / n) · (mean confidence_b − accuracy_b)²) over equal-count bins.

    >>> sample = Sample.of(np.full(10, 0.9), np.arange(10) < 6)
    >>> round(calibration_error(sample, bins_of(sample)), 6)
    0.3
    """
    return math.sqrt((excess(sample, bins) ** 2 / bins.totals(sample.count)).sum() / sample.rows)


def squared_error_by_bins(sample: Sample) -> Floats:
    """Over one bin of equal count, then two, up to as many as the headline has."""
    bins = np.arange(1, len(equal_count_edges(sample.rows, sample.questions)))
    firsts, of = bins.cumsum() - bins, np.repeat(bins, bins)
    ends = (np.arange(len(of)) - np.repeat(firsts, bins) + 1) * (sample.rows / of)
    # Within a tie the excess grows evenly, which shares the tie between bins.
    rows, total = np.zeros((2, len(sample.levels) + 1))
    sample.count.cumsum(out=rows[1:])
    np.cumsum(sample.levels * sample.count - sample.right, out=total[1:])
    within = np.interp(ends, rows, total) - np.interp(ends - sample.rows / of, rows, total)
    return np.add.reduceat(within**2, firsts) * bins / sample.rows**2


def drawn_calibration_error(drawn: Resampled, bins: Bins) -> Floats:
    squared = drawn.by_bin(np.subtract, bins) ** 2
    squared /= np.maximum(drawn.by_bin(lambda *_: 1, bins), TINY)
    errors: Floats = np.sqrt(squared.sum(axis=0))
    return errors


def ece(sample: Sample, bins: Bins) -> float:
    """Σ (n_b / n) · |mean confidence_b − accuracy_b|, as in Guo et al. (2017).

    >>> sample = Sample.of(np.array([0.3, 1.0]), np.array([False, True]))
    >>> ece(sample, Bins.of_equal_width(sample, 10))
    0.15
    """
    return float(np.abs(excess(sample, bins)).sum() / sample.rows)


def drawn_ece(drawn: Resampled, bins: Bins) -> Floats:
    errors: Floats = np.abs(drawn.by_bin(np.subtract, bins)).sum(axis=0)
    return errors


def random_baseline(accuracy: float, rows: int, edges: Integers) -> float:
    """The error expected over these bins if every confidence were uniformly random.

    A bin's confidence is then the mean of its uniform order statistics, and its outcomes are
    drawn without replacement from all the rows.
    """
    start, end = edges[:-1], edges[1:]
    size = (end - start).astype(float)
    gap = (start + end + 1) / (2 * (rows + 1)) - accuracy
    noise = accuracy * (1 - accuracy) * (rows - size) / (size * max(rows - 1, 1))
    return math.sqrt(size @ (gap**2 + noise) / rows)


def random_range(baseline: float, questions: int) -> Interval:
    """Where about 95% of draws of random confidences score."""
    half = Z95 * math.sqrt(4 / (45 * questions))
    return math.sqrt(max(baseline**2 - half, 0)), math.sqrt(min(baseline**2 + half, 1))


def versus_random(error: Interval, random: Interval) -> VersusRandom:
    if error[1] < random[0]:
        return "better"
    return "worse" if error[0] > random[1] else "indistinguishable"


def independent_rows(sample: Sample) -> float:
    """The rows that the gap between confidence and outcome is worth, given repeated attempts."""
    if sample.question is None:
        return sample.rows
    return effective_size(sample.confidence - sample.correct, sample.question)


def ece_noise_floor(sample: Sample, bins: Bins, independent: float) -> float:
    """The ECE expected of a perfectly calibrated model, if its rows were worth `independent`."""
    variance = bins.totals(sample.levels * (1 - sample.levels) * sample.count)
    return float(np.sqrt(2 / np.pi * variance / (sample.rows * independent)).sum())


def noise_floor(sample: Sample, bins: Bins, independent: float) -> float:
    """The error expected of a perfectly calibrated model that stated these confidences.

    Its squared error is a sum of squared, nearly normal gaps. That sum is matched to a scaled
    chi-squared variable (Satterthwaite, 1946), whose root has a known mean.
    """
    variance = bins.by_segment(sample.levels * (1 - sample.levels) * sample.count)
    scale = bins.totals(sample.count) * independent
    loading = bins.share * np.sqrt(variance[:, None] / scale)
    covariance = loading.T @ loading
    mean_square = float(np.trace(covariance))
    if mean_square == 0:
        return 0.0
    half_freedom = mean_square**2 / float((covariance**2).sum()) / 2
    root_mean = math.exp(math.lgamma(half_freedom + 0.5) - math.lgamma(half_freedom))
    return math.sqrt(mean_square / half_freedom) * root_mean
