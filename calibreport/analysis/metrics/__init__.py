"""Each metric's label, format, direction and explanation, for every output."""

from typing import Literal, NamedTuple

MINUS = "−"
ABSENT = "–"

Unit = Literal["percent", "points", "score"]


class Metric(NamedTuple):
    key: str
    """The name of the attribute on a run, and of the key in the JSON."""
    label: str
    unit: Unit
    direction: int
    """1 where higher is better, −1 where lower is, 0 where neither is."""
    explanation: str

    @property
    def noun(self) -> str:
        """The label as it stands inside a sentence."""
        return self.label if self.label.startswith(("AUROC", "Brier")) else self.label.lower()

    def number(self, value: float, *, signed: bool = False) -> str:
        scaled, places = (value, 3) if self.unit == "score" else (100 * value, 1)
        text = f"{scaled:+z.{places}f}" if signed else f"{scaled:z.{places}f}"
        return (text if float(text) else text.lstrip("+")).replace("-", MINUS)

    def format(self, value: float | None) -> str:
        if value is None:
            return ABSENT
        return self.number(value) + ("%" if self.unit == "percent" else "")

    def span(self, interval: tuple[float, float] | None, *, signed: bool = False) -> str:
        return " to ".join(self.number(end, signed=signed) for end in interval or ())


ACCURACY = Metric(
    "accuracy", "Accuracy", "percent", 1, "The share of graded answers that are right."
)
MEAN_CONFIDENCE = Metric(
    "mean_confidence", "Mean confidence", "percent", 0, "How often the model expects to be right."
)
OVERCONFIDENCE = Metric(
    "overconfidence",
    "Overconfidence",
    "points",
    0,
    "Mean confidence minus accuracy, in points. Below zero, the model is underconfident.",
)
CALIBRATION_ERROR = Metric(
    "calibration_error",
    "Calibration error",
    "points",
    -1,
    "The root mean square gap between confidence and accuracy, in points, over bins that hold "
    "equal numbers of answers. Lower is better.",
)
RANDOM_BASELINE = Metric(
    "random_baseline",
    "Random baseline",
    "points",
    0,
    "The calibration error that the same answers would get with uniformly random confidences. "
    "Beating it is a low bar.",
)
AUROC = Metric(
    "auroc",
    "AUROC",
    "score",
    1,
    "The chance that a right answer is more confident than a wrong one. At 0.5, confidence says "
    "nothing about which answers to trust, however low the error.",
)
BRIER = Metric(
    "brier",
    "Brier score",
    "score",
    -1,
    "The mean squared gap between each confidence and its outcome. Lower is better.",
)
BRIER_SKILL = Metric(
    "brier_skill",
    "Brier skill",
    "score",
    1,
    "Above zero, the confidences have a better Brier score than always stating the accuracy.",
)
ECE = Metric(
    "ece",
    "ECE",
    "points",
    -1,
    "Expected calibration error: the mean absolute gap over ten bins of equal width, as most "
    "papers give it.",
)
NOISE_FLOOR = Metric(
    "noise_floor",
    "Noise floor",
    "points",
    0,
    "The calibration error that a perfectly calibrated model would show by chance, with these "
    "confidences and this many answers.",
)
HLE_ERROR = Metric(
    "hle_calibration_error",
    "HLE script's error",
    "points",
    -1,
    "The figure from the Humanity's Last Exam script, for matching published results. It leaves "
    "out the most confident bin and counts a missing confidence as 100%.",
)
HLE_BASELINE = Metric(
    "hle_random_baseline",
    "HLE script's baseline",
    "points",
    0,
    "The random baseline over that script's bins.",
)

HEADLINE = (ACCURACY, MEAN_CONFIDENCE, CALIBRATION_ERROR, RANDOM_BASELINE, AUROC)
SECONDARY = (OVERCONFIDENCE, BRIER, BRIER_SKILL, ECE, NOISE_FLOOR, HLE_ERROR, HLE_BASELINE)
METRICS = {metric.key: metric for metric in HEADLINE + SECONDARY}
COMPARED = (CALIBRATION_ERROR, ACCURACY, MEAN_CONFIDENCE, BRIER, AUROC)
RANKABLE = (CALIBRATION_ERROR, ACCURACY, BRIER, AUROC)
