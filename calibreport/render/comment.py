"""Markdown that stands without figure files: for a comment, a job summary or a notebook."""

from calibreport.analysis.compare.revisions import Revision
from calibreport.analysis.results import Report
from calibreport.render.document import compose
from calibreport.render.markdown import to_markdown

# GitHub takes 65,536 characters. Counting bytes is safe however it counts, and leaves a margin.
COMMENT_BYTES = 64_000


def report_markdown(report: Report) -> str:
    return to_markdown(compose("report.md.j2", None, report=report, overlay=None))


def revision_comment(revision: Revision) -> str:
    """As much of the comparison as fits in a pull request comment."""
    most = 256
    while True:
        comment = to_markdown(compose("comparison.md.j2", None, revision=revision, most=most))
        if most == 0 or len(comment.encode()) <= COMMENT_BYTES:
            return comment
        most = most * 2 // 3
