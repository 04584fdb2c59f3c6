"""Compare two sets of results."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from calibreport.analysis.compare.gates import Gates
from calibreport.analysis.compare.revisions import Revision, revise
from calibreport.api.frames import frame_of
from calibreport.folder import write_site
from calibreport.parallel.workers import Workers
from calibreport.read.load import NoResultsError, PathLike, Results, read_answers
from calibreport.read.mapping.options import ReadOptions
from calibreport.render import data
from calibreport.render.comment import revision_comment
from calibreport.render.site.renderer import Renderer

if TYPE_CHECKING:
    import pandas as pd

Limit = str | float | None
_CHANGE_COLUMNS = ("before", "after", "change", "low", "high", "p_value", "significant")


class Changes:
    """What changed between two sets of results."""

    def __init__(self, revision: Revision) -> None:
        self._revision = revision

    @property
    def verdict(self) -> str:
        return self._revision.verdict

    @property
    def passed(self) -> bool:
        return not self._revision.failures

    @property
    def failures(self) -> list[str]:
        return [failure.text for failure in self._revision.failures]

    @property
    def changes(self) -> "pd.DataFrame":
        """A row for each metric of each run that both sides have.

        The columns that start with `whole_` are over all answers, and the rest like for like.
        """
        pairs = self._revision.comparisons
        wholes = [replace(pair, changes={**pair.changes, **pair.whole}) for pair in pairs]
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
        return "\n".join([f"<Changes: {self.verdict}>", *self.failures])


def compare(
    base: "Results",
    head: "Results",
    output: "PathLike | None" = None,
    *,
    fail_on_regression: bool = False,
    tolerance: Limit = None,
    max_calibration_error: Limit = None,
    min_accuracy: Limit = None,
    allow_empty_base: bool = False,
    force: bool = False,
    **reading: Any,
) -> Changes:
    """Find what changed from `base` to `head`, and with `output` write it as a site.

    A gate that fails raises nothing: see `passed` and `failures` on the result.
    """
    gates = Gates.parse(
        fail_on_regression=fail_on_regression,
        tolerance=tolerance,
        max_calibration_error=max_calibration_error,
        min_accuracy=min_accuracy,
    )
    revision = compare_results(
        base,
        head,
        ReadOptions.from_keywords(**reading),
        gates,
        output=None if output is None else Path(output),
        force=force,
        allow_empty_base=allow_empty_base,
    )
    return Changes(revision)


def compare_results(
    base: "Results",
    head: "Results",
    reading: ReadOptions,
    gates: Gates,
    *,
    output: Path | None,
    force: bool,
    allow_empty_base: bool,
) -> "Revision":
    with ExitStack() as stack:
        renderer = stack.enter_context(Renderer()) if output else None

        with Workers() as workers:
            try:
                before = read_answers(base, reading, workers=workers)
            except NoResultsError as error:
                if not allow_empty_base:
                    raise
                before = error.answers
            after = read_answers(head, reading, workers=workers)
            revision = revise(before, after, gates, workers, allow_empty_base=allow_empty_base)
        if output and renderer:
            from calibreport.render.site.files import revision_site

            write_site(output, revision_site(revision, renderer), force=force)
    return revision
