"""Can a language model's confidence be trusted?

    import calibreport

    calibreport.build("data/", "site/")      # the site
    calibreport.metrics("data/")             # a DataFrame with a row for each run
    calibreport.analyse(frame).chart("curves")

The names in `__all__` are the stable interface. Every submodule may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from calibreport.errors import CalibreportError, InputError

if TYPE_CHECKING:
    from calibreport.api.analysing import Analysis, analyse, build, metrics
    from calibreport.api.calibrating import Calibrator, Recheck, calibrate
    from calibreport.api.checking import Check, check
    from calibreport.api.comparing import Changes, compare
    from calibreport.api.converting import convert
    from calibreport.api.initialising import init
    from calibreport.api.questioning import questions

_MODULES = {
    "analysing": ("Analysis", "analyse", "build", "metrics"),
    "calibrating": ("Calibrator", "Recheck", "calibrate"),
    "checking": ("Check", "check"),
    "comparing": ("Changes", "compare"),
    "converting": ("convert",),
    "initialising": ("init",),
    "questioning": ("questions",),
}

__all__ = [
    "Analysis",
    "Calibrator",
    "CalibreportError",
    "Changes",
    "Check",
    "InputError",
    "Recheck",
    "analyse",
    "build",
    "calibrate",
    "check",
    "compare",
    "convert",
    "init",
    "metrics",
    "questions",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command and its workers start quickly.
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"calibreport.api.{module}"), name)
    raise AttributeError(f"module 'calibreport' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
