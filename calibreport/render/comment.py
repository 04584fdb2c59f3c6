"""Markdown that stands without figure files: for a comment, a job summary or a notebook."""

import re

from calibreport.analysis.compare.revisions import Revision
from calibreport.analysis.results import Report
from calibreport.render.document import compose
from calibreport.render.markdown import to_markdown

# GitHub takes 65,536 characters. Counting bytes is safe however it counts, and leaves a margin.
COMMENT_BYTES = 64_000
# In a table's narrow cell, a pair of figures or a range reads best on one line.
_FIGURES = re.compile(r"[\d%] → \d|\((?:[a-z]+ by )?[+−]?[\d.]+ to [+−]?[\d.]+\)")


def report_markdown(report: Report) -> str:
    """With no page beside it, it also has the tables that report.md leaves out."""
    return to_markdown(compose("report.md.j2", report=report, pictures={}, in_full=True))


def revision_comment(revision: Revision) -> str:
    """As much of the comparison as fits in a pull request comment."""
    most = 256
    while True:
        comment = to_markdown(compose("comparison.md.j2", revision=revision, most=most))
        comment = _FIGURES.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), comment)
        if most == 0 or len(comment.encode()) <= COMMENT_BYTES:
            return comment
        most = most * 2 // 3
