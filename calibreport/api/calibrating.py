"""Fit maps and thresholds, keep them in a file, apply them, and check that they still hold."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from msgspec.structs import asdict
from numpy.typing import ArrayLike, NDArray

from calibreport.analysis.decisions import saved
from calibreport.analysis.decisions.calibration import Calibration, calibration_of
from calibreport.analysis.decisions.checking import Checkup, Only, check_saved
from calibreport.analysis.decisions.saved import Saved, SavedRun, spelled
from calibreport.analysis.decisions.wording import exact
from calibreport.analysis.options import parse_risks
from calibreport.analysis.results import ENOUGH_QUESTIONS
from calibreport.answers import RunName
from calibreport.api.frames import frame_of
from calibreport.api.jobs import OnRead
from calibreport.errors import CalibreportError, InputError
from calibreport.parallel.workers import Workers
from calibreport.read.load import PathLike, Results, read_answers
from calibreport.read.mapping.options import ReadOptions
from calibreport.render.data import map_records
from calibreport.replacing import replace_file
from calibreport.text import check_known, clean, counted, did_you_mean, quoted

if TYPE_CHECKING:
    import pandas as pd

Risk = str | float


def fit_results(
    source: Results, on_read: OnRead, /, risk: Risk | Iterable[Risk], **options: Any
) -> tuple[Saved, Calibration]:
    """What to save of the runs that are large enough to fit, and what was found of them all."""
    reading, risks = ReadOptions.from_keywords(**options), parse_risks(risk)
    with Workers() as workers:
        answers = read_answers(source, reading, workers=workers)
        on_read(answers)
        found = calibration_of(answers, risks, workers)
    if fitted := tuple(SavedRun.of(run) for run in found.runs if run.map):
        return Saved(saved.FORMAT, fitted), found
    largest = max(found.runs, key=lambda run: run.scored_questions)
    raise InputError(
        f"Too few rows to fit: a run needs {ENOUGH_QUESTIONS} questions with a grade and a "
        f"confidence, and {spelled(largest.name)} has {largest.scored_questions}."
    )


def load_file(path: Path) -> Saved:
    return saved.decode(_content(path), clean(str(path)))


def save_file(fits: Saved, path: Path, *, force: bool) -> None:
    place = clean(str(path))
    if path.exists():
        if not path.is_file():
            raise InputError(f"{place} is a folder or a device, where a file is needed.")
        if not force and (loss := saved.loss_in_replacing(_content(path), place, fits)):
            raise InputError(f"{loss} Choose another file, or overwrite it with --force.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, saved.encode(fits))
    except OSError as error:
        message = f"Could not write {place}: {error.strerror}. Nothing there was changed."
        raise CalibreportError(message) from error


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(saved.LARGEST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Could not read {clean(str(path))}: {error.strerror}.") from error


def check_results(
    fits: Saved, source: Results, on_read: OnRead, /, only: Only | None, partial: bool, **rest: Any
) -> Checkup:
    if only not in (None, "thresholds", "map"):
        raise InputError(f"only is {quoted(only)}; it must be one of thresholds, map.")
    with Workers() as workers:
        answers = read_answers(source, ReadOptions.from_keywords(**rest), workers=workers)
    on_read(answers)
    return check_saved(fits.runs, answers, only=only, partial=partial)


class Recheck:
    """Whether a calibrator still holds on fresh results. It is true only if all of it does."""

    def __init__(self, checkup: Checkup) -> None:
        self._trials = checkup.trials
        self.failures = list(checkup.failures)
        """A sentence for each part that is broken or could not be checked."""

    @property
    def trials(self) -> "pd.DataFrame":
        """A row for each threshold and map: what it promised, what was found, and the outcome."""
        return frame_of(list(map(asdict, self._trials)))

    def __bool__(self) -> bool:
        return not self.failures

    def __repr__(self) -> str:
        return "\n".join([f"<Recheck: {counted(len(self.failures), 'failure')}>", *self.failures])


class Calibrator:
    """Each run's map and guaranteed thresholds. Make one with `fit` or `load`.

    Methods that act on one run take `model`, `benchmark` and `variant`, of which you need give
    only enough to tell it from the others.
    """

    def __init__(self, fits: Saved) -> None:
        self._fits = fits

    @classmethod
    def fit(cls, source: Results, *, risk: Risk | Iterable[Risk] = (), **reading: Any) -> Self:
        """Fit every run that has 30 questions or more. Raises InputError if none has.

        Args:
            source: A path, several paths or a DataFrame.
            risk: The error rates to find thresholds for; 2%, 5% and 10% by default.
            **reading: The reading options, such as `field={"correct": "hit"}`.
        """
        return cls(fit_results(source, lambda _: None, risk, **reading)[0])

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open the file at `path`, which `save` or `calibreport calibrate` wrote."""
        return cls(load_file(Path(path)))

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Write a small JSON file, whole or not at all.

        Args:
            path: The file.
            force: Replace it even if it holds more than this does, or is someone else's.
        """
        save_file(self._fits, Path(path), force=force)

    @overload
    def apply(self, confidence: float, **run: str | None) -> float: ...
    @overload
    def apply(self, confidence: Iterable[float], **run: str | None) -> NDArray[np.float64]: ...
    def apply(self, confidence: Any, **run: str | None) -> Any:
        """The chance that an answer is right.

        Args:
            confidence: As it was stated, from 0 to 1: one number or many. None and NaN give NaN.
            **run: `model`, `benchmark` and `variant`.
        """
        found, stated = self._run(run), _fractions(confidence)
        chance = np.interp(stated, found.stated, found.corrected)
        return _plain(np.where(np.isnan(stated), np.nan, chance))

    def threshold(self, risk: Risk | None = None, **run: str | None) -> float | None:
        """The stated confidence from which errors stay under a risk; None if none is proven.

        Args:
            risk: One of those that were fitted, such as "5%". It may be left out if it is alone.
            **run: `model`, `benchmark` and `variant`.
        """
        found = self._run(run)
        thresholds = {each.risk: each.threshold for each in found.guarantees}
        wanted, *others = (list(thresholds) or [0]) if risk is None else parse_risks([risk])
        if others or wanted not in thresholds:
            asked = "Name a risk" if risk is None else f"A risk of {exact(wanted)} was not fitted"
            fitted = ", ".join(map(exact, thresholds)) or "none"
            raise InputError(f"{asked}: {spelled(found.name)} has {fitted}.")
        return thresholds[wanted]

    @overload
    def accepts(self, confidence: float, risk: Risk | None = None, **run: str | None) -> bool: ...
    @overload
    def accepts(
        self, confidence: Iterable[float], risk: Risk | None = None, **run: str | None
    ) -> NDArray[np.bool_]: ...
    def accepts(self, confidence: Any, risk: Risk | None = None, **run: str | None) -> Any:
        """Whether an answer may go out. None may if there is no threshold, or no confidence.

        Args:
            confidence: As it was stated, not as corrected, from 0 to 1: one number or many.
            risk: As for `threshold`.
            **run: `model`, `benchmark` and `variant`.
        """
        threshold = self.threshold(risk, **run)
        return _plain(_fractions(confidence) >= (np.inf if threshold is None else threshold))

    def check(
        self, source: Results, *, only: Only | None = None, partial: bool = False, **reading: Any
    ) -> Recheck:
        """Try the maps and thresholds on fresh results.

        Args:
            source: A path, several paths or a DataFrame.
            only: "thresholds" or "map", to leave out the other.
            partial: Pass over runs that have no fresh results, which otherwise fail.
            **reading: The reading options.
        """
        return Recheck(check_results(self._fits, source, lambda _: None, only, partial, **reading))

    @property
    def guarantees(self) -> "pd.DataFrame":
        """A row for each run and risk: the threshold, the share that reaches it, and its error."""
        runs = self._fits.runs
        return frame_of([r.name._asdict() | asdict(each) for r in runs for each in r.guarantees])

    @property
    def maps(self) -> "pd.DataFrame":
        """A row for each point of each run's map: `stated` and `corrected`."""
        return frame_of(map_records((run.name, run) for run in self._fits.runs))

    def __repr__(self) -> str:
        return f"<Calibrator of {counted(len(self._fits.runs), 'run')}>"

    def _run(self, names: dict[str, str | None]) -> SavedRun:
        runs: Sequence[SavedRun] = self._fits.runs
        for role, name in names.items():
            check_known(role, RunName._fields, "an option")
            matching = [run for run in runs if getattr(run, role) == name]
            if not matching:
                known = sorted({str(getattr(run, role)) for run in runs})
                hint = did_you_mean(str(name), known)
                raise InputError(f"The calibrator has no run with the {role} {name!r}. {hint}")
            runs = matching
        if len(runs) > 1:
            role = next(r for r in RunName._fields if len({getattr(run, r) for run in runs}) > 1)
            raise InputError(
                f"The calibrator has {len(runs):,} such runs. Say which, as in "
                f"{role}={getattr(runs[0], role)!r}."
            )
        return runs[0]


def calibrate(
    source: Results, output: PathLike | None = None, *, force: bool = False, **options: Any
) -> Calibrator:
    """Fit each run's map and thresholds and, given a file, save them.

    Args:
        source: A path, several paths or a DataFrame.
        output: The file to write, if any.
        force: As for `Calibrator.save`.
        **options: As for `Calibrator.fit`.
    """
    calibrator = Calibrator.fit(source, **options)
    if output is not None:
        calibrator.save(output, force=force)
    return calibrator


def _fractions(confidence: ArrayLike) -> NDArray[np.float64]:
    """Rounded as results are when they are read, so that a threshold parts them alike."""
    advice = "Give a number from 0 to 1, such as 0.9 for 90%."
    try:
        stated = np.round(np.asarray(confidence, dtype=float), 9)
    except (TypeError, ValueError):
        raise InputError(f"{quoted(confidence)} is not a confidence. {advice}") from None
    if len(outside := np.extract((stated < 0) | (stated > 1), stated)):
        raise InputError(f"{outside[0]:g} is not a confidence. {advice}")
    return stated


def _plain(values: NDArray[Any]) -> Any:
    return values if values.ndim else values.item()
