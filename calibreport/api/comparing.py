"""Compare two sets of results."""

import dataclasses
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from calibreport.analysis.compare.matchups import match_up
from calibreport.analysis.compare.options import CompareOptions, Gates
from calibreport.analysis.compare.revisions import Revision, revise
from calibreport.analysis.findings.comparisons import as_whole
from calibreport.answers import Answers
from calibreport.api.frames import frame_of
from calibreport.errors import InputError
from calibreport.folder import write_site
from calibreport.parallel.workers import Workers
from calibreport.read.faults import NoResultsError
from calibreport.read.files import JOINED_GRADES
from calibreport.read.load import PathLike, Results, read_answers
from calibreport.read.mapping.options import ReadOptions
from calibreport.render import data
from calibreport.render.comment import revision_comment
from calibreport.render.site.renderer import Renderer

if TYPE_CHECKING:
    import pandas as pd

Limit = str | float | None
_NO_HEAD = "Give a BASE and a HEAD to compare, or name two models with --models A B."
_CHANGE_COLUMNS = ("before", "after", "change", "low", "high", "p_value", "significant")


class Changes:
    """What changed between two sets of results, or from one model to another."""

    def __init__(self, revision: Revision) -> None:
        self._revision = revision

    @property
    def verdict(self) -> str:
        return self._revision.verdict

    @property
    def findings(self) -> list[str]:
        """The outcome in sentences, and then how far it can be trusted."""
        return [*self._revision.findings, *self._revision.notes]

    @property
    def passed(self) -> bool:
        return not self._revision.failures

    @property
    def failures(self) -> list[str]:
        return list(map(str, self._revision.failures))

    @property
    def changes(self) -> "pd.DataFrame":
        """A row for each metric of each run that both sides have.

        The columns that start with `whole_` are over all answers, and the rest like for like.
        """
        pairs = self._revision.comparisons
        wholes = list(map(as_whole, pairs))
        return frame_of(
            [
                record | {f"whole_{key}": whole[key] for key in _CHANGE_COLUMNS}
                for record, whole in zip(*map(data.change_records, (pairs, wholes)), strict=True)
            ]
        )

    @property
    def added(self) -> "pd.DataFrame":
        return frame_of(data.run_records(self._revision.added))

    @property
    def lost(self) -> "pd.DataFrame":
        return frame_of(data.run_records(self._revision.lost))

    def to_json(self) -> str:
        return data.revision_json(self._revision)

    def to_markdown(self) -> str:
        """Short enough for a pull request comment."""
        return revision_comment(self._revision)

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        return "\n".join([f"<Changes: {self.verdict}>", *self.findings, *self.failures])


def compare(
    base: "Results",
    head: "Results | None" = None,
    output: "PathLike | None" = None,
    *,
    models: Sequence[str] | None = None,
    metric: str | Sequence[str] | None = None,
    detect: Limit = None,
    fail_on_regression: bool = False,
    tolerance: Limit = None,
    max_calibration_error: Limit = None,
    min_accuracy: Limit = None,
    allow_empty_base: bool = False,
    base_root: "PathLike | None" = None,
    force: bool = False,
    **reading: Any,
) -> Changes:
    """Find what changed from `base` to `head`, or how two `models` of `base` differ.

    A gate that fails raises nothing: see `passed` and `failures` on the result. Shares are
    written as 0.15, 15 or "15%".

    Args:
        base: The earlier results: a path, several paths or a DataFrame.
        head: The later results. Left out with `models`.
        output: A folder in which to write the comparison as a site.
        models: Two names, such as ("o3", "o1@explain"). The first takes the place of a base.
        metric: The key or keys of the metrics on which `models` are tested.
        detect: The size of change for which to say how many questions it would need.
        fail_on_regression: Fail if a run is clearly worse, or cannot be judged.
        tolerance: The worsening that `fail_on_regression` lets pass.
        max_calibration_error: Fail if any run of `head` is above this.
        min_accuracy: Fail if any run of `head` is below this.
        allow_empty_base: If `base` holds no results, list every run as added.
        base_root: Read `base` with this folder's copies of the files that `reading` names.
        force: Overwrite files in `output` that calibreport did not write.
        reading: The reading options, such as `field={"correct": "hit"}`.
    """
    gates = Gates.parse(
        fail_on_regression=fail_on_regression,
        tolerance=tolerance,
        max_calibration_error=max_calibration_error,
        min_accuracy=min_accuracy,
    )
    options = CompareOptions.parse(models, metric, detect, allow_empty_base, base_root)
    read_as = ReadOptions.from_keywords(**reading)
    if options.models and gates.any:
        raise InputError("--models takes no gate. To gate one model on another, give each a path.")
    with ExitStack() as stack:
        renderer = None if output is None else stack.enter_context(Renderer())
        revision = _compared(base, head, read_as, options, gates)
        if output is not None and renderer:
            from calibreport.render.site.files import revision_site

            write_site(Path(output), revision_site(revision, renderer), force=force)
    return Changes(revision)


def _compared(
    base: Results, head: "Results | None", read: ReadOptions, options: CompareOptions, gates: Gates
) -> Revision:
    with Workers() as workers:
        if options.models:
            together = base if head is None else cast(Results, [base, head])
            return match_up(read_answers(together, read, workers=workers), options, workers)
        if head is None:
            raise InputError(_NO_HEAD)
        before = _read_base(base, read, options, workers)
        after = read_answers(head, read, workers=workers)
        _check_own_grades((before, after), read, options)
        return revise(before, after, gates, workers, options)


def _check_own_grades(
    sides: Sequence[Answers], reading: ReadOptions, options: CompareOptions
) -> None:
    """One joined file of grades would give both sides the same accuracy, whatever they said."""
    is_shared = (reading.join or reading.config) and not options.base_root
    if is_shared and all(any(JOINED_GRADES in s.notes for s in side.sources) for side in sides):
        raise InputError(
            "BASE and HEAD would take their grades from the same joined file. Give --base-root "
            "the folder with the base's own copy, or `.` if one file grades both."
        )


def _read_base(
    base: "Results", reading: ReadOptions, options: CompareOptions, workers: Workers
) -> Answers:
    def rooted(value: Any) -> Any:
        if isinstance(value, Path) and options.base_root:
            return options.base_root / value
        return tuple(map(rooted, value)) if type(value) is tuple else value

    own = {each.name: rooted(getattr(reading, each.name)) for each in dataclasses.fields(reading)}
    try:
        return read_answers(base, dataclasses.replace(reading, **own), workers=workers)
    except NoResultsError as error:
        if not options.allow_empty_base:
            raise
        return error.answers
