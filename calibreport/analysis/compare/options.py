"""The choices that shape a comparison, and the limits that can fail it or a build."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any, Self

from calibreport.analysis.options import metric_keys
from calibreport.errors import InputError
from calibreport.shares import parse_share
from calibreport.text import did_you_mean, quoted

DEFAULT_TARGET = 0.02
_SMALLEST_TARGET = 0.0001


@dataclass(frozen=True)
class Gates:
    """Limits are fractions from 0 to 1."""

    max_calibration_error: float | None = None
    min_accuracy: float | None = None
    fail_on_regression: bool = False
    tolerance: float = 0

    @property
    def any(self) -> bool:
        limits = self.max_calibration_error, self.min_accuracy
        return self.fail_on_regression or limits != (None, None)

    @classmethod
    def parse(cls, *, fail_on_regression: bool = False, **limits: str | float | None) -> Self:
        """From limits as people write them: 0.15, 15 or "15%"."""
        given = {name: parse_share(name, text) for name, text in limits.items() if text is not None}
        if "tolerance" in given and not fail_on_regression:
            raise InputError("--tolerance does nothing without --fail-on-regression. Add that.")
        return cls(fail_on_regression=fail_on_regression, **given)

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> tuple[Self, dict[str, Any]]:
        """The gates among a command's options, and the rest of those."""
        own = {each.name: options[each.name] for each in fields(cls) if each.name in options}
        return cls.parse(**own), {name: options[name] for name in options.keys() - own}


@dataclass(frozen=True)
class CompareOptions:
    models: tuple[str, str] | None = None
    metric: tuple[str, ...] = ("calibration_error", "accuracy", "auroc")
    """The keys of those on which `models` are tested."""
    detect: float = DEFAULT_TARGET
    allow_empty_base: bool = False
    base_root: Path | None = None

    @classmethod
    def parse(
        cls,
        models: Sequence[str] | None,
        metric: str | Sequence[str] | None,
        detect: str | float | None,
        allow_empty_base: bool,
        base_root: str | PathLike[str] | None,
    ) -> Self:
        """From values as people write them."""
        if models is not None and (isinstance(models, str) or len(models := list(models)) != 2):
            raise InputError(f"models is {quoted(models)}; it must be two names.")
        if metric and not models:
            raise InputError("--metric chooses what --models tests. Add that, or leave it out.")
        target = DEFAULT_TARGET if detect is None else parse_share("detect", detect)
        if target < _SMALLEST_TARGET:
            raise InputError(f"--detect {detect}: give a change of at least 0.01%.")
        return cls(
            (str(models[0]), str(models[1])) if models else None,
            _testable(metric) if metric else cls.metric,
            target,
            allow_empty_base,
            None if base_root is None else Path(base_root),
        )


def _testable(given: str | Sequence[str]) -> tuple[str, ...]:
    from calibreport.analysis.metrics import COMPARABLE, METRICS  # `--help` must not load NumPy.

    keys, known = metric_keys(given), [metric.key for metric in COMPARABLE]
    for key in keys or [""]:
        if key in METRICS and key not in known:
            advice = f"Choose from: {', '.join(known)}."
            raise InputError(f"--metric: {key!r} has no interval, so it cannot be tested. {advice}")
        if key not in known:
            raise InputError(f"--metric: {quoted(key)} is no metric. {did_you_mean(key, known)}")
    return keys
