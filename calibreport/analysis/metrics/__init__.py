"""The registry: every `Metric` that a family's module defines, in the order of the definitions.

Tables, exports, ranks and comparisons all follow from it. docs/extending.md says how to add one.
"""

from calibreport.analysis.metrics import (
    answering,
    binned,
    calibration,
    declining,
    discrimination,
    hle,
    recalibration,
    scores,
)
from calibreport.analysis.metrics.answering import ACCURACY, MEAN_CONFIDENCE, OVERCONFIDENCE
from calibreport.analysis.metrics.binned import ECE
from calibreport.analysis.metrics.calibration import CALIBRATION_ERROR, RANDOM_BASELINE
from calibreport.analysis.metrics.definition import ABSENT, Metric
from calibreport.analysis.metrics.discrimination import AUROC
from calibreport.analysis.metrics.scores import BRIER

__all__ = [
    "ABSENT",
    "ACCURACY",
    "AUROC",
    "BRIER",
    "CALIBRATION_ERROR",
    "ECE",
    "MEAN_CONFIDENCE",
    "OVERCONFIDENCE",
    "RANDOM_BASELINE",
    "Metric",
]

_MODULES = {
    "Accuracy and confidence": answering,
    "Calibration": calibration,
    "Expected calibration errors": binned,
    "Proper scores": scores,
    "Right from wrong": discrimination,
    "Declining": declining,
    "Recalibration": recalibration,
    "The HLE script": hle,
}
FAMILIES = {
    title: tuple(each for each in vars(module).values() if isinstance(each, Metric))
    for title, module in _MODULES.items()
}
METRICS = {metric.key: metric for family in FAMILIES.values() for metric in family}
HEADLINE = tuple(metric for metric in METRICS.values() if metric.shown == "leaderboard")
COMPARABLE = tuple(
    sorted((m for m in METRICS.values() if m.draws), key=lambda m: m is not CALIBRATION_ERROR)
)
TESTED = tuple(metric for metric in COMPARABLE if metric.tested)
GATED = tuple(metric for metric in COMPARABLE if metric.gated)
